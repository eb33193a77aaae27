"""The debug handlers: the ops that a reference interpreter keeps in its table."""

import ast
from collections.abc import Iterator

from ptodoc.model.facts import Sources, fact
from ptodoc.model.failure import UnreadableModule
from ptodoc.model.finding import Place
from ptodoc.readers.python.definitions import Parsed
from ptodoc.readers.python.syntax import UNREADABLE
from ptodoc.readers.registry.registry import read_registry


@fact
def read_handlers(sources: Sources) -> dict[str, Place]:
    registry = read_registry(sources)
    handlers: dict[str, Place] = {}
    for path in sources.files(sources.settings.compiler.debug_handlers):
        try:
            parsed = Parsed(path, sources.text(path))
        except UNREADABLE as error:
            raise UnreadableModule(f"cannot read {path} as Python: {error}", path) from error
        nodes = list(ast.walk(parsed.tree))
        values = _loop_values(nodes)
        for key in _keys(nodes):
            for op in _spellings(key, values):
                if op in registry:
                    handlers.setdefault(op, parsed.place(key, op))
    return handlers


def _loop_values(nodes: list[ast.AST]) -> dict[str, list[str]]:
    """The values of loop variables, by name only: one is often passed on to a helper under the same name."""
    values: dict[str, list[str]] = {}
    for node in nodes:
        match node:
            case ast.For(ast.Name(name), ast.Tuple(items) | ast.List(items)):
                values.setdefault(name, []).extend(word for item in items for word in _spellings(item, {}))
    return values


def _keys(nodes: list[ast.AST]) -> Iterator[ast.expr]:
    for node in nodes:
        match node:
            case ast.Subscript(_, key, ast.Store()):
                yield key
            case ast.Dict(keys):
                yield from filter(None, keys)


def _spellings(node: ast.expr, values: dict[str, list[str]]) -> list[str]:
    match node:
        case ast.Constant(str(text)):
            return [text]
        case ast.Name(name) | ast.FormattedValue(ast.Name(name)):
            return values.get(name, [])
        case ast.JoinedStr(parts) if len(parts) <= 3:
            texts = [""]
            for part in parts:
                texts = [text + more for text in texts for more in _spellings(part, values)]
            return texts
    return []
