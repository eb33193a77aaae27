"""Which ops are gone, and which of them have only changed their name."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher

from ptodoc.analysis.api.overload_match import identity
from ptodoc.analysis.claims.header_claims import header_claims, planned_marks, said_undeclared
from ptodoc.analysis.lists import all_lists
from ptodoc.analysis.op_pages import documented_by, loose, op_page_paths, pages_of, stem, subjects_of
from ptodoc.model.api import Op, Overload, last_name
from ptodoc.model.facts import Facts, fact
from ptodoc.model.wording import closest
from ptodoc.readers.cpp.headers.header import ops_named, read_api
from ptodoc.readers.cpp.text.library import library_has
from ptodoc.readers.cpp.text.snippets import read_snippets
from ptodoc.readers.markdown.page import read_page

_ALIKE = 0.7  # of the letters of two names


def renamed_ops(gone: Sequence[Op], come: Sequence[Op]) -> dict[str, str]:
    """Between two revisions: by the qualified name of an op that came, the name that it had."""
    return _pairs(
        (old.name, new)
        for old in gone
        for new in come
        if old.namespace == new.namespace
        and {*map(identity, old.overloads)} == {*map(identity, new.overloads)}
    )


@fact
def former_names(facts: Facts) -> dict[str, str]:
    """By the qualified name of an op with no page: the gone op whose page shows its signature."""
    pages = pages_of(facts)
    undocumented = [op for op in read_api(facts).ops if op.qualified not in pages]
    orphans = (path for path in op_page_paths(facts) if not subjects_of(facts, path)) if undocumented else ()
    listed = {loose(each.name) for file in all_lists(facts) for each in file.entries}

    def is_likely(old: Overload, new: Op) -> bool:
        """Common signatures also fit a page that has long been without its op, but no list has that one."""
        is_telling = any(not operand.pack for operand in old.operands)
        is_recent = not listed or loose(old.name) in listed
        return (is_telling and is_recent) or bool(closest(new.name, [old.name], _ALIKE))

    return _pairs(
        (shown[0].name, op)
        for path in orphans
        if (shown := _own_declarations(facts, path)) and _claims_its_op(facts, path)
        for op in undocumented
        if _signatures(shown) <= _signatures(op.overloads) and is_likely(shown[0], op)
    )


def former_name(facts: Facts, op: str) -> str:
    return former_names(facts).get(op, "")


@fact
def rename_advice(facts: Facts, name: str) -> str:
    """Advice for a finding about either name of an op that seems to have been renamed. Otherwise ""."""
    for qualified, old in former_names(facts).items():
        if loose(name) in (loose(old), loose(new := last_name(qualified))):
            return f"If {old} was renamed, run `ptodoc rename {old} {new}`."
    return ""


def _signatures(overloads: Iterable[Overload]) -> set[object]:
    """Pages rename types and leave out return types, but keep the operands."""
    return {tuple((operand.name, operand.pack) for operand in each.operands) for each in overloads}


def _pairs(candidates: Iterable[tuple[str, Op]]) -> dict[str, str]:
    """Many ops share a signature. Then the names that are most alike go together."""
    pairs: dict[str, str] = {}
    unique = {(old, new.qualified): SequenceMatcher(None, old, new.name).ratio() for old, new in candidates}
    for old, new in sorted(unique, key=lambda pair: -unique[pair]):
        if new not in pairs and old not in pairs.values():
            pairs[new] = old
    return pairs


@fact
def pages_by_key(facts: Facts) -> dict[str, list[str]]:
    """The pages, by their loose names."""
    pages = defaultdict(list)
    for path in facts.files(facts.settings.pages):
        pages[loose(stem(facts, path))].append(path)
    return dict(pages)


def is_gone(facts: Facts, name: str) -> bool:
    """Whether a name that is no op's is gone. An op of the IR, whose page claims no header, is not."""
    pages = pages_by_key(facts).get(loose(name), [])
    if pages:
        return any(_claims_its_op(facts, path) for path in pages)
    return not library_has(facts, name)


def _own_declarations(facts: Facts, path: str) -> list[Overload]:
    """The declarations that bear the name of the page."""
    key, declarations = loose(stem(facts, path)), read_snippets(facts, path).declarations
    return [each.overload for each in declarations if each.is_evident and loose(each.overload.name) == key]


def _claims_its_op(facts: Facts, path: str) -> bool:
    """Whether a page presents the op that it is named for as one of the headers, which lack it."""
    page, shown = read_page(facts, path), _own_declarations(facts, path)
    name = shown[0].name if shown else stem(facts, path)
    if ops_named(facts, name) or planned_marks(page):
        return False
    claims = any(claim.bare or name in claim.names for claim in header_claims(page, facts.settings))
    is_marked = any(overload.marked or not facts.settings.api.macro for overload in shown)
    # A page about one use of another op names that op's header too.
    is_claimed = is_marked or (claims and bool(shown or not documented_by(facts, path)))
    return is_claimed and not said_undeclared(page, facts.settings)(name) and not library_has(facts, name)
