"""api/wrong-count."""

from collections.abc import Iterator

from ptodoc.analysis.claims.counts import counts_on
from ptodoc.analysis.claims.vouched import unless_exempt
from ptodoc.analysis.links.paths import paths_meant
from ptodoc.model.facts import Facts, fact
from ptodoc.model.finding import Edit, Finding, Unchecked
from ptodoc.model.page import Page
from ptodoc.model.symbol import API
from ptodoc.readers.cpp.headers.header import read_api
from ptodoc.readers.cpp.headers.unread import unread_names
from ptodoc.readers.markdown.page import read_page

_RULE = "api/wrong-count"
_HEADERS = (".h", ".hpp")


def check(facts: Facts, path: str) -> Iterator[Finding | Unchecked]:
    page = read_page(facts, path)
    return unless_exempt(_wrong_counts(facts, page), lambda: page, facts.settings)


def _wrong_counts(facts: Facts, page: Page) -> Iterator[Finding | Unchecked]:
    for stated, place, file, listed in counts_on(page):
        paths = paths_meant(facts, page.path, file) if file else []
        real = _count_in(facts, paths) if file else listed
        is_open = bool(real and file) and _may_hide_ops(facts, paths[0])
        if real is None or (is_open and stated >= real):
            yield Unchecked(place, _RULE, f"the entries of {file} cannot be counted")
        elif real != stated:
            has = f"at least {real}" if is_open else real
            message = f"this counts {stated}, and {file or 'the list below'} has {has}"
            edits = (Edit(place, str(real)),) if file and not is_open else ()
            yield Finding(
                _RULE, place, message, edits=edits, unsafe=bool(edits), subjects=(f"{file} {stated}".strip(),)
            )


def _count_in(facts: Facts, paths: list[str]) -> int | None:
    if len(paths) != 1 or facts.kind(paths[0]) != "file":
        return None
    if paths[0].endswith(_HEADERS):
        return _ops_in(facts, paths[0]) or None if facts.settings.api.headers else None
    from ptodoc.readers.lists.length import entries_in  # YAML is slow to import

    return entries_in(facts, paths[0])


@fact
def _may_hide_ops(facts: Facts, path: str) -> bool:
    """Whether a header may declare further ops behind an `#if` that no target takes."""
    if not path.endswith(_HEADERS):
        return False
    unread, macro = unread_names(facts, API), facts.settings.api.macro
    return any(at == path for name in ([macro] if macro else unread) for at, _ in unread.get(name, ()))


@fact
def _ops_in(facts: Facts, header: str) -> int:
    ops = read_api(facts).ops
    return len({op.name for op in ops if any(each.place.path == header for each in op.overloads)})
