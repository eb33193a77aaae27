"""Runs the selected checks. Their results are facts too, so a change reruns only the checks it reaches."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from ptodoc.engine.catalogue import setting, severities
from ptodoc.engine.overlap import said_once
from ptodoc.engine.store import named_function
from ptodoc.model.api import OP_COUNT
from ptodoc.model.facts import Fact, Sources
from ptodoc.model.finding import Finding, Note, Outcome, Report, Skipped, Tally
from ptodoc.model.rule import RULES

_Outcomes: Any = tuple[Outcome, ...]

# Keyed by "<check>,<check>\n<path>", with no path for the checks of the whole project.
_OUTCOMES: Fact[tuple[Outcome, ...]] = Fact("engine.collect:run_checks", _Outcomes)


def collect(sources: Sources, selection: str) -> Report:
    """The report of the comma-separated rules."""
    settings, rules = sources.settings, sources.get(RULES)
    selected = selection.split(",")
    pages = sources.files(settings.pages)
    checks: dict[str, dict[str, None]] = defaultdict(dict)
    for name in selected:
        rule = rules[name]
        files = sources.files(setting(settings, rule.files)) if rule.scope == "file" else pages
        for path in (("",) if rule.scope == "project" else files) if rule.check else ():
            checks[path][rule.check] = None

    tallies = Counter({"pages": len(pages), "ops": 0})
    if any("api.headers" in rules[name].needs for name in selected):
        tallies["ops"] = sources.get(OP_COUNT)
    # The project's checks go first and alone: they spread their own reading over the cores.
    outcomes = [o for check in checks.pop("", ()) for o in sources.get(_OUTCOMES, f"{check}\n")]
    keys = [f"{','.join(names)}\n{path}" for path, names in sorted(checks.items())]
    outcomes += [outcome for of_file in sources.many(_OUTCOMES, keys) for outcome in of_file]

    levels = severities(rules, settings)
    findings: dict[Finding, None] = {}
    skipped = set()
    for outcome in outcomes:
        if isinstance(outcome, Tally):
            tallies[outcome.name] += outcome.count
        elif outcome.rule in selected and isinstance(outcome, Skipped):
            skipped.add(outcome)
        elif outcome.rule in selected and isinstance(outcome, Finding):
            findings[replace(outcome, severity=levels[outcome.rule])] = None
    ran = tuple(name for name in selected if all(skip.rule != name for skip in skipped))
    return Report(in_order(said_once(list(findings), rules)), tuple(sorted(skipped)), dict(tallies), ran)


def in_order(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    return tuple(sorted(findings, key=lambda finding: (finding.place, finding.rule, finding.message)))


def run_checks(sources: Sources, key: str) -> tuple[Outcome, ...]:
    checks, _, path = key.partition("\n")
    arguments = (sources, path) if path else (sources,)
    outcomes = [o for check in checks.split(",") for o in named_function(f"checks.{check}")(*arguments)]
    return tuple(illustrate(sources, outcomes))


def illustrate(sources: Sources, outcomes: Iterable[Outcome]) -> Iterable[Outcome]:
    """Add each finding's line, so that printing a cached report reads no file."""
    lines: dict[str, list[str]] = {}
    for outcome in outcomes:
        if not isinstance(outcome, Finding):
            yield outcome
            continue
        path, line = outcome.place.path, outcome.place.line
        if path not in lines:
            lines[path] = sources.text(path).split("\n") if sources.kind(path) == "file" else []
        related = tuple(_from_root(note, sources.root) for note in outcome.related)
        yield replace(outcome, excerpt="".join(lines[path][line - 1 : line]), related=related)


def _from_root(note: Note, root: str) -> Note:
    if not os.path.isabs(note.place.path):
        return note
    path = os.path.relpath(note.place.path, root).replace(os.sep, "/")
    return Note(replace(note.place, path=path), note.message)
