"""A long report for a terminal: each cause once, the gravest first, and then what to do."""

from collections.abc import Iterator, Sequence
from itertools import islice

from msgspec.structs import replace

from ptodoc.model.finding import Finding, Report
from ptodoc.model.wording import counted
from ptodoc.report import statistics, text
from ptodoc.report.causes import Cause, by_cause, by_message, fitting
from ptodoc.report.terminal import printable

SHORT = 20  # findings that are simply listed
_LINES = 280  # for the whole report
_WIDTH = 110
_NOTES = 3  # of one finding
_FRAME = 14  # the most lines that a cause takes besides its other places


def render(report: Report, colour: bool = False) -> str:
    if len(report.findings) <= SHORT:
        return text.render(report, colour)
    causes = by_cause(report.findings)
    lines = each_cause(report, causes, colour)
    return "\n".join([*lines, text.ending(report), *_next_steps(report, causes[0][0].rule)])


def each_cause(report: Report, causes: Sequence[Cause], colour: bool = False) -> list[str]:
    """As many causes as fit, and a count of the rest."""
    room = _LINES - len(statistics.by_rule(report)) - text.ending(report).count("\n")
    # The fewer the causes, the more lines each may spend on its places.
    share = max(4, room // len(causes) - _FRAME)
    shown, rest = fitting(causes, lambda cause: _describe(cause, share, False).count("\n") + 2, room)
    lines = [_describe(cause, share, colour) + "\n" for cause in shown]
    if rest:
        left = replace(report, findings=tuple(finding for cause in rest for finding in cause))
        lines.append(
            f"Not shown: {counted(len(left.findings), 'finding')} with {counted(len(rest), 'cause')}."
        )
        lines += [*(f"  {row}" for row in statistics.table(left)), ""]
    return lines


def _describe(cause: Cause, share: int, colour: bool) -> str:
    """The first finding in full, and the places of the others in at most `share` lines."""
    first, others = cause[0], list(islice(_other_places(cause), share))
    if others and not others[-1][1]:
        others.pop()  # a message without its places
    lines = [f"cause: {printable(first.cause)}"] if first.cause and len(cause) > 1 else []
    lines += [line for line, _ in others]
    if unlisted := len(cause) - 1 - sum(count for _, count in others):
        lines.append(f"and {counted(unlisted, 'more place')}")
    return "\n  ".join([text.describe(replace(first, related=first.related[:_NOTES]), colour), *lines])


def _other_places(cause: Cause) -> Iterator[tuple[str, int]]:
    """Lines, each with the number of places that it names."""
    same, *others = by_message(cause)
    yield from _wrapped("also at", same[1:])
    for findings in others:
        first = findings[0]
        yield f"{first.severity}[{first.rule}]: {printable(first.message)}", 0
        yield from _wrapped("  at", findings)


def _wrapped(opening: str, findings: Sequence[Finding]) -> Iterator[tuple[str, int]]:
    places: list[str] = []
    for place in (printable(str(finding.place)) for finding in findings):
        if places and len(", ".join([*places, place])) > _WIDTH - len(opening):
            yield f"{opening} {', '.join(places)}", len(places)
            places = []
        places.append(place)
    if places:
        yield f"{opening} {', '.join(places)}", len(places)


def _next_steps(report: Report, gravest: str) -> Iterator[str]:
    yield "Next:"
    if safe := report.fixable("safe"):
        yield f"  `--fix` mends {counted(safe, 'finding')}. `--diff` shows the fixes first."
    if unsafe := report.fixable("unsafe"):
        yield f"  `--fix --unsafe-fixes` mends {unsafe} more, if the source is right."
    yield f"  `--select {gravest}` shows one rule, and `ptodoc explain {gravest}` says what to do."
    yield "  `--format concise` lists every finding, and `--format full` shows each with its line."
    if report.unchecked:
        yield "  `--unchecked` lists what could not be judged."
