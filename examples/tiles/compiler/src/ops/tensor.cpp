#include "registry.h"

REGISTER_OP("tensor.add")
    .set_op_category("TensorOp")
    .set_description("Add two tensors")
    .add_argument("lhs", "A tensor")
    .add_argument("rhs", "A tensor");

REGISTER_OP("tensor.mul")
    .set_op_category("TensorOp")
    .set_description("Multiply two tensors")
    .add_argument("lhs", "A tensor")
    .add_argument("rhs", "A tensor");

REGISTER_OP("tensor.exp")
    .set_op_category("TensorOp")
    .set_description("Raise e to each element")
    .add_argument("src", "A tensor");
