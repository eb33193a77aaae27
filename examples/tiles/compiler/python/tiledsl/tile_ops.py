"""The tile ops that kernels use."""

from tiledsl.ir import tile_ops as _ir

__all__ = ["add", "adds", "axpy", "cast", "div", "exp", "load", "mul", "shl", "square", "store", "sum"]


def load(src):
    """Copy a tensor into a tile."""
    return _ir.load(src)


def store(src, dst):
    """Copy a tile to a tensor."""
    return _ir.store(src, dst)


def add(lhs, rhs):
    """Add two tiles."""
    return _ir.add(lhs, rhs)


def mul(lhs, rhs):
    """Multiply two tiles."""
    return _ir.mul(lhs, rhs)


def div(lhs, rhs):
    """Divide one tile by another."""
    return _ir.div(lhs, rhs)


def shl(lhs, rhs):
    """Shift each element left."""
    return _ir.shl(lhs, rhs)


def adds(src, scalar):
    """Add a scalar to every element."""
    return _ir.adds(src, scalar)


def axpy(dst, src, scalar):
    """Scale a tile and add it to another."""
    return _ir.axpy(dst, src, scalar)


def exp(src):
    """Raise e to each element."""
    return _ir.exp(src)


def cast(src, mode):
    """Convert each element."""
    return _ir.cast(src, mode)


def sum(src, axis):
    """Sum along one axis."""
    return _ir.sum(src, axis)


def square(src):
    """Multiply a tile by itself."""
    return _ir.square(src)
