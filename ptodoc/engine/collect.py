"""Runs the selected checks. Their results are facts too, so a change reruns only the checks it reaches."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any

from msgspec.structs import replace

from ptodoc.engine.catalogue import setting, severities
from ptodoc.engine.overlap import said_once
from ptodoc.engine.store import named_function
from ptodoc.engine.suppressions import UNUSED, Suppression, Suppressions, comments_of
from ptodoc.model.api import OP_COUNT
from ptodoc.model.facts import Fact, Sources
from ptodoc.model.finding import Finding, Note, Outcome, Report, Skipped, Tally
from ptodoc.model.rule import RULES, Rule

_FAR_COLUMN = 2000  # a very long line must not be copied into each of its many findings

_Outcomes: Any = tuple[Outcome | Suppression, ...]

# Keyed by "<checks>\n<path>", with no path for the checks of the whole project. The checks are bits of a hex
# number, since names would make up much of the cache. A page's suppressions come along with its outcomes.
_OUTCOMES: Fact[tuple[Outcome | Suppression, ...]] = Fact("engine.collect:run_checks", _Outcomes)


def collect(sources: Sources, selection: str) -> Report:
    """The report of the comma-separated rules."""
    settings, rules = sources.settings, sources.get(RULES)
    selected = selection.split(",")
    compiling = any(rules[name].compiles for name in selected)
    tallies = Counter({"pages": len(sources.files(settings.pages)), "ops": 0})
    if any("api.headers" in rules[name].needs for name in selected):
        tallies["ops"] = sources.get(OP_COUNT)

    found: dict[Finding, None] = {}
    skipped = set()
    comments: dict[Suppression, None] = {}
    for outcome in _outcomes(sources, selected, compiling):
        if isinstance(outcome, Tally):
            tallies[outcome.name] += outcome.count
        elif isinstance(outcome, Suppression):
            comments[outcome] = None
        elif outcome.rule in selected and isinstance(outcome, Skipped):
            skipped.add(outcome)
        elif outcome.rule in selected and isinstance(outcome, Finding):
            found[outcome] = None
    ran = tuple(name for name in selected if all(skip.rule != name for skip in skipped))

    suppressions = Suppressions(sources, comments)
    # Before findings yield to each other: a suppression is in use even if its finding would yield.
    hidden = {finding for finding in found if suppressions.hide(finding)}
    findings = [finding for finding in said_once(list(found), rules) if not (hidden and finding in hidden)]
    if UNUSED in selected:
        ran_whole = [name for name in ran if compiling or not rules[name].compiling_check]
        idle = illustrate(sources, suppressions.faults(sources, ran_whole))
        findings += [f for f in idle if isinstance(f, Finding) and not suppressions.hide(f)]
    levels = severities(rules, settings)
    graded = (replace(finding, severity=levels[finding.rule]) for finding in findings)
    return Report(in_order(graded), tuple(sorted(skipped)), dict(tallies), ran)


def _outcomes(sources: Sources, selected: list[str], compiling: bool) -> list[Outcome | Suppression]:
    settings, rules = sources.settings, sources.get(RULES)
    pages = sources.files(settings.pages)
    bits = {check: 1 << at for at, check in enumerate(_all_checks(rules))}
    checks: dict[str, int] = defaultdict(int)
    by_files: dict[tuple[str, ...], int] = defaultdict(int)
    for rule in (rules[name] for name in selected if rules[name].check):
        files = sources.files(setting(settings, rule.files)) if rule.scope == "file" else pages
        both = bits[rule.check] | (bits.get(rule.compiling_check, 0) if compiling else 0)
        by_files[("",) if rule.scope == "project" else files] |= both
    for files, chosen in by_files.items():
        for path in files:
            checks[path] |= chosen

    # A page's checks come in two lots, so that a header edit does not compare its twins again.
    users = (rule for rule in rules.values() if rule.compiles or "api.headers" in rule.needs)
    of_api = sum({bits.get(check, 0) for rule in users for check in (rule.check, rule.compiling_check)})

    def of_files(paths: Iterable[str]) -> list[Outcome | Suppression]:
        keys = []
        for path in sorted(paths):
            chosen = checks.get(path, 0)
            lots = [lot for lot in (chosen & ~of_api, chosen & of_api) if lot] or [0]
            keys += [f"{lot:x}\n{path}" for lot in lots]
        return [outcome for of_file in sources.many(_OUTCOMES, keys) for outcome in of_file]

    # The project's checks go first and alone: they spread their own reading over the cores.
    of_project = checks.pop("", 0)
    outcomes = [o for bit in bits.values() if bit & of_project for o in sources.get(_OUTCOMES, f"{bit:x}\n")]
    outcomes += of_files(checks)
    faulty = {outcome.place.path for outcome in outcomes if isinstance(outcome, Finding)}
    return outcomes + of_files(p for p in pages if p not in checks and (UNUSED in selected or p in faulty))


def in_order(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    return tuple(sorted(findings, key=lambda finding: (finding.place, finding.rule, finding.message)))


def run_checks(sources: Sources, key: str) -> tuple[Outcome | Suppression, ...]:
    checks, _, path = key.partition("\n")
    arguments = (sources, path) if path else (sources,)
    functions = _functions(_all_checks(sources.get(RULES)), int(checks, 16))
    outcomes = [outcome for function in functions for outcome in function(*arguments)]
    return (*illustrate(sources, outcomes), *comments_of(sources, path))


def _all_checks(rules: Mapping[str, Rule]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(c for rule in rules.values() for c in (rule.check, rule.compiling_check) if c))


@cache
def _functions(checks: tuple[str, ...], bits: int) -> list[Callable[..., Iterable[Outcome]]]:
    return [named_function(f"checks.{check}") for at, check in enumerate(checks) if bits >> at & 1]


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
        text = "".join(lines[path][line - 1 : line])
        excerpt = text[: 2 * _FAR_COLUMN] if outcome.place.column < _FAR_COLUMN else ""
        yield replace(outcome, excerpt=excerpt, related=related)


def _from_root(note: Note, root: str) -> Note:
    if not os.path.isabs(note.place.path):
        return note
    path = os.path.relpath(note.place.path, root).replace(os.sep, "/")
    return Note(replace(note.place, path=path), note.message)
