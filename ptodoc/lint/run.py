"""One check of a project, as the command line, the hook and the MkDocs plugin all run it."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import replace

from ptodoc.config.catalogue import read_rules
from ptodoc.config.load import is_configured
from ptodoc.lint import baseline
from ptodoc.lint.collect import Scope, collect, in_order
from ptodoc.lint.identity import files_of
from ptodoc.lint.overlap import said_once
from ptodoc.lint.paths import WHOLE_PROJECT, files_to_check, narrowed
from ptodoc.lint.selection import Selection, select
from ptodoc.model.facts import Sources, fact
from ptodoc.model.failure import Failure
from ptodoc.model.finding import Finding, Note, Report, Skipped, Unchecked
from ptodoc.model.settings import Settings
from ptodoc.store.project import Project, ProjectStore
from ptodoc.store.store import Store

T = TypeVar("T")


class Push(Struct, frozen=True):
    """Commits that are about to leave this repository."""

    new: str
    old: str  # what the remote has; empty if it has none of this history


class Request(Struct, frozen=True):
    select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    compile: bool = True
    paths: tuple[str, ...] = ()  # relative to the root; they limit what is reported
    baseline: bool = True  # leave out what the baseline records
    since: str = ""  # a revision: leave out what the merge base with it had
    staged: bool = False  # judge git's index in place of the work tree
    push: Push | None = None  # judge this in place of either


def check(project: Project, request: Request) -> Report:
    with project.facts() as facts:
        return check_facts(facts, request)


def check_facts(work: ProjectStore, request: Request) -> Report:
    with _judged(work, request) as now:
        selection, scope = _plan(now, request)
        paths = () if WHOLE_PROJECT.intersection(request.paths) else request.paths
        scope = replace(scope, files=files_to_check(now, paths)) if paths else scope
        recorded = request.baseline and baseline.exists(now)
        base = _base(work.project.root, request)
        if base and request.since:
            report = _since(now, base, selection, scope, paths, recorded)
        else:
            report = reported(now, scope, paths, recorded)
            if base and selection.comparing:
                report = _with_comparison(now, base, selection.comparing, paths, report)
    skipped = tuple(sorted((*report.skipped, *selection.skipped)))
    left_out = {"rules_left_out": selection.not_compiled} if selection.not_compiled else {}
    findings = tuple(_from_root(finding, work.project.root) for finding in report.findings)
    return replace(report, findings=findings, skipped=skipped, tallies=report.tallies | left_out)


def _from_root(finding: Finding, root: str) -> Finding:
    """Facts name a sibling's files by absolute paths, since they do not know where the project lies."""

    def relative(note: Note) -> Note:
        path = os.path.relpath(os.path.join(root, note.place.path), root).replace(os.sep, "/")
        return Note(replace(note.place, path=path), note.message)

    if not any(os.path.isabs(note.place.path) for note in finding.related):
        return finding
    return replace(finding, related=tuple(map(relative, finding.related)))


def to_record(facts: ProjectStore, request: Request) -> Report:
    """The report for a baseline, also with the findings that yield to those of another rule."""
    selection, scope = _plan(facts, request)
    report = collect(facts, scope)
    return replace(report, skipped=tuple(sorted((*report.skipped, *selection.skipped))))


@contextmanager
def _judged(work: ProjectStore, request: Request) -> Iterator[ProjectStore]:
    if request.push:
        from ptodoc.workspace import git

        commit = git.commit(work.project.root, request.push.new)
        with work.at(commit, read_rules, own_settings=True) as pushed:
            yield pushed
    elif request.staged:
        with work.staged() as index:
            yield index
    else:
        yield work


def _plan(now: ProjectStore, request: Request) -> tuple[Selection, Scope]:
    has_base = bool(request.since or request.staged)
    selection = select(now, request.select, request.ignore, request.compile, has_base)
    if now.settings.pages != Settings().pages and not now.files(now.settings.pages):
        raise Failure(
            f"`pages` matches no file in {now.project.root}", "Check --root, `pages` and `exclude`."
        )
    _refuse_inner_project(now, request.paths)
    rules = read_rules(now)
    if any("api.headers" in rules[name].needs for name in selection.rules):
        _require_include_folders(now)
    return selection, Scope(selection.rules, request.compile)


def _refuse_inner_project(now: ProjectStore, paths: Sequence[str]) -> None:
    """A run from above a project would read its pages without its configuration, and pass."""
    if now.kind("ptodoc.toml") == "file" or is_configured(now.project.root):
        return
    for inner in map(os.path.dirname, now.files(("ptodoc.toml",))):
        if not paths or any(path == "." or f"{inner}/".startswith(f"{path}/") for path in paths):
            raise Failure(
                f"{now.project.root} has no configuration, and the project in {inner} has its own",
                f"Pass `--root {inner}`. To check the folder around it, run `ptodoc init` there.",
            )


def _require_include_folders(now: ProjectStore) -> None:
    """Fails on a missing include folder. The headers would seem to lack another's, and rules be skipped."""
    for written in now.settings.api.include:
        on_disk = os.path.join(now.project.root, written)
        if os.path.isdir(on_disk):
            continue
        from ptodoc.readers.built import is_ignored
        from ptodoc.readers.mkdocs.site import read_submodules

        folder = os.path.relpath(on_disk, now.project.root).replace(os.sep, "/")
        in_submodule = any(f"{folder}/".startswith(f"{module}/") for module in read_submodules(now))
        if now.kind(folder) in ("missing", "file") and not in_submodule and not is_ignored(now, folder):
            raise Failure(
                f"`api.include` names {written}, which is no folder in {now.project.root}",
                "Correct it. If a build makes the folder, add it to `.gitignore`.",
            )


def _base(root: str, request: Request) -> str:
    """The commit to compare with, or "" if there is none."""
    if not (request.since or request.staged):
        return ""
    from ptodoc.workspace import git

    if request.push:
        # For a commit, HEAD is what came before it. For a push, that is what the remote has.
        old = request.push.old if request.since in ("", "HEAD") else request.since
        return old and git.run(root, "merge-base", git.commit(root, old), git.commit(root, request.push.new))
    return git.merge_base(root, request.since) if request.since else git.find_commit(root, "HEAD")


@fact
def reported(sources: Store, scope: Scope, paths: tuple[str, ...], recorded: bool) -> Report:
    """A fact, so that a warm run reads neither the baseline nor the findings that it hides."""
    report = narrowed(sources, collect(sources, scope), paths)
    if not recorded:
        return _keeping(sources, report, report.findings)
    new, unused = baseline.subtract(sources, report.findings)
    tallies = {"in_baseline": _count(sources, report.findings) - _count(sources, new)}
    if not paths:  # the entries of other paths are unused too, and are not fixed
        tallies["fixed_since_baseline"] = len(baseline.fixed(sources, report, scope.compiling, unused))
    coarse = baseline.coarsely_excused(sources, set(report.findings).difference(new))
    return _keeping(sources, _with_unchecked(report, coarse), new, **tallies)


def _since(
    now: ProjectStore, commit: str, selection: Selection, scope: Scope, paths: Sequence[str], recorded: bool
) -> Report:
    """What is new against the commit. Pages whose findings are all `recorded` are not judged there."""
    from ptodoc.lint import reach, since
    from ptodoc.lint.changes import FileChanges, compare

    scope = reach.needed_today(now, commit, scope)
    report = narrowed(now, collect(now, scope), paths)
    unrecorded = baseline.subtract(now, report.findings)[0] if recorded else report.findings
    doubtful = files_of(unrecorded)
    candidates = [finding for finding in report.findings if files_of([finding]) & doubtful]

    def judge(base: Store) -> tuple[list[Finding], list[Skipped], Report]:
        changes = FileChanges(base, now)
        skipped = since.mark_stopped(changes, scope, report.skipped)
        skipped += since.lost_settings(base, now, selection.wanted)
        return since.new_findings(changes, scope, candidates), skipped, compare(changes, selection.comparing)

    new, skipped, compared = _at(now, commit, judge)
    tallies = {"older_findings": _count(now, candidates) - _count(now, new)}
    if tallies["older_findings"] and scope.touched is None:
        report = _with_unchecked(report, since.borrowed_headers(now))
    if recorded:
        new = list(set(new).intersection(baseline.subtract(now, report.findings, set(new))[0]))
        tallies["in_baseline"] = _count(now, report.findings) - tallies["older_findings"] - _count(now, new)
    report = replace(report, findings=tuple(new), skipped=tuple(skipped), tallies=report.tallies | tallies)
    return _joined(now, report, narrowed(now, compared, paths))


def _with_comparison(
    now: ProjectStore, commit: str, rules: tuple[str, ...], paths: Sequence[str], report: Report
) -> Report:
    """The report, with what the rules that compare two revisions find."""
    from ptodoc.lint.changes import FileChanges, compare

    try:
        compared = _at(now, commit, lambda base: compare(FileChanges(base, now), rules))
    except Failure as failure:  # this may be the commit that mends it
        compared = Report((), tuple(Skipped(name, failure.problem) for name in rules), {}, ())
    return _joined(now, report, narrowed(now, compared, paths))


def _at(now: ProjectStore, commit: str, job: Callable[[Store], T]) -> T:
    """The job's result on the commit, which is read under its own configuration if the job allows."""
    results: list[T] = []
    with now.at(commit, lambda base: results.append(job(base)), own_settings=True):
        return results[-1]


def _with_unchecked(report: Report, more: Sequence[Unchecked]) -> Report:
    return replace(report, unchecked=tuple(sorted((*report.unchecked, *more))))


def _joined(sources: Sources, report: Report, other: Report) -> Report:
    both = replace(report, skipped=report.skipped + other.skipped, rules=report.rules + other.rules)
    return _keeping(
        sources, _with_unchecked(both, other.unchecked), report.findings + other.findings, **other.tallies
    )


def _keeping(sources: Sources, report: Report, findings: Sequence[Finding], **tallies: int) -> Report:
    """Findings yield to each other last of all, so that an old fault hides no new one."""
    kept = in_order(said_once(findings, read_rules(sources)))
    return replace(report, findings=kept, tallies=report.tallies | tallies)


def _count(sources: Sources, findings: Sequence[Finding]) -> int:
    return len(said_once(findings, read_rules(sources)))
