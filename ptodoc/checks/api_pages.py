"""api/missing-page."""

from collections.abc import Iterator

from ptodoc.checks.op_pages import OP_PAGES, nearest_namespace
from ptodoc.model.api import API, OPS_NAMED, SUBJECTS, Op
from ptodoc.model.facts import Fact, Facts
from ptodoc.model.finding import Finding
from ptodoc.model.snippet import SNIPPETS

_DOCUMENTS: Fact[tuple[str, ...]] = Fact("checks.api_pages:documents", tuple[str, ...])

# By qualified name, the pages that document an op: its own, and those that show its declaration.
PAGES_OF: Fact[dict[str, list[str]]] = Fact("checks.api_pages:pages_of", dict[str, list[str]])


def documents(facts: Facts, path: str) -> tuple[str, ...]:
    ops: list[Op] = list(facts.get(SUBJECTS, path))
    for shown in facts.get(SNIPPETS, path).declarations:
        ops += nearest_namespace(facts.get(OPS_NAMED, shown.overload.name), path)
    return tuple(dict.fromkeys(op.qualified for op in ops))


def pages_of(facts: Facts) -> dict[str, list[str]]:
    paths = list(facts.get(OP_PAGES))
    pages: dict[str, list[str]] = {}
    for path, names in zip(paths, facts.many(_DOCUMENTS, paths), strict=True):
        for name in names:
            pages.setdefault(name, []).append(path)
    return pages


def missing_pages(facts: Facts) -> Iterator[Finding]:
    ops, pages = facts.get(API).ops, facts.get(PAGES_OF)
    for op in ops:
        if op.qualified not in pages:
            remedy = "`ptodoc generate` writes one."
            yield Finding("api/missing-page", op.place, f"no page documents {op.name}", op.name, help=remedy)
