"""One cause gives one finding, even where two rules see it."""

from collections.abc import Iterator, Mapping, Sequence

from ptodoc.model.finding import Finding
from ptodoc.model.rule import Rule

_ENCODING = "text/encoding"


def said_once(findings: Sequence[Finding], rules: Mapping[str, Rule]) -> Iterator[Finding]:
    taken = {(finding.rule, finding.place.path, finding.place.line) for finding in findings}
    rewritten = {
        (finding.place.path, line)
        for finding in findings
        if finding.edits and rules[finding.rule].covers
        for line in _lines(finding)
    }
    # Every other byte of UTF-16 reads as NUL, so nothing else that is said about such a page holds.
    garbled = {f.place.path for f in findings if f.rule == _ENCODING and f.excerpt.count("\0") > 1}
    for finding in findings:
        rule, path = rules[finding.rule], finding.place.path
        if (
            garbled
            and finding.rule != _ENCODING
            and garbled & {path, *(note.place.path for note in finding.related)}
        ):
            continue
        yields = rule.yields_to and any(
            (other, path, line) in taken for other in rule.yields_to for line in _lines(finding)
        )
        if not yields and (rule.covers or (path, finding.place.line) not in rewritten):
            yield finding


def _lines(finding: Finding) -> range:
    return range(finding.place.line, finding.place.last_line + 1)
