"""Builders of tile ops."""

from tiledsl.ir import call


def load(src):
    return call("tile.load", src)


def store(src, dst):
    return call("tile.store", src, dst)


def add(lhs, rhs):
    return call("tile.add", lhs, rhs)


def mul(lhs, rhs):
    return call("tile.mul", lhs, rhs)


def div(lhs, rhs):
    return call("tile.div", lhs, rhs)


def shl(lhs, rhs):
    return call("tile.shl", lhs, rhs)


def adds(src, scalar):
    return call("tile.adds", src, scalar)


def axpy(dst, src, scalar):
    return call("tile.axpy", dst, src, scalar)


def exp(src):
    return call("tile.exp", src)


def cast(src, mode):
    return call("tile.cast", src, mode=mode)


def sum(src, axis):
    return call("tile.sum", src, axis=axis)


def square(src):
    return call("tile.square", src)
