"""Workflow commands, which GitHub Actions shows as annotations on a pull request."""

from ptodoc.model.finding import Finding, Report, Skipped
from ptodoc.report.terminal import printable
from ptodoc.report.text import STOPPED, remarks

_MESSAGE = str.maketrans({"%": "%25", "\n": "%0A"})
_PROPERTY = _MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def render(report: Report) -> str:
    return "\n".join([*map(_annotation, report.findings), *map(_skip, report.skipped)])


def _skip(skipped: Skipped) -> str:
    if skipped.ran_on_base:
        return _command("error", {"title": skipped.rule}, [f"{STOPPED}: {skipped.reason}"])
    return _command("warning", {"title": f"{skipped.rule} was skipped"}, [skipped.reason])


def _annotation(finding: Finding) -> str:
    at = finding.place
    properties: dict[str, object] = {"title": finding.rule, "file": at.path, "line": at.line}
    if at.end_line > at.line:  # GitHub takes no columns on several lines
        properties["endLine"] = at.last_line
    else:
        properties |= {"col": at.column, "endColumn": max(at.column, at.end_column - 1)}
    # The job's log shows the message alone, so it names the place too.
    return _command(finding.severity, properties, [f"{at}: {finding.message}", *remarks(finding)])


def _command(level: str, properties: dict[str, object], lines: list[str]) -> str:
    listed = ",".join(
        f"{key}={printable(str(value)).translate(_PROPERTY)}" for key, value in properties.items()
    )
    message = "\n".join(map(printable, lines))
    return f"::{level} {listed}::{message.translate(_MESSAGE)}"
