#include "registry.h"

REGISTER_OP("tile.load")
    .set_op_category("TileOp")
    .set_description("Copy a tensor into a tile")
    .add_argument("src", "A tensor");

REGISTER_OP("tile.store")
    .set_op_category("TileOp")
    .set_description("Copy a tile to a tensor")
    .add_argument("src", "A tile")
    .add_argument("dst", "A tensor");

REGISTER_OP("tile.add")
    .set_op_category("TileOp")
    .set_description("Add two tiles")
    .add_argument("lhs", "A tile")
    .add_argument("rhs", "A tile");

REGISTER_OP("tile.mul")
    .set_op_category("TileOp")
    .set_description("Multiply two tiles")
    .add_argument("lhs", "A tile")
    .add_argument("rhs", "A tile");

REGISTER_OP("tile.div")
    .set_op_category("TileOp")
    .set_description("Divide one tile by another")
    .add_argument("lhs", "A tile")
    .add_argument("rhs", "A tile");

REGISTER_OP("tile.shl")
    .set_op_category("TileOp")
    .set_description("Shift each element left")
    .add_argument("lhs", "A tile")
    .add_argument("rhs", "A tile");

REGISTER_OP("tile.adds")
    .set_op_category("TileOp")
    .set_description("Add a scalar to every element")
    .add_argument("src", "A tile")
    .add_argument("scalar", "A scalar");

REGISTER_OP("tile.axpy")
    .set_op_category("TileOp")
    .set_description("Scale a tile and add it to another")
    .add_argument("dst", "A tile")
    .add_argument("src", "A tile")
    .add_argument("scalar", "A scalar");

REGISTER_OP("tile.exp")
    .set_op_category("TileOp")
    .set_description("Raise e to each element")
    .add_argument("src", "A tile");

REGISTER_OP("tile.cast")
    .set_op_category("TileOp")
    .set_description("Convert each element")
    .add_argument("src", "A tile")
    .set_attr<std::string>("mode");

REGISTER_OP("tile.sum")
    .set_op_category("TileOp")
    .set_description("Sum along one axis")
    .add_argument("src", "A tile")
    .set_attr<int>("axis");

REGISTER_OP("tile.square")
    .set_op_category("TileOp")
    .set_description("Multiply a tile by itself")
    .add_argument("src", "A tile");
