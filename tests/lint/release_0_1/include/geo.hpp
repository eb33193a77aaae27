#pragma once

namespace geo {

struct Shape {};

/// Makes a shape larger or smaller.
void scale(Shape& shape, double factor);

/// Moves a shape.
void shift(Shape& shape, double x, double y);

/// Turns a shape about its centre.
void rotate(Shape& shape, double angle);

}  // namespace geo
