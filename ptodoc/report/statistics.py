"""How many findings each rule has."""

from collections import Counter

from msgspec import Struct

from ptodoc.model.finding import Report


class Row(Struct, frozen=True):
    rule: str
    severity: str
    count: int
    fixable: int


def by_rule(report: Report) -> list[Row]:
    """The most frequent first."""
    counts = Counter((finding.rule, finding.severity) for finding in report.findings)
    fixable = Counter(finding.rule for finding in report.findings if finding.edits)
    rows = [Row(rule, severity, count, fixable[rule]) for (rule, severity), count in counts.items()]
    return sorted(rows, key=lambda row: (-row.count, row.rule))


def table(report: Report) -> list[str]:
    rows = by_rule(report)
    digits = max((len(str(row.count)) for row in rows), default=0)
    return [
        f"{row.count:>{digits}}  {row.severity:<7}  {row.rule}"
        + (f" ({row.fixable} fixable)" if row.fixable else "")
        for row in rows
    ]
