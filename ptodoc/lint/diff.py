"""`ptodoc diff`: the API at two revisions, and the pages that each change reaches."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import nullcontext

from msgspec.structs import replace

from ptodoc.analysis.api_changes import OpChange, Revisit, Surface, compare
from ptodoc.analysis.claims.support_tables import status_claims
from ptodoc.analysis.op_pages import loose, stem, subjects_of
from ptodoc.model.facts import Facts
from ptodoc.model.failure import Failure
from ptodoc.model.page import Table
from ptodoc.readers.cpp.backends import read_backends
from ptodoc.readers.cpp.header import read_api
from ptodoc.readers.markdown.page import read_page
from ptodoc.store.project import Project
from ptodoc.store.store import Store
from ptodoc.workspace import git


def diff(project: Project, old: str, new: str | None) -> list[OpChange]:
    """Without `new`, the work tree is the later side."""
    if not project.settings.api.headers:
        raise Failure("this project names no API headers", "Set `api.headers`, or run `ptodoc init`.")
    first, second = git.commit(project.root, old), new is not None and git.commit(project.root, new)
    with (
        project.facts() as now,
        now.at(second, _surface) if second else nullcontext(now) as after,
    ):
        surface = _surface(after)  # first, so that the earlier side finds the work tree's facts
        with now.at(first, _surface) as before:
            return _with_pages(before, after, list(compare(_surface(before), surface)))


def _surface(facts: Facts) -> Surface:
    if not facts.settings.api.headers:
        return Surface({}, {})
    support = read_backends(facts).ops  # before the API, so that each target is parsed once
    return Surface({op.qualified: op for op in read_api(facts).ops}, support)


def _with_pages(before: Store, after: Store, changes: Sequence[OpChange]) -> list[OpChange]:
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
                edited = before.kind(path) != "file" or before.text(path) != after.text(path)
                pages.append(Revisit(path, own, edited))
        result.append(replace(change, pages=tuple(sorted(pages, key=lambda page: not page.own))))
    return result


def _states_support(facts: Facts, path: str, change: OpChange) -> bool:
    """Whether a status table has a cell for the op on a backend that gained or lost it."""
    targets = {*change.gained, *change.lost}
    tables = (block for block in read_page(facts, path).blocks if isinstance(block, Table)) if targets else ()
    claims = (claim for table in tables for claim in status_claims(facts, path, table, ""))
    return any(c.op.qualified == change.op.qualified and targets.intersection(c.targets) for c in claims)


def _mentions(store: Store, names: set[str]) -> dict[str, dict[str, bool]]:
    """By op: the pages that name it, and whether they call it. A page's own op may be spelt loosely."""
    found: dict[str, dict[str, bool]] = defaultdict(dict)
    if not names:
        return found
    by_key = {loose(name): name for name in names}
    word = re.compile(rf"\b({'|'.join(map(re.escape, sorted(names)))})\b( ?[(<])?", re.ASCII)
    for path in store.files(store.settings.pages):
        for match in word.finditer(store.text(path)):
            found[match[1]][path] = found[match[1]].get(path, False) or bool(match[2])
        if name := by_key.get(loose(stem(store, path))):
            found[name].setdefault(path, False)
    return found
