"""How much of a page was checked, and with what result."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from ptodoc.analysis.claims.examples import page_examples
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Report
from ptodoc.readers.cpp.text.snippets import read_snippets


class Checked(NamedTuple):
    code: dict[str, int]  # the declarations, calls and examples, as far as their rules ran
    findings: Counter[str]  # by rule
    unchecked: Counter[str]


def checked_on(facts: Facts, report: Report, paths: Iterable[str]) -> dict[str, Checked]:
    findings, unchecked = defaultdict[str, Counter[str]](Counter), defaultdict[str, Counter[str]](Counter)
    for finding in report.findings:
        findings[finding.place.path][finding.rule] += 1
    for item in report.unchecked:
        unchecked[item.place.path][item.rule] += 1
    return {path: Checked(_code(facts, report, path), findings[path], unchecked[path]) for path in paths}


def _code(facts: Facts, report: Report, path: str) -> dict[str, int]:
    counts = {}
    if "api/signature-mismatch" in report.rules:
        counts["declarations"] = sum(shown.is_evident for shown in read_snippets(facts, path).declarations)
    if "api/bad-call" in report.rules:
        counts["calls"] = len(read_snippets(facts, path).calls)
    if "example/compile-error" in report.rules:
        page = page_examples(facts, path)
        counts["examples"] = len(page.examples) + len(page.left_out)
    return counts
