"""The IR: a call is an op's name, its arguments and its attributes."""


def call(op, *arguments, **attributes):
    return op, arguments, attributes
