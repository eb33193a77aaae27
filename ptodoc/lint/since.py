"""`check --since`: both revisions are checked whole, because an edit breaks pages that it does not touch."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cache

from msgspec.structs import replace

from ptodoc.checks.parity.stale import left_behind
from ptodoc.config.catalogue import read_rules, severities
from ptodoc.lint import baseline
from ptodoc.lint.checks import illustrate
from ptodoc.lint.collect import in_order
from ptodoc.lint.identity import (
    Identity,
    cancel,
    cancel_partly_mended,
    identical,
    identify,
    same_line,
    same_message,
)
from ptodoc.lint.suppressions import unsuppressed
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding, Report
from ptodoc.store.project import WorkTree
from ptodoc.store.store import Store
from ptodoc.workspace import git
from ptodoc.workspace.lines import LineMatcher
from ptodoc.workspace.renames import renames


def new_since(
    now: WorkTree, revision: str, check: Callable[[Facts], Report], stale: bool, recorded: bool
) -> Report:
    """With `stale`, twins that were left behind are added. With `recorded`, the baseline applies as well."""
    commit = git.merge_base(now.root, revision)
    report = check(now)
    with now.at(commit, check) as base:
        moved = renames(base, now)
        new = set(_unknown_to(base, now, moved, check(base).findings, report.findings))
        behind = _stale(base, now, moved) if stale else []
    tallies = {"older_findings": len(report.findings) - len(new)}
    if recorded:
        excused = new - set(baseline.subtract(now, report, new).findings)
        new, tallies = new - excused, tallies | {"in_baseline": len(excused)}
    return replace(report, findings=in_order([*new, *behind]), tallies=report.tallies | tallies)


def _unknown_to(
    base: Store, now: Store, moved: Mapping[str, str], old: Sequence[Finding], findings: Sequence[Finding]
) -> list[Finding]:
    known = [_after_moves(identify(finding), moved) for finding in old]
    new, spare = cancel(_old_lines_first(base, now, moved, known, findings), known, identical, same_message)
    new, spare = cancel_partly_mended(new, spare)
    # A message may name a moved file by a relative path, or by its name alone.
    targets = set(moved.values())
    near_moves = [f for f in new if targets & {f.place.path, *(note.place.path for note in f.related)}]
    excused = set(near_moves) - set(cancel(near_moves, spare, same_line)[0])
    return [finding for finding in new if finding not in excused]


def _after_moves(identity: Identity, moved: Mapping[str, str]) -> Identity:
    if not moved:
        return identity
    message = re.sub(r"[\w./+-]*\w", lambda word: moved.get(word[0], word[0]), identity.message)
    return replace(identity, path=moved.get(identity.path, identity.path), message=message)


def _old_lines_first(
    base: Store, now: Store, moved: Mapping[str, str], known: Sequence[Identity], findings: Sequence[Finding]
) -> list[Finding]:
    """So that of two identical faults, the one on the added line is the new one."""
    origins = {target: source for source, target in moved.items()}
    before, after = Counter(known), Counter(map(identify, findings))

    @cache
    def kept_lines(path: str) -> set[int]:
        old, new = base.text(origins.get(path, path)), now.text(path)
        blocks = LineMatcher(old.split("\n"), new.split("\n")).get_matching_blocks()
        return {block.b + offset + 1 for block in blocks for offset in range(block.size)}

    def is_added_copy(finding: Finding) -> bool:
        identity = identify(finding)
        return 0 < before[identity] < after[identity] and finding.place.line not in kept_lines(identity.path)

    return sorted(findings, key=is_added_copy)


def _stale(base: Store, now: Store, moved: Mapping[str, str]) -> list[Finding]:
    origins = {moved.get(path, path): path for path in base.files(base.settings.pages)}
    kept = {path: origins[path] for path in now.files(now.settings.pages) if path in origins}
    edited = [path for path in kept if now.tree.digest(path) != base.tree.digest(kept[path])]
    levels = severities(read_rules(now), now.settings)
    found = illustrate(now, unsuppressed(now, list(left_behind(base, now, kept, edited))))
    return [replace(f, severity=levels[f.rule]) for f in found if isinstance(f, Finding)]
