"""`check --since`: which of today's findings the base had too, and which of its rules no longer run."""

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from functools import cache

from msgspec.structs import replace

from ptodoc.config.catalogue import read_rules, setting, severities
from ptodoc.lint.changes import FileChanges
from ptodoc.lint.collect import Scope, collect
from ptodoc.lint.identity import (
    Fault,
    FaultMatcher,
    after_moves,
    faults_of,
    identical,
    in_any_file,
    partly_mended,
    same_file,
    same_subject,
)
from ptodoc.lint.paths import with_twins
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding, Place, Skipped, Unchecked
from ptodoc.model.rule import Rule
from ptodoc.workspace.generated import ignored_headers
from ptodoc.workspace.lines import LineMatcher


def new_findings(changes: FileChanges, scope: Scope, findings: Sequence[Finding]) -> list[Finding]:
    """Of the findings that `scope` gave today, those that the base does not have."""
    if not findings:
        return []
    moved = changes.moved
    known: list[Fault] = []
    near_moves: set[Fault] = set()
    for old in collect(changes.before, _needed_on_base(changes, scope, findings)).findings:
        faults = [
            replace(f, path=moved.get(f.path, f.path), subject=after_moves(f.subject, moved))
            for f in faults_of(old)
        ]
        known += faults
        near_moves.update(faults if moved.keys() & _paths_of(old) else ())
    matcher = FaultMatcher(_old_lines_first(changes, known, findings))
    spare = matcher.excuse_by_wording(
        matcher.excuse(known, identical, same_subject), same_file, partly_mended
    )
    # A subject may name a moved file by a relative path, or by its name alone.
    matcher.excuse(filter(near_moves.__contains__, spare), lambda fault: (fault.path, in_any_file(fault)))
    return matcher.new()


def _paths_of(finding: Finding) -> set[str]:
    return {finding.place.path, *(note.place.path for note in finding.related)}


def _needed_on_base(changes: FileChanges, scope: Scope, findings: Sequence[Finding]) -> Scope:
    """The checks that can have found these faults. Of those, the store reruns what the change reached."""
    base, rules = changes.before, read_rules(changes.after)
    applicable = severities(rules, base.settings)
    faulty = {finding.rule for finding in findings}
    pages = set(changes.after.files(changes.after.settings.pages))
    if any(f.place.path not in pages and _comes_from_pages(rules[f.rule]) for f in findings):
        every = tuple(name for name in scope.rules if name in applicable)
        return Scope(every, scope.compiling, None, scope.touched if scope.local else None, scope.local)
    # Whether a suppression is in use depends on every other rule.
    about_run = {finding.rule for finding in findings if rules[finding.rule].scope == "run"}
    costly = {name for name in scope.rules if rules[name].compiles or rules[name].scope == "project"}
    left_out = set() if about_run else costly - faulty
    compiling = {name for name in faulty if rules[name].may_compile} | about_run
    # A page that was judged without compiling today must be judged so on the base too.
    compiled = [
        finding
        for finding in findings
        if finding.rule in compiling and (scope.touched is None or finding.place.path in scope.touched)
    ]
    return Scope(
        tuple(name for name in scope.rules if name in applicable and name not in left_out),
        scope.compiling,
        files=_earlier_files(changes, findings),
        touched=scope.touched if scope.local else _earlier_files(changes, compiled),
        local=scope.local,
    )


def _comes_from_pages(rule: Rule) -> bool:
    """Whether any page's check may have found what a rule reports in another file."""
    return rule.scope in ("page", "run") and not rule.also_project


def _earlier_files(changes: FileChanges, findings: Sequence[Finding]) -> tuple[str, ...]:
    paths = sorted({finding.place.path for finding in findings})
    return with_twins(changes.before, filter(None, map(changes.origin, paths)))


def _old_lines_first(
    changes: FileChanges, known: Sequence[Fault], findings: Sequence[Finding]
) -> list[Finding]:
    """Orders findings so that, of two identical faults, the one on the added line is the new one."""
    before, after = Counter(known), Counter(fault for finding in findings for fault in faults_of(finding))

    @cache
    def kept_lines(path: str) -> set[int]:
        if not (origin := changes.origin(path)):
            return set()
        old, new = changes.before.text(origin), changes.after.text(path)
        blocks = LineMatcher(old.split("\n"), new.split("\n")).get_matching_blocks()
        return {block.b + offset + 1 for block in blocks for offset in range(block.size)}

    def is_added_copy(finding: Finding) -> bool:
        multiplied = any(0 < before[fault] < after[fault] for fault in faults_of(finding))
        return multiplied and finding.place.line not in kept_lines(finding.place.path)

    return sorted(findings, key=is_added_copy)


def mark_stopped(changes: FileChanges, scope: Scope, skipped: Sequence[Skipped]) -> list[Skipped]:
    """The skips, with those marked whose rule ran on the base, or ran there for more."""
    base = changes.before
    rules = read_rules(base)
    # `touched` is set if only documents changed, and those cannot stop a compiler.
    at_risk = [n for n in severities(rules, base.settings) if scope.touched is None or not rules[n].compiles]
    today = Counter(skip.rule for skip in skipped if skip.rule in at_risk)
    stopped = tuple(today)
    # As a rule the files that are checked today show the same skip, which spares a run on all.
    for files in dict.fromkeys((scope.files, None)):
        if stopped:
            earlier = Counter(s.rule for s in collect(base, Scope(stopped, scope.compiling, files)).skipped)
            stopped = tuple(name for name in stopped if earlier[name] < today[name])
    return [replace(skip, ran_on_base=skip.rule in stopped) for skip in skipped]


def lost_settings(base: Facts, now: Facts, wanted: Container[str]) -> Iterator[Skipped]:
    """The rules that applied to the base, are not turned off, and now lack a setting that they need."""
    rules = read_rules(now)
    turned_on = severities({name: replace(rule, needs=()) for name, rule in rules.items()}, now.settings)
    for name in severities(rules, base.settings):
        lacking = [key for key in rules[name].needs if not setting(now.settings, key)]
        if lacking and name in wanted and name in turned_on:
            reason = f"`{lacking[0]}` is no longer set: set it again, or turn the rule off in `[rules]`"
            yield Skipped(name, reason, ran_on_base=True)


def borrowed_headers(now: Facts) -> list[Unchecked]:
    """The generated headers, as unchecked: no revision holds one, so its change cannot be told."""
    reason = "the base was given today's copy of this generated header, so a fault it brings counts as old"
    return [Unchecked(Place(path), "api/header-error", reason) for path in ignored_headers(now)]
