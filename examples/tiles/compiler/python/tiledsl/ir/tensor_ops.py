"""Builders of tensor ops."""

from tiledsl.ir import call


def add(lhs, rhs):
    return call("tensor.add", lhs, rhs)


def mul(lhs, rhs):
    return call("tensor.mul", lhs, rhs)


def exp(src):
    return call("tensor.exp", src)
