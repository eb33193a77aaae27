"""The report for programs."""

from ptodoc.model.finding import Finding, Report, Skipped
from ptodoc.report.statistics import by_rule
from ptodoc.report.terminal import json_line


def render(report: Report, statistics: bool = False, unchecked: bool = False) -> str:
    document: dict[str, object] = {
        "version": 1,
        "findings": [_finding(finding) for finding in report.findings],
        "skipped": [_skipped(skipped) for skipped in report.skipped],
        "summary": {
            "errors": report.count("error"),
            "warnings": report.count("warning"),
            "unchecked": len(report.unchecked),
            "safe_fixes": report.fixable("safe"),
            "unsafe_fixes": report.fixable("unsafe"),
            **report.tallies,
        },
    }
    if statistics:
        document["statistics"] = by_rule(report)
    if unchecked:
        document["unchecked"] = [
            {"rule": item.rule, "path": item.place.path, "line": item.place.line, "reason": item.reason}
            for item in report.unchecked
        ]
    return json_line(document)


def _skipped(skipped: Skipped) -> dict[str, object]:
    entry: dict[str, object] = {"rule": skipped.rule, "reason": skipped.reason}
    return entry | {"ran_on_base": True} if skipped.ran_on_base else entry


def _finding(finding: Finding) -> dict[str, object]:
    at = finding.place
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "path": at.path,
        "line": at.line,
        "column": at.column,
        "end_line": at.last_line,
        "op": finding.op or None,
        "message": finding.message,
        "help": finding.help or None,
        "fixable": bool(finding.edits),
        "fix": finding.fix or None,
        "subjects": finding.subjects,
        "related": [
            {"path": note.place.path, "line": note.place.line, "message": note.message}
            for note in finding.related
        ],
    }
