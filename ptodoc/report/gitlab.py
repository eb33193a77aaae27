"""GitLab's Code Quality report."""

from ptodoc.model.finding import Finding, Report
from ptodoc.report.fingerprints import fingerprints
from ptodoc.report.terminal import json_line, printable
from ptodoc.report.text import remarks

_SEVERITIES = {"error": "major", "warning": "minor"}


def render(report: Report) -> str:
    return json_line(list(map(_issue, report.findings, fingerprints(report.findings))))


def _issue(finding: Finding, fingerprint: str) -> dict[str, object]:
    at = finding.place
    return {
        "check_name": finding.rule,
        "description": "; ".join([printable(finding.message), *remarks(finding)]),
        "severity": _SEVERITIES[finding.severity],
        "fingerprint": fingerprint,
        "location": {"path": at.path, "lines": {"begin": at.line, "end": at.last_line}},
    }
