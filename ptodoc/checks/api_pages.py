"""api/missing-page."""

from collections.abc import Iterator

from ptodoc.derived.op_pages import OP_PAGES, PAGES_OF, loose, stem
from ptodoc.model.api import API
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding
from ptodoc.model.wording import suggestion


def missing_pages(facts: Facts) -> Iterator[Finding]:
    ops, pages = facts.get(API).ops, facts.get(PAGES_OF)
    undocumented = [op for op in ops if op.qualified not in pages]
    spare = _pages_of_no_op(facts, pages) if undocumented else {}
    for op in undocumented:
        message, remedy = f"no page documents {op.name}", "`ptodoc generate` writes one."
        if near := suggestion(loose(op.name), spare, 0.9):
            message, remedy = (
                f"{message} under that name",
                f"If {spare[near]} means it, correct the name there.",
            )
        yield Finding("api/missing-page", op.place, message, op.name, help=remedy)


def _pages_of_no_op(facts: Facts, pages: dict[str, list[str]]) -> dict[str, str]:
    """By their loose names."""
    taken = {path for paths in pages.values() for path in paths}
    return {loose(stem(facts, path)): path for path in reversed(facts.get(OP_PAGES)) if path not in taken}
