"""A Python module's top-level names, read and never imported."""

import ast
import warnings
from collections.abc import Iterator

from ptodoc.model.compiler import OP_NAME, Mention
from ptodoc.model.dsl import Binding, Module
from ptodoc.model.facts import Sources, fact
from ptodoc.model.failure import Failure
from ptodoc.model.finding import Place


class Parsed:
    def __init__(self, sources: Sources, path: str) -> None:
        self.path = path
        self.text = sources.text(path)
        self._lines = self.text.split("\n")
        try:
            with warnings.catch_warnings(action="ignore"):  # about the checked project's escapes
                self.tree = ast.parse(self.text, path)
        except (SyntaxError, ValueError, RecursionError) as error:
            raise Failure(
                f"cannot read {path} as Python: {error}",
                "Mend it, or run ptodoc on a Python as new as the project's.",
            ) from error

    def place(self, node: ast.stmt | ast.expr | ast.alias, word: str) -> Place:
        """Of `word` in the node's first line. `ast` counts bytes."""
        line = self._lines[node.lineno - 1]
        start = len(line.encode()[: node.col_offset].decode(errors="ignore"))
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            start = line.find(" ", start)
        column = max(start, line.find(word, start)) + 1
        return Place(self.path, node.lineno, column, node.lineno, column + len(word))


@fact
def read_module(sources: Sources, path: str) -> Module:
    parsed = Parsed(sources, path)
    package = path.removeprefix(f"{sources.settings.compiler.python_root.strip('/')}/").split("/")[:-1]
    bindings: dict[str, Binding] = {}
    stars = []
    statements = list(_top_level(parsed.tree))
    for statement in statements:
        for name, binding in _bound(parsed, statement, package):
            if name == "*":
                stars.append(binding.target.removesuffix(".*"))
            else:
                bindings[name] = binding  # the last one holds, as behind `@overload`s
    dynamic = "__getattr__" in bindings or "globals()" in parsed.text
    return Module(bindings, _exports(parsed, statements), tuple(stars), dynamic)


def _top_level(node: ast.AST) -> Iterator[ast.stmt]:
    """Statements under `if`, `try`, `with` and loops bind at the top level too."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.stmt):
            yield child
        if isinstance(child, ast.If | ast.Try | ast.ExceptHandler | ast.With | ast.For | ast.While):
            yield from _top_level(child)


def _bound(parsed: Parsed, node: ast.stmt, package: list[str]) -> Iterator[tuple[str, Binding]]:
    if isinstance(node, ast.FunctionDef):
        doc = ast.get_docstring(node) or ""
        strings, uses = _contents(node.body[bool(doc) :])
        parameters = {arg.arg for arg in ast.walk(node.args) if isinstance(arg, ast.arg)}
        uses = tuple(use for use in uses if use.partition(".")[0] not in parameters)
        yield node.name, Binding("function", parsed.place(node, node.name), "", strings, uses, doc)
    elif isinstance(node, ast.ClassDef | ast.AsyncFunctionDef):
        yield node.name, Binding("value", parsed.place(node, node.name))
    elif isinstance(node, ast.Import):
        for alias in node.names:
            target = alias.name if alias.asname else alias.name.partition(".")[0]
            yield alias.asname or target, Binding("import", parsed.place(alias, alias.name), target)
    elif isinstance(node, ast.ImportFrom):
        base = package[: len(package) + 1 - node.level] if node.level else []
        for alias in node.names:
            target = ".".join(filter(None, (*base, node.module, alias.name)))
            yield alias.asname or alias.name, Binding("import", parsed.place(alias, alias.name), target)
    elif isinstance(node, ast.Assign | ast.AnnAssign) or type(node).__name__ == "TypeAlias":
        value = getattr(node, "value", None)
        strings, uses = _contents([value] if value else [])
        for name in ast.walk(node):
            if isinstance(name, ast.Name) and isinstance(name.ctx, ast.Store):
                yield name.id, Binding("value", parsed.place(name, name.id), _dotted(value), strings, uses)


def _contents(nodes: list[ast.stmt] | list[ast.AST]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Op names and dotted names, leaving out those that are only compared or put in a message."""
    strings, uses, local = set(), set(), set()
    pending: list[ast.AST] = list(nodes)
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Constant):
            if isinstance(node.value, str) and OP_NAME.fullmatch(node.value):
                strings.add(node.value)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            local.add(node.id)
        elif name := _dotted(node):
            uses.add(name)
        elif not isinstance(node, ast.Raise | ast.Compare | ast.JoinedStr):
            pending += ast.iter_child_nodes(node)
    return tuple(sorted(strings)), tuple(sorted(uses - local))


def _dotted(node: ast.AST | None) -> str:
    if isinstance(node, ast.Attribute) and (owner := _dotted(node.value)):
        return f"{owner}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""


def _exports(parsed: Parsed, statements: list[ast.stmt]) -> tuple[Mention, ...] | None:
    entries: list[ast.expr] | None = None
    for statement in statements:
        match statement:
            case ast.Assign([ast.Name("__all__")], value) | ast.AnnAssign(ast.Name("__all__"), _, value):
                entries = []
            case ast.AugAssign(ast.Name("__all__"), _, value):
                pass
            case ast.Expr(ast.Call(ast.Attribute(ast.Name("__all__"), method), [value])):
                value = ast.List([value]) if method == "append" else value if method == "extend" else None
            case _:
                continue
        if entries is None or not isinstance(value, ast.List | ast.Tuple):
            return None
        entries += value.elts
    names = [(e, e.value) for e in entries or () if isinstance(e, ast.Constant) and isinstance(e.value, str)]
    if entries is None or len(names) < len(entries):
        return None
    return tuple(Mention(name, parsed.place(node, name)) for node, name in names)
