"""api/wrong-count."""

from collections.abc import Iterator

from ptodoc.analysis.claims.counts import counts_on
from ptodoc.analysis.claims.vouched import unless_exempt
from ptodoc.analysis.links.paths import paths_meant
from ptodoc.model.facts import Facts, fact
from ptodoc.model.finding import Edit, Finding, Unchecked
from ptodoc.model.page import Page
from ptodoc.readers.cpp.headers.header import read_api
from ptodoc.readers.markdown.page import read_page

_RULE = "api/wrong-count"


def check(facts: Facts, path: str) -> Iterator[Finding | Unchecked]:
    page = read_page(facts, path)
    return unless_exempt(_wrong_counts(facts, page), lambda: page, facts.settings)


def _wrong_counts(facts: Facts, page: Page) -> Iterator[Finding | Unchecked]:
    for stated, place, file, listed in counts_on(page):
        real = _count_in(facts, paths_meant(facts, page.path, file)) if file else listed
        if real is None:
            yield Unchecked(place, _RULE, f"the entries of {file} cannot be counted")
        elif real != stated:
            message = f"this counts {stated}, and {file or 'the list below'} has {real}"
            edits = (Edit(place, str(real)),) if file else ()
            yield Finding(
                _RULE, place, message, edits=edits, unsafe=bool(edits), subjects=(f"{file} {stated}".strip(),)
            )


def _count_in(facts: Facts, paths: list[str]) -> int | None:
    if len(paths) != 1 or facts.kind(paths[0]) != "file":
        return None
    if paths[0].endswith((".h", ".hpp")):
        return _ops_in(facts, paths[0]) or None if facts.settings.api.headers else None
    from ptodoc.readers.lists.length import entries_in  # YAML is slow to import

    return entries_in(facts, paths[0])


@fact
def _ops_in(facts: Facts, header: str) -> int:
    ops = read_api(facts).ops
    return len({op.name for op in ops if any(each.place.path == header for each in op.overloads)})
