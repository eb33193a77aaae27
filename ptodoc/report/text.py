"""Findings as a reviewer would write them."""

from collections.abc import Iterable
from functools import cache

from click import style

from ptodoc.model.finding import Finding, Report, Skipped
from ptodoc.model.wording import counted
from ptodoc.report.terminal import printable, width

STOPPED = "this ran before the change and cannot run now"
FIX_ADVICE = {
    "safe": "`ptodoc check --fix` mends this",
    "unsafe": "if the source is right, `ptodoc check --fix --unsafe-fixes` mends this",
}
COLOURS = {"error": "red", "warning": "yellow"}
_BEFORE, _EXCERPT = 60, 110  # characters shown before the fault, and in all
_MANY = 50  # findings that nobody will mend before their next commit


def render(report: Report, colour: bool = False) -> str:
    lines = [describe(finding, colour) + "\n" for finding in report.findings]
    return "\n".join([*lines, ending(report)])


def ending(report: Report) -> str:
    lines = [*not_run(report.skipped), summary(report)]
    if report.tallies.get("fixed_since_baseline"):
        lines.append("`ptodoc baseline --prune` drops the fixed entries, so that those faults cannot return.")
    elif len(report.findings) > _MANY and not {"in_baseline", "older_findings"} & report.tallies.keys():
        lines.append("After `ptodoc baseline`, only new findings are reported.")
    return "\n".join(lines)


def not_run(skips: Iterable[Skipped]) -> list[str]:
    """One line for each reason."""
    rules: dict[tuple[bool, str], list[str]] = {}
    for skipped in skips:
        rules.setdefault((skipped.ran_on_base, skipped.reason), []).append(skipped.rule)
    return [
        f"error[{', '.join(names)}]: {STOPPED}: {printable(reason)}"
        if ran_on_base
        else f"skipped[{', '.join(names)}]: {printable(reason)}"
        for (ran_on_base, reason), names in rules.items()
    ]


def not_judged(report: Report) -> list[str]:
    return [
        f"unchecked[{item.rule}]: {printable(f'{item.place}: {item.reason}')}" for item in report.unchecked
    ]


def remarks(finding: Finding) -> list[str]:
    """The lines under a finding's message."""
    lines = [f"note: {printable(f'{note.message} at {note.place}')}" for note in finding.related]
    if finding.help:
        lines.append(f"help: {printable(finding.help)}")
    if finding.fix:
        lines.append(f"help: {FIX_ADVICE[finding.fix]}")
    return lines


def describe(finding: Finding, colour: bool = False) -> str:
    at, hue = finding.place, COLOURS[finding.severity]
    head = paint(f"{finding.severity}[{finding.rule}]", hue, colour)
    arrow, bar, numbered = _margins(at.line, colour)
    text = f"{head}: {printable(finding.message)}\n{arrow} {printable(at.path)}:{at.line}:{at.column}"
    if finding.excerpt:
        excerpt, carets = _underlined(finding)
        pointer = f"{carets} {printable(finding.label)}".rstrip() if finding.label else carets
        text += f"\n{bar}\n{numbered} {excerpt}\n{bar} {paint(pointer, hue, colour)}"
    return "\n  ".join([text, *remarks(finding)])


def paint(text: str, hue: str, colour: bool) -> str:
    return style(text, fg=hue, bold=True) if colour else text


@cache
def _margins(line: int, colour: bool) -> tuple[str, str, str]:
    """The arrow, the bar, and the bar with the line's number."""
    margin = " " * len(str(line))
    arrow, bar, numbered = (paint(text, "blue", colour) for text in ("-->", f"{margin} |", f"{line} |"))
    return margin + arrow, bar, numbered


def _underlined(finding: Finding) -> tuple[str, str]:
    at, line = finding.place, printable(finding.excerpt)
    start = at.column - 1
    end = at.end_column - 1 if at.end_line == at.line else len(line) if at.end_line else start
    first = max(0, start - _BEFORE) if len(line) > _EXCERPT else 0
    last = first + _EXCERPT
    before = ("... " if first else "") + line[first:start]
    carets = "^" * max(1, width(line[start : min(end, last)]))
    shown = before + line[start:last] + (" ..." if len(line) > last else "")
    return shown, " " * width(before) + carets


def summary(report: Report) -> str:
    tallies = dict(report.tallies)
    checked = counted(tallies.pop("pages"), "page")
    if ops := tallies.pop("ops"):
        checked += f" and {counted(ops, 'op')}"
    found = f"{counted(report.count('error'), 'error')}, {counted(report.count('warning'), 'warning')}"
    left_out = tallies.pop("rules_left_out", 0)
    extras = [f"{name.replace('_', ' ')}: {count}" for name, count in sorted(tallies.items()) if count]
    if left_out:
        extras.append(f"rules left out by --no-compile: {left_out}")
    if safe := report.fixable("safe"):
        extras.append(f"fixable with --fix: {safe}")
    if unsafe := report.fixable("unsafe"):
        extras.append(f"fixable with --unsafe-fixes: {unsafe}")
    if report.unchecked:
        extras.append(f"unchecked: {len(report.unchecked)}")
    if report.skipped:
        extras.append(f"rules skipped: {len({skipped.rule for skipped in report.skipped})}")
    if stopped := {skipped.rule for skipped in report.skipped if skipped.ran_on_base}:
        extras.append(f"stopped by this change: {len(stopped)}")
    return f"Checked {checked}: {found}" + (f" ({', '.join(extras)})." if extras else ".")
