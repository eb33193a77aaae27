"""The tensor ops that kernels use."""

from tiledsl.ir import tensor_ops as _ir

__all__ = ["add", "exp", "mul"]


def add(lhs, rhs):
    """Add two tensors."""
    return _ir.add(lhs, rhs)


def mul(lhs, rhs):
    """Multiply two tensors."""
    return _ir.mul(lhs, rhs)


def exp(src):
    """Raise e to each element."""
    return _ir.exp(src)
