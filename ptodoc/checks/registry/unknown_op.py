"""registry/unknown-op."""

import re
from collections.abc import Iterator

from msgspec import Struct

from ptodoc.analysis.claims.vouched import unless_exempt
from ptodoc.analysis.compiler.dsl import read_dsl
from ptodoc.model.compiler import leaf, namespace
from ptodoc.model.facts import Facts, fact
from ptodoc.model.finding import Finding, Place, Unchecked
from ptodoc.model.page import Fence, Page, Passage, Table
from ptodoc.model.settings.section import says
from ptodoc.model.strings import ASIDE, blanked
from ptodoc.model.wording import did_you_mean
from ptodoc.readers.markdown.page import read_page
from ptodoc.readers.python.snippets import LANGUAGES
from ptodoc.readers.registry.passes import lowered_namespaces
from ptodoc.readers.registry.registry import read_registry

_RULE = "registry/unknown-op"
_DOTTED = re.compile(r"(?<![\w./%@$\\-])[a-z]\w*(?:\.[A-Za-z_]\w*)+(?:/[a-z_]\w*(?![\w.]))*", re.ASCII)
_MAX_DEPTH = 8  # of a namespace
_SHORTHAND = ("*", "{", "<", "[_", "…", "...", "/", "-")
_NOT_CODE = re.compile(r"#.*|\"[^\"\n]*\"|'[^'\n]*'")
_CATEGORY = re.compile(r"(\w+)\s*[:：]")
_ITEM = re.compile(r"(?:^|(?<=[:：,，、]))\s*`?([a-z]\w*)`?\s*(?=$|[,，、])", re.ASCII)


class Vocabulary(Struct, frozen=True):
    """Small and without places, so that pages are left alone when the compiler is edited."""

    ops: dict[str, tuple[str, ...]]  # by the registry's namespace: what pages may put behind it
    dsl: dict[str, tuple[str, ...]]
    categories: dict[str, tuple[str, ...]]
    # What may be recommended:
    registered: dict[str, list[str]]
    public: dict[str, tuple[str, ...]]


@fact
def read_vocabulary(facts: Facts) -> Vocabulary:
    registry, dsl = read_registry(facts), read_dsl(facts).members
    ops, categories = {}, dict[str, tuple[str, ...]]()
    for space in lowered_namespaces(facts):
        # Pages shorten `pld.tile.put` to `tile.put`, and `pl.tile.and_` to `tile.and_`.
        registered = (leaf(op) for op in registry if f".{namespace(op)}".endswith(f".{space}"))
        spelled = (name for prefix in dsl if f".{prefix}".endswith(f".{space}") for name in dsl[prefix])
        ops[space] = tuple(sorted({*registered, *spelled}))
    by_space: dict[str, list[str]] = {}
    for op, registration in registry.items():
        by_space.setdefault(namespace(op), []).append(leaf(op))
        categories[registration.category] = (*categories.get(registration.category, ()), op)
    return Vocabulary(ops, dsl, categories, by_space, read_dsl(facts).public)


def check(facts: Facts, path: str) -> Iterator[Finding | Unchecked]:
    page = read_page(facts, path)
    return unless_exempt(
        _faults(facts, page), lambda: page, facts.settings, facts.settings.compiler.absent_cues
    )


def _faults(facts: Facts, page: Page) -> Iterator[Finding]:
    path, known = page.path, read_vocabulary(facts)
    spaces = known.dsl | known.ops
    for _, passage in page.prose:
        for span in passage.of("code") if "." in passage.text else ():
            for name, start, end in _unknown(facts, passage.text, span.start, span.end, spaces):
                yield _finding(name, passage.place(path, start, end), known)
    yield from _in_fences(facts, page, known)
    for table in (block for block in page.blocks if isinstance(block, Table)):
        for cell in (cell for row in table.rows for cell in row):
            yield from _in_category(path, cell, known)


def _unknown(
    facts: Facts, text: str, start: int, end: int, spaces: dict[str, tuple[str, ...]]
) -> Iterator[tuple[str, int, int]]:
    """The dotted names whose namespace is known and lacks them. `tile.add/sub` names two."""
    for found in _DOTTED.finditer(text, start, end):
        dotted, *others = found[0].split("/")
        parts = dotted.split(".")
        depth = next(
            (n for n in range(min(len(parts) - 1, _MAX_DEPTH), 0, -1) if ".".join(parts[:n]) in spaces), 0
        )
        if not depth:
            continue
        space, at = ".".join(parts[:depth]), found.start()
        names = [parts[depth], *(others if depth == len(parts) - 1 else ())]
        if text.startswith(_SHORTHAND, found.end()) and depth == len(parts) - 1:
            names.pop()
        for index, name in enumerate(names):
            width = len(name) + (0 if index else len(space) + 1)
            # In `tile.row_sum/max`, the later names may share the first one's beginning.
            shares = index and f"{names[0].rpartition('_')[0]}_{name}" in spaces[space]
            if name not in spaces[space] and not shares and not says(facts.settings.compiler.not_ops, name):
                yield f"{space}.{name}", at, at + width
            at += width + 1


def _in_fences(facts: Facts, page: Page, known: Vocabulary) -> Iterator[Finding]:
    """Only DSL names: in code, `tile` and `tensor` are as often variables."""
    for fence in page.blocks:
        if isinstance(fence, Fence) and fence.language in LANGUAGES:
            code = blanked(_NOT_CODE, fence.body.text)
            for name, start, end in _unknown(facts, code, 0, len(code), _dsl_in(facts, code, known)):
                yield _finding(name, fence.body.place(page.path, start, end), known)


def _dsl_in(facts: Facts, code: str, known: Vocabulary) -> dict[str, tuple[str, ...]]:
    """The DSL's namespaces, less those whose alias the code gives to another package."""
    packages = facts.settings.compiler.dsl
    imports = re.findall(r"^\s*import\s+([\w.]+)\s+as\s+(\w+)", code, re.MULTILINE)
    taken = {alias for package, alias in imports if packages.get(alias, package) != package}
    return {space: names for space, names in known.dsl.items() if space.partition(".")[0] not in taken}


def _in_category(path: str, cell: Passage, known: Vocabulary) -> Iterator[Finding]:
    """A cell such as "TileOp: add, sub". A plural, or a word that begins an op, names a family."""
    category = _CATEGORY.match(cell.text)
    if not category or category[1] not in known.categories:
        return
    leaves = [leaf(op) for op in known.categories[category[1]]]
    text = blanked(ASIDE, cell.text)
    for found in _ITEM.finditer(text):
        name = found[1]
        family = name.endswith("s") or any(other.startswith(f"{name}_") for other in leaves)
        if name not in (*leaves, "etc") and not family:
            place = cell.place(path, *found.span(1))
            message = f"no {category[1]} is registered as `{name}`"
            yield Finding(
                _RULE,
                place,
                message,
                name,
                help=did_you_mean(name, leaves),
                subjects=(f"{category[1]} {name}",),
            )


def _finding(name: str, place: Place, known: Vocabulary) -> Finding:
    space, _, last = name.rpartition(".")
    is_op = space in known.ops
    offered = known.registered if is_op else known.public
    remedy = did_you_mean(name, (f"{space}.{other}" for other in offered.get(space, ())))
    if elsewhere := [f"`{other}.{last}`" for other in offered if last in offered[other]]:
        # An op of another namespace takes other operands, so it is only pointed out.
        remedy = f"{elsewhere[0]} is registered." if is_op else f"Did you mean {' or '.join(elsewhere[:2])}?"
    problem = "is not a registered op" if is_op else "is not in the DSL"
    return Finding(_RULE, place, f"`{name}` {problem}", name, help=remedy, subjects=(name,))
