"""One cause gives one finding, even where two rules see it."""

from collections.abc import Iterator, Mapping, Sequence

from ptodoc.model.finding import Finding
from ptodoc.model.rule import Rule


def said_once(findings: Sequence[Finding], rules: Mapping[str, Rule]) -> Iterator[Finding]:
    taken = {(finding.rule, finding.place.path, finding.place.line) for finding in findings}
    for finding in findings:
        at = finding.place
        lines = range(at.line, max(at.line, at.end_line) + 1)
        if not any(
            (rule, at.path, line) in taken for rule in rules[finding.rule].yields_to for line in lines
        ):
            yield finding
