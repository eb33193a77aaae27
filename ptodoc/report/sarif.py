"""SARIF 2.1.0, for code scanning and editors."""

import os
import re
from collections import Counter
from collections.abc import Callable, Container
from importlib.metadata import version
from urllib.parse import quote

from msgspec.structs import replace

from ptodoc.config.catalogue import read_entries
from ptodoc.model.finding import Finding, Place, Report, Skipped
from ptodoc.model.rule import DocumentedRule
from ptodoc.report.causes import gravity
from ptodoc.report.fingerprints import fingerprints
from ptodoc.report.terminal import json_line, printable
from ptodoc.report.text import remarks
from ptodoc.workspace.names import on_disk

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_TOP = "%SRCROOT%"
# What GitHub's code scanning keeps of an upload. It refuses more than 10 MB, which it counts compressed.
_MOST_RESULTS, _MOST_RELATED, _MOST_BYTES = 5000, 99, 9_000_000

Object = dict[str, object]


def render(report: Report, warn: Callable[[str], None] = lambda message: None) -> str:
    entries = read_entries()
    names = sorted({*report.rules, *(f.rule for f in report.findings), *(s.rule for s in report.skipped)})
    rules = [_rule(name, entries[name]) for name in names]
    results = _results(report, names)
    notifications = list(map(_notification, report.skipped))
    if len(results) < len(report.findings):
        warn(dropped := _dropped(report, results))
        notifications.append({"level": "warning", "message": _message(dropped)})
    run = {
        "tool": {"driver": {"name": "ptodoc", "version": version("ptodoc"), "rules": rules}},
        "originalUriBaseIds": {_TOP: {"description": _message("The top of the repository.")}},
        "columnKind": "unicodeCodePoints",
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "results": list(results.values()),
    }
    return json_line({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})


def _results(report: Report, names: list[str]) -> dict[int, Object]:
    """The results by the finding's index: as many as GitHub takes, choosing the gravest."""
    findings, marks = report.findings, fingerprints(report.findings)
    results, size = {}, 0
    for index in sorted(range(len(findings)), key=lambda index: gravity(findings[index]))[:_MOST_RESULTS]:
        result = _result(findings[index], names.index(findings[index].rule), marks[index])
        if (size := size + len(json_line(result).encode())) > _MOST_BYTES:
            break
        results[index] = result
    return dict(sorted(results.items()))


def _dropped(report: Report, kept: Container[int]) -> str:
    rules = Counter(finding.rule for index, finding in enumerate(report.findings) if index not in kept)
    listed = ", ".join(f"{count} of {rule}" for rule, count in rules.most_common())
    return (
        f"{rules.total()} of {len(report.findings)} findings were dropped to stay within GitHub's limits: "
        f"{listed}. `--format json` has all."
    )


def _rule(name: str, entry: DocumentedRule) -> Object:
    return {
        "id": name,
        "shortDescription": _message(entry.en.summary),
        "fullDescription": _message(entry.en.why),
        "help": _message(entry.en.remedy),
        "defaultConfiguration": {"level": entry.severity},
    }


def _notification(skipped: Skipped) -> Object:
    message = _message(f"{skipped.rule} was skipped: {skipped.reason}")
    level = "error" if skipped.ran_on_base else "warning"
    return {"level": level, "message": message, "associatedRule": {"id": skipped.rule}}


def _result(finding: Finding, rule_index: int, fingerprint: str) -> Object:
    # A place in a sibling checkout has no address in this repository: the message only names it.
    siblings = tuple(note for note in finding.related if note.place.path.startswith(("../", "/")))
    notes = dict(enumerate([note for note in finding.related if note not in siblings][:_MOST_RELATED], 1))
    # GitHub shows a related location only where the message links to it.
    links = (f"note: {_inert(note.message)} at {_link(note.place, number)}" for number, note in notes.items())
    lines = [_inert(finding.message), *links, *map(_inert, remarks(replace(finding, related=siblings)))]
    return {
        "ruleId": finding.rule,
        "ruleIndex": rule_index,
        "level": finding.severity,
        "message": {"text": "\n".join(lines)},
        "locations": [_location(finding.place)],
        "relatedLocations": [
            {"id": number, "message": _message(note.message), **_location(note.place)}
            for number, note in notes.items()
        ],
        # GitHub reads only `primaryLocationLineHash`, which its upload action adds beside this.
        "partialFingerprints": {"ptodoc/v1": fingerprint},
    }


def _location(place: Place) -> Object:
    region = {  # GitHub requires all four
        "startLine": place.line,
        "startColumn": place.column,
        "endLine": place.end_line or place.line,
        "endColumn": place.end_column or place.column,
    }
    artifact = {"uri": quote(os.fsencode(on_disk(place.path))), "uriBaseId": _TOP}
    return {"physicalLocation": {"artifactLocation": artifact, "region": region}}


def _message(text: str) -> Object:
    return {"text": _inert(text)}


def _link(place: Place, number: int) -> str:
    return f"[{_inert(str(place), in_link=True)}]({number})"


def _inert(text: str, in_link: bool = False) -> str:
    """Escapes text. Even in plain text, SARIF reads `{0}` as a placeholder and `[text](target)` as a link."""
    text = re.sub(r"[{}]", r"\g<0>\g<0>", printable(text))
    return re.sub(r"[\\\[\]]", r"\\\g<0>", text) if in_link or "](" in text else text
