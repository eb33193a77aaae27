"""A Python module's names, read and never imported."""

import ast
import posixpath
import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from ptodoc.model.compiler import OP_NAME, Mention
from ptodoc.model.facts import Facts, Sources, fact
from ptodoc.model.finding import Place
from ptodoc.model.python import Binding, Module
from ptodoc.readers.python.definitions import Parsed, bindings_of
from ptodoc.readers.python.syntax import UNREADABLE, dotted, statements

_MAKES_NAMES = re.compile(r"\b(?:globals|locals|vars)\(\)|sys\.modules\[__name__\]")
_NOWHERE = Place("")


@fact
def read_module(sources: Sources, path: str) -> Module:
    """A module's names. One that does not parse is unknown: its syntax may be newer than this Python's."""
    try:
        parsed = Parsed(path, sources.text(path))
        bindings, stars = bindings_of(parsed, parsed.tree, package_of(sources, path))
    except UNREADABLE as error:
        return Module(dynamic=True, problem=f"cannot read {path} as Python: {error}")
    top = list(statements(parsed.tree))
    if is_wrapper_module(sources, path):
        bindings |= dict(_with_contents(top, bindings))
    dynamic = "__getattr__" in bindings or bool(_MAKES_NAMES.search(parsed.text))
    patches = {
        name: value for name, value in _patches(parsed.tree) if name.partition(".")[0] in bindings or stars
    }
    keywords = _keywords(parsed.tree) if ".keywords" in parsed.text or "ast.keyword" in parsed.text else ()
    return Module(bindings, _exports(parsed, top), stars, dynamic, patches, keywords)


@fact
def is_wrapper_module(facts: Facts, path: str) -> bool:
    settings = facts.settings.compiler
    return path in facts.files(settings.dsl_wrappers) or path in facts.files(settings.ir_wrappers)


@fact
def read_interface(facts: Facts, path: str) -> Module:
    """A module without places and docstrings, so that most edits of it leave the pages alone."""
    module = read_module(facts, path)
    exports = module.exports and tuple(Mention(entry.name, _NOWHERE) for entry in module.exports)
    return replace(module, bindings=_bare(module.bindings), exports=exports)


def _bare(bindings: dict[str, Binding]) -> dict[str, Binding]:
    return {
        name: replace(binding, place=_NOWHERE, doc="", strings=(), uses=(), members=_bare(binding.members))
        for name, binding in bindings.items()
    }


def root_prefixes(facts: Facts) -> list[str]:
    """What the paths in each of the Python roots begin with."""
    roots = (posixpath.normpath(root.strip("/")) for root in facts.settings.python.roots)
    return ["" if root == "." else f"{root}/" for root in roots]


def package_of(facts: Facts, path: str) -> list[str]:
    """The parts of the dotted name of the folder that holds a file."""
    root = max((prefix for prefix in root_prefixes(facts) if path.startswith(prefix)), key=len, default="")
    return path.removeprefix(root).split("/")[:-1]


def _with_contents(top: list[ast.stmt], bindings: dict[str, Binding]) -> Iterator[tuple[str, Binding]]:
    for node in top:
        if isinstance(node, ast.FunctionDef):
            strings, uses = _contents(node.body[bool(ast.get_docstring(node, clean=False)) :])
            own = {arg.arg for arg in ast.walk(node.args) if isinstance(arg, ast.arg)}
            uses = tuple(use for use in uses if use.partition(".")[0] not in own)
            yield node.name, replace(bindings[node.name], strings=strings, uses=uses)
        elif isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
            strings, uses = _contents([node.value])
            for name in map(dotted, _targets(node)):
                if name in bindings:
                    yield name, replace(bindings[name], strings=strings, uses=uses)


def _targets(node: ast.Assign | ast.AnnAssign) -> list[ast.expr]:
    return node.targets if isinstance(node, ast.Assign) else [node.target]


def _contents(nodes: Sequence[ast.AST]) -> tuple[tuple[str, ...], tuple[str, ...]]:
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
        elif name := dotted(node):
            uses.add(name)
        elif not isinstance(node, ast.Raise | ast.Compare | ast.JoinedStr):
            pending += ast.iter_child_nodes(node)
    return tuple(sorted(strings)), tuple(sorted(uses - local))


def _patches(tree: ast.Module) -> Iterator[tuple[str, str]]:
    for node in statements(tree, into_definitions=True):
        match node:
            case ast.Assign(targets, value):
                yield from ((dotted(at), dotted(value)) for at in targets if isinstance(at, ast.Attribute))
            case ast.Expr(ast.Call(ast.Name("setattr"), [owner, name, _])):
                yield f"{dotted(owner)}.{name.value if isinstance(name, ast.Constant) else '*'!s}", ""


def _keywords(tree: ast.Module) -> tuple[str, ...]:
    """The strings that `keyword.arg` is compared with, directly or in a named collection."""
    compared: list[ast.AST] = []
    assigned: dict[str, list[ast.AST]] = {}
    for node in ast.walk(tree):
        match node:
            case ast.Compare(ast.Attribute(_, "arg"), _, others):
                compared += others
            case ast.Match(ast.Attribute(_, "arg"), cases):
                compared += (case.pattern for case in cases)
            case ast.Assign() | ast.AnnAssign() if node.value:
                for target in _targets(node):
                    assigned.setdefault(dotted(target).rpartition(".")[2], []).append(node.value)
    names = (dotted(node).rpartition(".")[2] for node in compared)
    values = [*compared, *(value for name in names if name for value in assigned.get(name, ()))]
    constants = (part.value for value in values for part in ast.walk(value) if isinstance(part, ast.Constant))
    return tuple(sorted({text for text in constants if isinstance(text, str) and text.isidentifier()}))


def _exports(parsed: Parsed, top: list[ast.stmt]) -> tuple[Mention, ...] | None:
    entries: list[ast.expr] | None = None
    for statement in top:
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
