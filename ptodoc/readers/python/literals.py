"""Compares values that are written as Python."""

import ast

from ptodoc.readers.python.syntax import UNREADABLE, parse


def literal(text: str) -> tuple[object] | None:
    """The value of a literal, in a tuple since it may be None."""
    try:
        match parse(text.strip()).body:
            case [ast.Expr(node)] if (value := ast.literal_eval(node)) is not Ellipsis:
                return (list(value) if isinstance(value, tuple) else value,)
    except (*UNREADABLE, TypeError):
        pass
    return None
