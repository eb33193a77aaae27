"""One line a finding, as editors and `grep` read it."""

from ptodoc.model.finding import Finding, Report
from ptodoc.report import text
from ptodoc.report.terminal import printable

_FIXES = {"safe": " [fix]", "unsafe": " [unsafe fix]", "": ""}


def render(report: Report, colour: bool = False) -> str:
    return "\n".join([*(_line(finding, colour) for finding in report.findings), text.ending(report)])


def _line(finding: Finding, colour: bool) -> str:
    at, path = finding.place, printable(finding.place.path)
    if path.lstrip().startswith(":") or not path.strip():  # CI runners obey a line that starts with `::`
        path = f"./{path}"
    head = text.paint(f"{finding.severity}[{finding.rule}]", text.COLOURS[finding.severity], colour)
    return f"{path}:{at.line}:{at.column}: {head}: {printable(finding.message)}{_FIXES[finding.fix]}"
