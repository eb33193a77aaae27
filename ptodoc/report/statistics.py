"""How many findings each rule has."""

from collections import Counter

from msgspec import Struct

from ptodoc.model.finding import Report


class RuleCount(Struct, frozen=True):
    rule: str
    severity: str
    count: int
    fixable: int
    unsafe: int  # how many of the fixable ones need --unsafe-fixes


def by_rule(report: Report) -> list[RuleCount]:
    """The most frequent first."""
    counts = Counter((finding.rule, finding.severity) for finding in report.findings)
    fixes = Counter((finding.rule, finding.fix) for finding in report.findings)
    rows = [
        RuleCount(rule, severity, count, fixes[rule, "safe"] + fixes[rule, "unsafe"], fixes[rule, "unsafe"])
        for (rule, severity), count in counts.items()
    ]
    return sorted(rows, key=lambda row: (-row.count, row.rule))


def table(report: Report) -> list[str]:
    rows = by_rule(report)
    digits = max((len(str(row.count)) for row in rows), default=0)
    return [f"{row.count:>{digits}}  {row.severity:<7}  {row.rule}{_fixes(row)}" for row in rows]


def _fixes(row: RuleCount) -> str:
    unsafe = f", {row.unsafe} of them with --unsafe-fixes" if row.unsafe else ""
    return f" ({row.fixable} fixable{unsafe})" if row.fixable else ""
