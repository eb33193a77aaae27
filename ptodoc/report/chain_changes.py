"""Changes of a compiler's ops, or of a sibling's, with the lowerings and pages that each one touches."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence

from ptodoc.analysis.chain_changes import ChainChange, PartChange
from ptodoc.model.wording import counted
from ptodoc.report.markup import code
from ptodoc.report.terminal import printable

_KINDS = ("removed", "changed", "added")  # what breaks callers comes first

Quote = Callable[[str], str]
Line = tuple[int, str]  # with its depth
# By op: what changed in an intrinsic, which has a report of its own.
Details = Mapping[str, Callable[[Quote], Iterator[Line]]]


def as_text(changes: Sequence[ChainChange], details: Details) -> str:
    lines = []
    for change in sorted(changes, key=lambda change: _KINDS.index(change.kind)):
        lines.append(printable(f"{change.kind} {change.op} ({change.place})"))
        lines += ["  " * depth + printable(line) for depth, line in _lines(change, details, "`{}`".format)]
        lines.append("")
    return "\n".join([*lines, _summary(changes)])


def as_markdown(changes: Sequence[ChainChange], details: Details, title: str) -> str:
    lines = [f"## {title}", "", _summary(changes)]
    for kind in _KINDS:
        chosen = [change for change in changes if change.kind == kind]
        lines += ["", f"### {kind.capitalize()}", ""] if chosen else []
        for change in chosen:
            items = [(0, code(change.op)), *_lines(change, details, code)]
            lines += [f"{'    ' * depth}- {printable(line)}" for depth, line in items]
    return "\n".join(lines)


def as_json(change: ChainChange) -> dict[str, object]:
    return {
        "op": change.op,
        "change": change.kind,
        "path": change.place.path,
        "line": change.place.line,
        "details": [
            {"part": part.part, "change": _verb(part), "old": part.old or None, "new": part.new or None}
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
    counts = ", ".join(f"{counted(kinds[kind], 'op')} {kind}" for kind in _KINDS if kinds[kind])
    lowerings = {lowering for change in changes for lowering in change.lowerings}
    pages = {page.path for change in changes for page in change.pages}
    return f"{counts}; {counted(len(lowerings), 'lowering')} and {counted(len(pages), 'page')} to revisit."


def _lines(change: ChainChange, details: Details, quote: Quote) -> Iterator[Line]:
    for part in change.parts:
        yield (
            1,
            f"{part.part} {_verb(part)}: {' -> '.join(quote(side) for side in (part.old, part.new) if side)}",
        )
    if change.op in details:
        yield from details[change.op](quote)
    for lowering in change.lowerings:
        owner = f"lowering of {quote(lowering.name)}" if lowering.name else "emitted"
        yield 1, f"{owner}: {quote(str(lowering.place))}"
    yield from ((1, f"page: {quote(str(page))}") for page in change.pages)


def _verb(part: PartChange) -> str:
    return "changed" if part.old and part.new else "added" if part.new else "removed"
