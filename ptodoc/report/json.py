"""The report for programs."""

from ptodoc.model.finding import Finding, Report
from ptodoc.report.statistics import by_rule
from ptodoc.report.terminal import json_line


def render(report: Report, statistics: bool = False) -> str:
    document = {
        "version": 1,
        "findings": [_finding(finding) for finding in report.findings],
        "skipped": [{"rule": skipped.rule, "reason": skipped.reason} for skipped in report.skipped],
        "summary": {"errors": report.count("error"), "warnings": report.count("warning"), **report.tallies},
    }
    return json_line(document | {"statistics": by_rule(report)} if statistics else document)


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
        "related": [
            {"path": note.place.path, "line": note.place.line, "message": note.message}
            for note in finding.related
        ],
    }
