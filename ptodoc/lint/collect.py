"""Makes a report of what the selected checks found."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from ptodoc.config.catalogue import read_rules, severities
from ptodoc.lint.checks import illustrate, outcomes_of
from ptodoc.lint.overlap import not_yielding, uncovered
from ptodoc.lint.suppressions import UNUSED, Suppression, Suppressions
from ptodoc.model.facts import fact
from ptodoc.model.finding import Finding, Outcome, Report, Skipped, Tally, Unchecked
from ptodoc.readers.secrets import Secrets
from ptodoc.store.store import Store


class Scope(Struct, frozen=True):
    """Which checks run, and on which files. None stands for all files."""

    rules: tuple[str, ...]
    compiling: bool  # rules that partly compile run whole
    files: tuple[str, ...] | None = None
    touched: tuple[str, ...] | None = None  # those of the files for which anything is compiled
    local: tuple[str, ...] = ()  # those of the rules that run only on `touched`


@fact
def collect(sources: Store, scope: Scope) -> Report:
    """The report of the rules. It still has the findings that yield to others, which may be excused."""
    pages = set(sources.files(sources.settings.pages))
    tallies = {"pages": len(pages if scope.files is None else pages.intersection(scope.files)), "ops": 0}
    report = report_of(sources, scope, _outcomes(sources, scope) if scope.rules else ())
    if any("api.headers" in read_rules(sources)[name].needs for name in scope.rules):
        from ptodoc.readers.cpp.headers.header import op_count

        tallies["ops"] = op_count(sources)
    return replace(report, tallies=tallies | report.tallies)


def _outcomes(sources: Store, scope: Scope) -> Iterator[Outcome | Suppression]:
    if scope.touched is None:
        yield from outcomes_of(sources, scope.rules, scope.compiling, scope.files)
        return
    rules, touched = read_rules(sources), set(scope.touched)
    heavy = {name for name in scope.rules if scope.compiling and rules[name].may_compile}
    everywhere = tuple(name for name in scope.rules if not rules[name].compiles and name not in scope.local)
    for outcome in outcomes_of(sources, everywhere, False, scope.files):
        of_heavy_rule = isinstance(outcome, Finding | Unchecked) and outcome.rule in heavy
        if not of_heavy_rule or (isinstance(outcome, Finding) and outcome.place.path not in touched):
            yield outcome
    on_touched = tuple(name for name in scope.rules if name in heavy or name in scope.local)
    if not (touched and on_touched):
        return
    for outcome in outcomes_of(sources, on_touched, scope.compiling, scope.touched):
        match outcome:
            case Finding() | Unchecked() if outcome.rule in everywhere and outcome.place.path not in touched:
                pass  # the first pass has judged that place
            case _:
                yield outcome


def report_of(sources: Store, scope: Scope, outcomes: Iterable[Outcome | Suppression]) -> Report:
    """Sort the outcomes out, apply the suppressions among them, and give each finding its severity."""
    rules = read_rules(sources)
    tallies: Counter[str] = Counter()
    found: dict[Finding, None] = {}
    skipped = set()
    unchecked = set()
    comments: dict[Suppression, None] = {}
    for outcome in outcomes:
        if isinstance(outcome, Tally):
            tallies[outcome.name] += outcome.count
        elif isinstance(outcome, Suppression):
            comments[outcome] = None
        elif outcome.rule not in scope.rules:
            continue  # rules may share a check
        elif isinstance(outcome, Skipped):
            skipped.add(outcome)
        elif isinstance(outcome, Unchecked):
            unchecked.add(outcome)
        else:
            found[outcome] = None
    ran = tuple(name for name in scope.rules if all(skip.rule != name for skip in skipped))

    suppressions = Suppressions(sources, comments)
    hidden = set(filter(suppressions.hide, found))
    findings = not_yielding([f for f in uncovered(list(found), rules) if f not in hidden], hidden, rules)
    # A claim that is suppressed needs no verdict, and its suppression may well be in use.
    undecided = [item for item in unchecked if not suppressions.hide(Finding(item.rule, item.place, ""))]
    if UNUSED in scope.rules:
        findings += _idle(sources, scope, suppressions, ran)
    levels = severities(rules, sources.settings)
    graded = (replace(finding, severity=levels[finding.rule]) for finding in findings)
    report = Report(in_order(graded), tuple(sorted(skipped)), dict(tallies), ran, tuple(sorted(undecided)))
    return Secrets(sources).hidden_in(report)


def _idle(sources: Store, scope: Scope, suppressions: Suppressions, ran: Sequence[str]) -> list[Finding]:
    """The suppressions that hid nothing, although their rules ran whole where they apply."""
    rules = read_rules(sources)
    light = [name for name in ran if not rules[name].may_compile]
    idle = list(suppressions.faults(sources, [name for name in light if name not in scope.local]))
    whole = suppressions.faults(sources, ran if scope.compiling else light)
    idle += (f for f in whole if scope.touched is None or f.place.path in scope.touched)
    wanted = (f for f in dict.fromkeys(idle) if scope.files is None or f.place.path in scope.files)
    return [f for f in illustrate(sources, wanted) if isinstance(f, Finding) and not suppressions.hide(f)]


def in_order(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    return tuple(sorted(findings, key=lambda finding: (finding.place, finding.rule, finding.message)))
