"""What the readers of modules and of snippets both need from `ast`."""

import ast
import warnings
from collections.abc import Iterator
from typing import Literal

from ptodoc.model.python import PythonParameter, Signature

Function = ast.FunctionDef | ast.AsyncFunctionDef
UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError)


def parse(text: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):  # about the checked project's escapes
        return ast.parse(text)


def characters(line: str, byte_offset: int) -> int:
    """`ast` counts columns in bytes."""
    return byte_offset if line.isascii() else len(line.encode()[:byte_offset].decode(errors="ignore"))


def dotted(node: ast.AST | None) -> str:
    """The text of `a.b.c`, or "" for any other expression."""
    parts = []
    while isinstance(node, ast.Attribute):
        parts.append(node.attr)
        node = node.value
    return ".".join([node.id, *reversed(parts)]) if isinstance(node, ast.Name) else ""


def last_name(node: ast.expr) -> str:
    """The last name of a decorator or a base: `dataclass` for `dataclasses.dataclass(frozen=True)`."""
    return dotted(node.func if isinstance(node, ast.Call) else node).rpartition(".")[2]


def spelled(node: ast.expr | None) -> str:
    try:
        return ast.unparse(node) if node else ""
    except RecursionError:
        return "..."


def annotation(node: ast.expr | None) -> str:
    """A quoted annotation reads as a plain one."""
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else spelled(node)


def statements(node: ast.AST, into_definitions: bool = False) -> Iterator[ast.stmt]:
    """The statements of a body, with those under `if`, `try`, `with` and loops."""
    for field in ("body", "handlers", "cases", "orelse", "finalbody"):
        for child in getattr(node, field, ()):
            if isinstance(child, ast.stmt):
                yield child
            if into_definitions or not isinstance(child, Function | ast.ClassDef):
                yield from statements(child, into_definitions)


def parameters(function: Function) -> Iterator[tuple[PythonParameter, ast.arg, ast.expr | None]]:
    """Each parameter in order, with the nodes of its name and its default."""
    given = function.args
    positional = [*given.posonlyargs, *given.args]
    defaults = [*[None] * (len(positional) - len(given.defaults)), *given.defaults]
    for arg, default in zip(positional, defaults, strict=True):
        kind: Literal["positional", "either"] = "positional" if arg in given.posonlyargs else "either"
        yield PythonParameter(arg.arg, kind, spelled(default), annotation(arg.annotation)), arg, default
    if given.vararg:
        yield PythonParameter(given.vararg.arg, "*"), given.vararg, None
    for arg, default in zip(given.kwonlyargs, given.kw_defaults, strict=True):
        yield PythonParameter(arg.arg, "keyword", spelled(default), annotation(arg.annotation)), arg, default
    if given.kwarg:
        yield PythonParameter(given.kwarg.arg, "**"), given.kwarg, None


def signature(function: Function) -> Signature:
    returns = "" if isinstance(function, ast.AsyncFunctionDef) else annotation(function.returns)
    return Signature(tuple(parameter for parameter, _, _ in parameters(function)), returns)
