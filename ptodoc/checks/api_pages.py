"""api/missing-page."""

from collections.abc import Iterator

from ptodoc.derived.op_pages import PAGES_OF
from ptodoc.model.api import API
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding


def missing_pages(facts: Facts) -> Iterator[Finding]:
    ops, pages = facts.get(API).ops, facts.get(PAGES_OF)
    for op in ops:
        if op.qualified not in pages:
            remedy = "`ptodoc generate` writes one."
            yield Finding("api/missing-page", op.place, f"no page documents {op.name}", op.name, help=remedy)
