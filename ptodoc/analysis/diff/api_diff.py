"""The API at two revisions, and the pages that each change reaches."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from ptodoc.analysis.backends.constraints import ConstraintChange, constraint_changes, touched
from ptodoc.analysis.claims.support_tables import status_claims
from ptodoc.analysis.diff.api_changes import OpChange, Revisit, Surface, compare
from ptodoc.analysis.diff.type_changes import TypeChange, type_changes
from ptodoc.analysis.op_pages import loose, stem, subjects_of
from ptodoc.analysis.renames import renamed_ops
from ptodoc.model.api import Op
from ptodoc.model.facts import Facts
from ptodoc.model.page import Table
from ptodoc.readers.cpp.functions.backends import read_backends
from ptodoc.readers.cpp.functions.constraints import contracts_of
from ptodoc.readers.cpp.functions.printed import read_program
from ptodoc.readers.cpp.headers.header import read_api
from ptodoc.readers.cpp.headers.symbols import SymbolTable
from ptodoc.readers.markdown.page import read_page
from ptodoc.workspace.files import read_text

_WORD = re.compile(r"\w+", re.ASCII)


def api_diff(before: Facts, after: Facts) -> list[OpChange | TypeChange]:
    was, now = surface_of(before), surface_of(after)
    ops = list(compare(was, now, _constraint_changes(before, after, was, now)))
    former = renamed_ops(*([each.op for each in ops if each.kind == kind] for kind in ("removed", "added")))
    ops = [replace(each, renamed_from=former.get(each.op.qualified, "")) for each in ops]
    types = (
        _type_changes(before, after, [*was.ops.values(), *now.ops.values()])
        if before.settings.api.headers
        else ()
    )
    return [*_with_pages(before, after, ops), *types]


def _constraint_changes(
    before: Facts, after: Facts, was: Surface, now: Surface
) -> dict[str, list[ConstraintChange]]:
    """The changes of constraints, by op. One that several targets share is told once."""
    reached = []
    for target in after.settings.api.target_names:
        kept = [op for op in now.ops if target in was.support.get(op, ())]
        names = touched(read_program(before, target), read_program(after, target)) if kept else set()
        reached += [(target, op) for op in kept if now.ops[op].name in names]
    for side in (before, after):
        side.prepare_each(contracts_of, reached)
    found: dict[str, dict[ConstraintChange, list[str]]] = defaultdict(lambda: defaultdict(list))
    for target, op in reached:
        old, new = contracts_of(before, target, op), contracts_of(after, target, op)
        for change in constraint_changes(old, new) if old and new else ():
            # What one side lacks may only have been unreadable there.
            lacking = () if change.old and change.new else new if change.old else old
            if all(each.complete for each in lacking):
                found[op][change].append(target)
    return {
        op: [replace(change, targets=tuple(on)) for change, on in each.items()] for op, each in found.items()
    }


def _type_changes(before: Facts, after: Facts, ops: Sequence[Op]) -> Iterator[TypeChange]:
    """The changes of the types that an op's declaration or a page names."""
    programs = (
        read_program(side, target) for side in (before, after) for target in side.settings.api.target_names
    )
    headers = {path for program in programs for path in program.files}
    edited = [path for path in headers if _is_edited(before, after, path)]
    if not edited:
        return
    near = {word for path in edited for side in (before, after) for word in _words(side, path)}
    words = {path: _words(after, path) for path in after.files(after.settings.pages)}
    overloads = (overload for op in ops for overload in op.overloads)
    public = {word for each in overloads for part in (*each.template, *each.operands) for word in part.type}
    for change in type_changes(before, after, near & public.union(*words.values())):
        # An addition can outdate a page that lists the members, and anything else a page that uses one.
        changed = {member.name for member in change.members if member.old}
        listed = {
            member.name
            for member in SymbolTable(before).members(change.type.qualified)
            if member.kind == "enumerator"
        }
        pages = (
            Revisit(path, False, _is_edited(before, after, path))
            for path, used in words.items()
            if change.type.name in used
            and (change.kind == "removed" or changed & used or (listed and listed <= used))
        )
        yield replace(change, pages=tuple(pages))


def _text(side: Facts, path: str) -> str | None:
    return read_text(side, path).text if side.kind(path) == "file" else None


def _words(side: Facts, path: str) -> set[str]:
    return set(_WORD.findall(_text(side, path) or ""))


def _is_edited(before: Facts, after: Facts, path: str) -> bool:
    return _text(before, path) != _text(after, path)


def surface_of(facts: Facts) -> Surface:
    if not facts.settings.api.headers:
        return Surface({}, {})
    support = read_backends(facts)
    return Surface({op.qualified: op for op in read_api(facts).ops}, support)


def _with_pages(before: Facts, after: Facts, changes: Sequence[OpChange]) -> list[OpChange]:
    """Besides an op's own pages, only those that the kind of change can have made wrong."""
    mentions = _mentions(after, {change.op.name for change in changes})
    result = []
    for change in changes:
        side = before if change.kind == "removed" else after
        breaks_calls = any(overload.old for overload in change.overloads)
        pages = []
        for path, calls in mentions[change.op.name].items():
            subjects = subjects_of(side, path) if side.kind(path) == "file" else ()
            namesakes = [op.qualified for op in subjects if op.name == change.op.name]
            own = change.op.qualified in namesakes
            uses = change.kind == "removed" or (calls and breaks_calls)
            if own or (not namesakes and (uses or _states_support(after, path, change))):
                pages.append(Revisit(path, own, _is_edited(before, after, path)))
        result.append(replace(change, pages=tuple(sorted(pages, key=lambda page: not page.own))))
    return result


def _states_support(facts: Facts, path: str, change: OpChange) -> bool:
    """Whether a status table has a cell for the op on a backend that gained or lost it."""
    targets = {*change.gained, *change.lost}
    tables = (block for block in read_page(facts, path).blocks if isinstance(block, Table)) if targets else ()
    claims = (claim for table in tables for claim in status_claims(facts, path, table, ""))
    return any(c.op.qualified == change.op.qualified and targets.intersection(c.targets) for c in claims)


def _mentions(facts: Facts, names: set[str]) -> dict[str, dict[str, bool]]:
    """By op: the pages that name it, and whether they call it. A page's own op may be spelt loosely."""
    found: dict[str, dict[str, bool]] = defaultdict(dict)
    if not names:
        return found
    by_key = {loose(name): name for name in names}
    word = re.compile(rf"\b({'|'.join(map(re.escape, sorted(names)))})\b( ?[(<])?", re.ASCII)
    for path in facts.files(facts.settings.pages):
        for match in word.finditer(read_text(facts, path).text):
            found[match[1]][path] = found[match[1]].get(path, False) or bool(match[2])
        if name := by_key.get(loose(stem(facts, path))):
            found[name].setdefault(path, False)
    return found
