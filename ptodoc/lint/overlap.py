"""One cause gives one finding, even where two rules see it."""

import sys
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import accumulate

from ptodoc.model.finding import Finding, Place
from ptodoc.model.rule import Rule

_ENCODING = "text/encoding"


def uncovered(findings: Sequence[Finding], rules: Mapping[str, Rule]) -> Iterator[Finding]:
    """The findings, without those in text that another's fix rewrites, or that could not be decoded."""
    rewritten = {
        (finding.place.path, line)
        for finding in findings
        if finding.edits and rules[finding.rule].covers
        for line in _lines(finding.place)
    }
    # Every other byte of UTF-16 reads as NUL, so nothing else that is said about such a page holds.
    garbled = {f.place.path for f in findings if f.rule == _ENCODING and f.excerpt.count("\0") > 1}
    for finding in findings:
        at = finding.place
        if (
            garbled
            and finding.rule != _ENCODING
            and garbled & {at.path, *(note.place.path for note in finding.related)}
        ):
            continue
        if rules[finding.rule].covers or (at.path, at.line) not in rewritten:
            yield finding


def overlapping(name: str, rules: Mapping[str, Rule]) -> list[str]:
    """The rules that this one yields to, or that yield to it."""
    return [*rules[name].yields_to, *(other for other, rule in rules.items() if name in rule.yields_to)]


def said_once(findings: Sequence[Finding], rules: Mapping[str, Rule]) -> list[Finding]:
    return not_yielding(findings, findings, rules)


def not_yielding(
    findings: Sequence[Finding], others: Iterable[Finding], rules: Mapping[str, Rule]
) -> list[Finding]:
    """The findings, without those whose rule yields to that of one of `others` in the same place."""
    taken: dict[tuple[str, str, int], list[Place]] = defaultdict(list)
    for other in others:
        taken[other.rule, other.place.path, other.place.line].append(other.place)
    spans_on = cache(lambda key: _Spans(taken[key]))

    def yields(finding: Finding) -> bool:
        at = finding.place
        keys = ((name, at.path, line) for name in rules[finding.rule].yields_to for line in _lines(at))
        # A compiler points at any word of a statement that it rejects.
        return any(key in taken and (rules[key[0]].compiles or spans_on(key).overlap(at)) for key in keys)

    return [finding for finding in findings if not yields(finding)]


class _Spans:
    """The places that start on one line, which may hold thousands."""

    def __init__(self, places: Iterable[Place]) -> None:
        spans = sorted(map(_columns, places))
        self._starts = [start for start, _ in spans]
        self._furthest = list(accumulate((end for _, end in spans), max))

    def overlap(self, place: Place) -> bool:
        start, end = _columns(place)
        before = bisect_left(self._starts, end)
        return before > 0 and self._furthest[before - 1] > start


def _columns(place: Place) -> tuple[int, int]:
    """A point, or a place of several lines, stands for the whole line."""
    return (place.column, place.end_column) if place.line == place.end_line else (0, sys.maxsize)


def _lines(place: Place) -> range:
    return range(place.line, place.last_line + 1)
