"""Makes a report of what the selected checks found."""

from collections import Counter
from collections.abc import Iterable

from msgspec.structs import replace

from ptodoc.config.catalogue import read_rules, severities
from ptodoc.lint.checks import illustrate, outcomes_of
from ptodoc.lint.overlap import said_once
from ptodoc.lint.suppressions import UNUSED, Suppression, Suppressions
from ptodoc.model.facts import fact
from ptodoc.model.finding import Finding, Report, Skipped, Tally, Unchecked
from ptodoc.store.store import Store


@fact
def collect(sources: Store, selected: tuple[str, ...], compiling: bool) -> Report:
    """The report of the rules. With `compiling`, those that partly compile run whole."""
    settings, rules = sources.settings, read_rules(sources)
    tallies = Counter({"pages": len(sources.files(settings.pages)), "ops": 0})
    outcomes = outcomes_of(sources, selected, compiling)
    if any("api.headers" in rules[name].needs for name in selected):
        from ptodoc.readers.cpp.header import op_count

        tallies["ops"] = op_count(sources)

    found: dict[Finding, None] = {}
    skipped = set()
    unchecked = set()
    comments: dict[Suppression, None] = {}
    for outcome in outcomes:
        if isinstance(outcome, Tally):
            tallies[outcome.name] += outcome.count
        elif isinstance(outcome, Suppression):
            comments[outcome] = None
        elif outcome.rule in selected and isinstance(outcome, Skipped):
            skipped.add(outcome)
        elif outcome.rule in selected and isinstance(outcome, Unchecked):
            unchecked.add(outcome)
        elif outcome.rule in selected and isinstance(outcome, Finding):
            found[outcome] = None
    ran = tuple(name for name in selected if all(skip.rule != name for skip in skipped))

    suppressions = Suppressions(sources, comments)
    # Before findings yield to each other: a suppression is in use even if its finding would yield.
    hidden = set(filter(suppressions.hide, found))
    findings = [finding for finding in said_once(list(found), rules) if not (hidden and finding in hidden)]
    if UNUSED in selected:
        ran_whole = [name for name in ran if compiling or not rules[name].partly_compiles]
        idle = illustrate(sources, suppressions.faults(sources, ran_whole))
        findings += [f for f in idle if isinstance(f, Finding) and not suppressions.hide(f)]
    levels = severities(rules, settings)
    graded = (replace(finding, severity=levels[finding.rule]) for finding in findings)
    return Report(in_order(graded), tuple(sorted(skipped)), dict(tallies), ran, tuple(sorted(unchecked)))


def in_order(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    return tuple(sorted(findings, key=lambda finding: (finding.place, finding.rule, finding.message)))
