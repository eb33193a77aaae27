"""The layout that every report of `ptodoc diff` has, as text and as Markdown."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from ptodoc.model.finding import Place
from ptodoc.report.markup import code
from ptodoc.report.terminal import printable

KINDS = ("removed", "changed", "added")  # what breaks callers comes first

Quote = Callable[[str], str]  # sets a text as code
Line = tuple[int, str]  # with its depth


class ListedChange(NamedTuple):
    kind: str
    name: str
    place: Place
    details: Callable[[Quote], Iterable[Line]]


def render(changes: Sequence[ListedChange], summary: str, title: str, form: str) -> str:
    """As "text", or else as Markdown."""
    return _as_text(changes, summary) if form == "text" else _as_markdown(changes, summary, title)


def _as_text(changes: Sequence[ListedChange], summary: str) -> str:
    lines = []
    for change in sorted(changes, key=lambda change: KINDS.index(change.kind)):
        lines.append(printable(f"{change.kind} {change.name} ({change.place})"))
        lines += ["  " * depth + printable(line) for depth, line in change.details("`{}`".format)]
        lines.append("")
    return "\n".join([*lines, summary])


def _as_markdown(changes: Sequence[ListedChange], summary: str, title: str) -> str:
    lines = [f"## {title}", "", summary]
    for kind in KINDS:
        chosen = [change for change in changes if change.kind == kind]
        lines += ["", f"### {kind.capitalize()}", ""] if chosen else []
        for change in chosen:
            items = [(0, code(change.name)), *change.details(code)]
            lines += [f"{'    ' * depth}- {printable(line)}" for depth, line in items]
    return "\n".join(lines)


def verb(old: object, new: object) -> str:
    return "changed" if old and new else "added" if new else "removed"


def sides(old: str, new: str) -> dict[str, object]:
    """A difference as JSON has it."""
    return {"change": verb(old, new), "old": old or None, "new": new or None}


def difference(part: str, old: str, new: str, quote: Quote) -> str:
    return f"{part} {verb(old, new)}: {' -> '.join(quote(side) for side in (old, new) if side)}"
