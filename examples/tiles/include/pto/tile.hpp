// The operand types of the sample library.
#pragma once

#include <cstdint>
#include <type_traits>

#define PTO_INST inline

namespace pto {

struct half {
    uint16_t bits;
};

enum class TileType { Vec, Mat };
enum class BLayout { RowMajor, ColMajor };
enum class RoundMode { Nearest, Floor };
enum class Precision { Fast, Exact };
enum class Axis { Rows, Columns };

template <TileType Where, typename Element, int Height, int Width, BLayout Layout = BLayout::RowMajor>
struct Tile {
    using DType = Element;
    static constexpr int Size = Height * Width;
    static constexpr bool isRowMajor = Layout == BLayout::RowMajor;
    Element cells[Size];
};

template <typename Element>
struct GlobalTensor {
    using DType = Element;
    Element* cells;
};

struct RecordEvent {};

template <typename T, typename... Allowed>
constexpr bool one_of_v = (std::is_same_v<T, Allowed> || ...);

template <typename... Events>
constexpr bool all_events_v = (std::is_same_v<Events, RecordEvent> && ...);

} // namespace pto
