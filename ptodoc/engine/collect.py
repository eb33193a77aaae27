"""Runs the selected checks. Their results are facts too, so a change reruns only the checks it reaches."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext, suppress
from functools import cache
from itertools import chain
from typing import Any

from msgspec.structs import replace

from ptodoc.engine.catalogue import setting, severities
from ptodoc.engine.overlap import said_once
from ptodoc.engine.store import Store, named_function
from ptodoc.engine.suppressions import UNUSED, Suppression, Suppressions, comments_of
from ptodoc.model.api import OP_COUNT
from ptodoc.model.facts import Fact, Sources
from ptodoc.model.failure import Failure
from ptodoc.model.finding import Finding, Note, Outcome, Report, Skipped, Tally
from ptodoc.model.rule import RULES
from ptodoc.model.twins import english_path

_WORTH_A_WORKER = 100  # files
_FAR_COLUMN = 2000  # a very long line must not be copied into each of its many findings

_Outcomes: Any = tuple[Outcome | Suppression, ...]

# Keyed by "<checks>\n<path>", with no path for the checks of the whole project. The checks are bits of a hex
# number, since names would make up much of the cache. A page's suppressions come along with its outcomes.
_OUTCOMES: Fact[tuple[Outcome | Suppression, ...]] = Fact("engine.collect:run_checks", _Outcomes)
# By several such keys, with NUL between them. After one edit, few facts have to be read to gather all.
_GATHERED: Fact[tuple[Outcome | Suppression, ...]] = Fact("engine.collect:gather", _Outcomes)
_SHEAF = 64
# Every check, in the order of their bits.
_CHECKS: Fact[tuple[str, ...]] = Fact("engine.collect:all_checks", tuple[str, ...])


def collect(sources: Store, selection: str) -> Report:
    """The report of the comma-separated rules."""
    settings, rules = sources.settings, sources.get(RULES)
    selected = selection.split(",")
    compiling = any(rules[name].compiles for name in selected)
    tallies = Counter({"pages": len(sources.files(settings.pages)), "ops": 0})
    outcomes = _outcomes(sources, selected, compiling)
    if any("api.headers" in rules[name].needs for name in selected):
        tallies["ops"] = sources.get(OP_COUNT)

    found: dict[Finding, None] = {}
    skipped = set()
    comments: dict[Suppression, None] = {}
    for outcome in outcomes:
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
    hidden = set(filter(suppressions.hide, found))
    findings = [finding for finding in said_once(list(found), rules) if not (hidden and finding in hidden)]
    if UNUSED in selected:
        ran_whole = [name for name in ran if compiling or not rules[name].compiling_check]
        idle = illustrate(sources, suppressions.faults(sources, ran_whole))
        findings += [f for f in idle if isinstance(f, Finding) and not suppressions.hide(f)]
    levels = severities(rules, settings)
    graded = (replace(finding, severity=levels[finding.rule]) for finding in findings)
    return Report(in_order(graded), tuple(sorted(skipped)), dict(tallies), ran)


def _outcomes(sources: Store, selected: list[str], compiling: bool) -> list[Outcome | Suppression]:
    settings, rules = sources.settings, sources.get(RULES)
    pages = sources.files(settings.pages)
    bits = {check: 1 << at for at, check in enumerate(sources.get(_CHECKS))}
    checks: dict[str, int] = defaultdict(int)
    by_files: dict[tuple[str, ...], int] = defaultdict(int)
    for rule in (rules[name] for name in selected if rules[name].check):
        files = sources.files(setting(settings, rule.files)) if rule.scope == "file" else pages
        both = bits[rule.check] | (bits.get(rule.compiling_check, 0) if compiling else 0)
        by_files[("",) if rule.scope == "project" else files] |= both
    for files, chosen in by_files.items():
        for path in files:
            checks[path] |= chosen

    # A page's checks come in two lots, so that an edit of the source does not compare its twins again.
    users = (rule for rule in rules.values() if rule.reads_source)
    of_source = sum({bits.get(check, 0) for rule in users for check in (rule.check, rule.compiling_check)})
    of_project = checks.pop("", 0)
    paths = sorted(checks)
    plain = [f"{lot:x}\n{path}" for path in paths if (lot := checks[path] & ~of_source)]
    against_source = [f"{lot:x}\n{path}" for path in paths if (lot := checks[path] & of_source)]

    with _meanwhile(sources, plain):
        for reader in filter(None, (rules[name].ahead for name in selected)):
            with suppress(Failure):  # the check meets it too, if it gets that far
                sources.require(reader)
    # The project's checks go one by one: each spreads its own reading over the cores.
    lots = [sources.get(_OUTCOMES, f"{bit:x}\n") for bit in bits.values() if bit & of_project]
    keys = [*against_source, *plain]
    sources.prepare(_OUTCOMES, keys)
    sheaves = ("\0".join(keys[at : at + _SHEAF]) for at in range(0, len(keys), _SHEAF))
    outcomes = [*chain(*lots, *(sources.get(_GATHERED, sheaf) for sheaf in sheaves))]
    faulty = {outcome.place.path for outcome in outcomes if isinstance(outcome, Finding)}
    unread = (path for path in pages if path not in checks and (UNUSED in selected or path in faulty))
    return [*chain(outcomes, *sources.many(_OUTCOMES, [f"0\n{path}" for path in unread]))]


def gather(sources: Sources, keys: str) -> tuple[Outcome | Suppression, ...]:
    return tuple(outcome for key in keys.split("\0") for outcome in sources.get(_OUTCOMES, key))


def _meanwhile(store: Store, keys: list[str]) -> AbstractContextManager[None]:
    """Reading the source leaves cores idle, and checks that need none of it fill them."""
    pending = store.pending(_OUTCOMES, keys) if store.jobs > 1 else []
    if len(pending) < _WORTH_A_WORKER:
        return nullcontext()
    from ptodoc.engine.workers import working_on

    # Twins side by side, or two processes would parse each English page.
    pending.sort(key=lambda request: english_path(store.settings.parity, request.partition("\n")[2]))
    return working_on(store, pending, niceness=5)  # they can wait, and the source's readers cannot


def in_order(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    return tuple(sorted(findings, key=lambda finding: (finding.place, finding.rule, finding.message)))


def run_checks(sources: Sources, key: str) -> tuple[Outcome | Suppression, ...]:
    checks, _, path = key.partition("\n")
    arguments = (sources, path) if path else (sources,)
    functions = _functions(sources.get(_CHECKS), int(checks, 16))
    outcomes = [outcome for function in functions for outcome in function(*arguments)]
    return (*illustrate(sources, outcomes), *comments_of(sources, path))


def all_checks(sources: Sources) -> tuple[str, ...]:
    rules = sources.get(RULES)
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
