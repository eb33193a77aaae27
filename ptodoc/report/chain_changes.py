"""Changes of a compiler's ops, or of a sibling's, with the lowerings and pages that each one touches."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

from ptodoc.analysis.diff.chain_changes import ChainChange
from ptodoc.model.wording import counted
from ptodoc.report import change_list
from ptodoc.report.change_list import (
    KINDS,
    Line,
    ListedChange,
    Quote,
    difference,
    sides,
)

# By op: what changed in an intrinsic, which has a report of its own.
Details = Mapping[str, Callable[[Quote], Iterator[Line]]]


def render(changes: Sequence[ChainChange], details: Details, title: str, form: str) -> str:
    listed = [
        ListedChange(each.kind, each.op, each.place, partial(_lines, each, details)) for each in changes
    ]
    return change_list.render(listed, _summary(changes), title, form)


def as_json(change: ChainChange) -> dict[str, object]:
    return {
        "op": change.op,
        "change": change.kind,
        "path": change.place.path,
        "line": change.place.line,
        "details": [{"part": each.part} | sides(each.old, each.new) for each in change.parts],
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
