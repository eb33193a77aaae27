"""Changes of a compiler's ops, or of a sibling's, with the lowerings and pages that each one touches."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

from ptodoc.analysis.diff.chain_changes import ChainChange
from ptodoc.model.wording import counted
from ptodoc.report.change_list import (
    KINDS,
    Line,
    ListedChange,
    Quote,
    difference,
    markdown_list,
    text_list,
    verb,
)

# By op: what changed in an intrinsic, which has a report of its own.
Details = Mapping[str, Callable[[Quote], Iterator[Line]]]


def as_text(changes: Sequence[ChainChange], details: Details) -> str:
    return text_list(_listed(changes, details), _summary(changes))


def as_markdown(changes: Sequence[ChainChange], details: Details, title: str) -> str:
    return markdown_list(_listed(changes, details), _summary(changes), title)


def _listed(changes: Sequence[ChainChange], details: Details) -> list[ListedChange]:
    return [ListedChange(each.kind, each.op, each.place, partial(_lines, each, details)) for each in changes]


def as_json(change: ChainChange) -> dict[str, object]:
    return {
        "op": change.op,
        "change": change.kind,
        "path": change.place.path,
        "line": change.place.line,
        "details": [
            {
                "part": part.part,
                "change": verb(part.old, part.new),
                "old": part.old or None,
                "new": part.new or None,
            }
            for part in change.parts
        ],
        "lowerings": [
            {"op": each.name or None, "path": each.place.path, "line": each.place.line}
            for each in change.lowerings
        ],
        "pages": [{"path": page.path, "line": page.line} for page in change.pages],
    }


def _summary(changes: Sequence[ChainChange]) -> str:
    if not changes:
        return "No op changed."
    kinds: Counter[str] = Counter(change.kind for change in changes)
    counts = ", ".join(f"{counted(kinds[kind], 'op')} {kind}" for kind in KINDS if kinds[kind])
    lowerings = {lowering for change in changes for lowering in change.lowerings}
    pages = {page.path for change in changes for page in change.pages}
    return f"{counts}; {counted(len(lowerings), 'lowering')} and {counted(len(pages), 'page')} to revisit."


def _lines(change: ChainChange, details: Details, quote: Quote) -> Iterator[Line]:
    for part in change.parts:
        yield 1, difference(part.part, part.old, part.new, quote)
    if change.op in details:
        yield from details[change.op](quote)
    for lowering in change.lowerings:
        owner = f"lowering of {quote(lowering.name)}" if lowering.name else "emitted"
        yield 1, f"{owner}: {quote(str(lowering.place))}"
    yield from ((1, f"page: {quote(str(page))}") for page in change.pages)
