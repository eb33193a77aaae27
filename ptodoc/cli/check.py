"""`ptodoc check`."""

import os
import sys

import click
from msgspec.structs import replace

from ptodoc.cli.options import open_project, project_options, wants_colour
from ptodoc.cli.paths import locate
from ptodoc.cli.selection import selection_options
from ptodoc.lint import run
from ptodoc.model.finding import Report
from ptodoc.report import concise, grouped, json, statistics, text
from ptodoc.report.terminal import printable

_FOR_TERMINALS = {"text": grouped.render, "full": text.render, "concise": concise.render}
_FORMATS = (*_FOR_TERMINALS, "markdown", "json", "sarif", "github", "gitlab")


def _named(ctx: click.Context, option: click.Parameter, revision: str | None) -> str:
    if revision == "":  # a CI variable that is not set
        raise click.BadParameter("the revision is empty")
    return revision or ""


@click.command()
@click.argument("paths", nargs=-1, type=click.Path())
@project_options
@selection_options
@click.option("--format", "form", type=click.Choice(_FORMATS), default="text", show_default=True)
@click.option("--fix", is_flag=True, help="Apply the fixes, then report what is left.")
@click.option("--diff", is_flag=True, help="Print the fixes as a patch, and change nothing.")
@click.option("--unsafe-fixes", is_flag=True, help="Include the fixes that are right only if the source is.")
@click.option("--unchecked", is_flag=True, help="Also list what was seen and could not be judged.")
@click.option("--strict", is_flag=True, help="Fail on warnings and skipped rules too.")
@click.option(
    "--since", metavar="REV", callback=_named, help="Only what is new against the merge base with REV."
)
@click.option("--staged", is_flag=True, help="Judge what git would commit, not the work tree.")
@click.option("--no-baseline", is_flag=True, help="Report what the baseline records too.")
@click.option("--statistics", "count", is_flag=True, help="Count the findings of each rule.")
def check(
    paths: tuple[str, ...],
    root: str | None,
    sources: dict[str, str],
    select: tuple[str, ...],
    ignore: tuple[str, ...],
    form: str,
    fix: bool,
    diff: bool,
    unsafe_fixes: bool,
    unchecked: bool,
    strict: bool,
    since: str,
    staged: bool,
    no_baseline: bool,
    count: bool,
    no_compile: bool,
    no_cache: bool,
    jobs: int | None,
) -> None:
    """Check the docs against the source. PATHS limit what is reported, never what is known."""
    if diff and form != "text":
        raise click.UsageError("--diff prints a patch, so it takes no --format.")
    folder, within = locate(paths, root)
    project = open_project(folder, sources, not no_cache, jobs or 0)
    push = _push() if staged else None
    request = run.Request(select, ignore, not no_compile, within, not no_baseline, since, staged, push)
    fixed = 0
    if diff or fix:
        from ptodoc.lint import fix as fixing
        from ptodoc.report import patch

        if diff:
            changes = fixing.plan(project, request, unsafe_fixes, _warn)
            click.echo(b"".join(map(patch.render, changes)), nl=False)
            sys.exit(1 if changes else 0)
        fixed = fixing.fix(project, request, unsafe_fixes, _warn)
    report = run.check(project, request)
    if fix:
        report = replace(report, tallies={**report.tallies, "fixed": fixed})
        if staged and fixed:
            _warn("the fixes are in the work tree, and this report is about what git holds. Stage them.")
    click.echo(_render(report, form, count, unchecked, project.root), color=True)
    sys.exit(1 if report.fails(strict) else 0)


def _warn(message: str) -> None:
    click.echo(f"warning: {printable(message)}", err=True)


def _push() -> run.Push | None:
    """What pre-commit says at `pre-push`, where the index need not hold what is pushed."""
    new = os.environ.get("PRE_COMMIT_TO_REF") or os.environ.get("PRE_COMMIT_LOCAL_BRANCH")
    return run.Push(new, os.environ.get("PRE_COMMIT_FROM_REF", "")) if new else None


def _render(report: Report, form: str, count: bool, unchecked: bool, root: str) -> str:
    if form == "json":
        return json.render(report, count, unchecked)
    listed = text.not_judged(report) if unchecked else []
    if form in _FOR_TERMINALS and not count:
        return "\n".join([*listed, _FOR_TERMINALS[form](report, wants_colour())])
    for_people = "\n".join([*listed, *(statistics.table(report) if count else ()), text.ending(report)])
    if form in _FOR_TERMINALS:
        return for_people
    click.echo(for_people, err=True)  # the job's log says why it failed, wherever the report goes
    return _for_code_host(report, form, unchecked, root)


def _for_code_host(report: Report, form: str, unchecked: bool, root: str) -> str:
    from ptodoc.report import github, gitlab, markdown, repository, sarif

    report = repository.from_top(report, root)
    if form == "markdown":
        return markdown.render(report, repository.Repository(root), unchecked)
    if form == "sarif":
        return sarif.render(report, _warn)
    return github.render(report) if form == "github" else gitlab.render(report)
