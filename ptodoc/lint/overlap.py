"""One cause gives one finding, even where two rules see it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from ptodoc.model.finding import Finding, Place
from ptodoc.model.rule import Rule

_ENCODING = "text/encoding"


def uncovered(findings: Sequence[Finding], rules: Mapping[str, Rule]) -> Iterator[Finding]:
    """Without the findings in text that another's fix rewrites, or that could not be decoded."""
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


def said_once(findings: Sequence[Finding], rules: Mapping[str, Rule]) -> list[Finding]:
    return not_yielding(findings, findings, rules)


def not_yielding(
    findings: Sequence[Finding], others: Iterable[Finding], rules: Mapping[str, Rule]
) -> list[Finding]:
    """Without the findings whose rule yields to that of one of `others` in the same place."""
    taken: dict[tuple[str, str, int], list[Place]] = defaultdict(list)
    for other in others:
        taken[other.rule, other.place.path, other.place.line].append(other.place)

    def yields(finding: Finding) -> bool:
        at, rule = finding.place, rules[finding.rule]
        # A compiler points at any word of a statement that it rejects.
        return any(
            rules[name].compiles or not _apart(at, place)
            for name in rule.yields_to
            for line in _lines(at)
            for place in taken.get((name, at.path, line), ())
        )

    return [finding for finding in findings if not yields(finding)]


def _apart(one: Place, other: Place) -> bool:
    """Whether the two are separate spans of one line."""
    are_spans = one.line == one.end_line == other.line == other.end_line
    return are_spans and (one.end_column <= other.column or other.end_column <= one.column)


def _lines(place: Place) -> range:
    return range(place.line, place.last_line + 1)
