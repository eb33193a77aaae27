"""api/missing-page."""

from collections.abc import Iterator

from ptodoc.analysis.api.excuses import unless_misread
from ptodoc.analysis.op_pages import loose, op_page_paths, pages_of, stem
from ptodoc.analysis.renames import rename_advice
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding, Unchecked
from ptodoc.model.wording import closest
from ptodoc.readers.cpp.headers.header import read_api


def check(facts: Facts) -> Iterator[Finding | Unchecked]:
    ops, pages = read_api(facts).ops, pages_of(facts)
    undocumented = [op for op in ops if op.qualified not in pages]
    spare = _pages_of_no_op(facts, pages) if undocumented else {}
    for op in undocumented:
        message, remedy = f"no page documents {op.name}", "`ptodoc generate` writes one."
        if near := closest(loose(op.name), spare, 0.9):
            message, remedy = (
                f"{message} under that name",
                f"If {spare[near]} means it, correct the name there.",
            )
        remedy = rename_advice(facts, op.name) or remedy
        finding = Finding(
            "api/missing-page", op.place, message, op.name, help=remedy, subjects=(op.qualified,)
        )
        yield unless_misread(facts, finding)


def _pages_of_no_op(facts: Facts, pages: dict[str, list[str]]) -> dict[str, str]:
    """The op pages that document no op, by their loose names."""
    taken = {path for paths in pages.values() for path in paths}
    return {loose(stem(facts, path)): path for path in reversed(op_page_paths(facts)) if path not in taken}
