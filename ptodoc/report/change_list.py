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


def text_list(changes: Sequence[ListedChange], summary: str) -> str:
    lines = []
    for change in sorted(changes, key=lambda change: KINDS.index(change.kind)):
        lines.append(printable(f"{change.kind} {change.name} ({change.place})"))
        lines += ["  " * depth + printable(line) for depth, line in change.details("`{}`".format)]
        lines.append("")
    return "\n".join([*lines, summary])


def markdown_list(changes: Sequence[ListedChange], summary: str, title: str) -> str:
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


def difference(part: str, old: str, new: str, quote: Quote) -> str:
    return f"{part} {verb(old, new)}: {' -> '.join(quote(side) for side in (old, new) if side)}"
