"""API changes as text, as Markdown for release notes, and as JSON."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from ptodoc.analysis.api_changes import Detail, OpChange, OverloadChange
from ptodoc.model.api import Overload, spell
from ptodoc.model.settings.api import ApiSettings
from ptodoc.model.wording import counted
from ptodoc.report.terminal import json_line, printable

_KINDS = ("removed", "changed", "added")  # what breaks callers comes first

Quote = Callable[[str], str]
Item = tuple[int, str]  # a depth and a line


def as_text(changes: Sequence[OpChange], api: ApiSettings) -> str:
    lines = []
    for change in sorted(changes, key=lambda change: _KINDS.index(change.kind)):
        lines.append(printable(f"{change.kind} {change.op.qualified} ({change.op.place})"))
        lines += ["  " * depth + printable(line) for depth, line in _items(change, api, "`{}`".format)] + [""]
    return "\n".join([*lines, _summary(changes)])


def as_markdown(changes: Sequence[OpChange], api: ApiSettings) -> str:
    lines = ["## API changes", "", _summary(changes)]
    for kind in _KINDS:
        chosen = [change for change in changes if change.kind == kind]
        lines += ["", f"### {kind.capitalize()}", ""] if chosen else []
        for change in chosen:
            items = [(0, _code(change.op.qualified)), *_items(change, api, _code)]
            lines += [f"{'    ' * depth}- {printable(line)}" for depth, line in items]
    return "\n".join(lines)


def _code(text: str) -> str:
    """A code span, whatever backticks the text holds."""
    ticks = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{ticks} {text} {ticks}" if "`" in text else f"`{text}`"


def _summary(changes: Sequence[OpChange]) -> str:
    if not changes:
        return "No op changed."
    kinds: Counter[str] = Counter(change.kind for change in changes)
    unedited = {page.path for change in changes for page in change.pages if not page.edited}
    counts = ", ".join(f"{counted(kinds[kind], 'op')} {kind}" for kind in _KINDS if kinds[kind])
    return f"{counts}; {counted(len(unedited), 'page')} to revisit."


def _items(change: OpChange, api: ApiSettings, quote: Quote) -> Iterator[Item]:
    for overload in change.overloads:
        shown = overload.new or overload.old
        assert shown
        yield 1, f"overload {_verb(overload.old, overload.new)}: {quote(shown.brief)}"
        yield from ((2, _detail(detail, quote)) for detail in overload.details)
    for verb, targets in (("gained", change.gained), ("lost", change.lost)):
        if targets:
            yield 1, f"backend support {verb}: {', '.join(map(api.label, targets))}"
    for page in change.pages:
        yield (
            1,
            f"{'edited' if page.edited else 'revisit'}: {quote(page.path)}{'' if page.own else ' (uses it)'}",
        )
    if change.kind != "removed" and not any(page.own for page in change.pages):
        yield 1, "no page of its own"


def _verb(old: object, new: object) -> str:
    return "changed" if old and new else "added" if new else "removed"


def _detail(detail: Detail, quote: Quote) -> str:
    sides = " -> ".join(quote(side) for side in (detail.old, detail.new) if side)
    return f"{detail.part} {_verb(detail.old, detail.new)}: {sides}"


def as_json(changes: Sequence[OpChange], api: ApiSettings) -> str:
    ops = [
        {
            "op": change.op.name,
            "namespace": change.op.namespace,
            "change": change.kind,
            "overloads": list(map(_overload, change.overloads)),
            "backends": {"gained": change.gained, "lost": change.lost},
            "pages": change.pages,
        }
        for change in changes
    ]
    return json_line({"version": 1, "ops": ops})


def _overload(change: OverloadChange) -> dict[str, object]:
    return {
        "change": _verb(change.old, change.new),
        "old": change.old and _declaration(change.old),
        "new": change.new and _declaration(change.new),
        "details": [
            {"part": d.part, "change": _verb(d.old, d.new), "old": d.old or None, "new": d.new or None}
            for d in change.details
        ],
    }


def _declaration(overload: Overload) -> dict[str, object]:
    return {
        "template": list(map(str, overload.template)),
        "returns": spell(overload.returns),
        "operands": list(map(str, overload.operands)),
        "path": overload.place.path,
        "line": overload.place.line,
    }
