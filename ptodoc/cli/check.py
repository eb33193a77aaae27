"""`ptodoc check`."""

import importlib
import os
import sys

import click
from msgspec.structs import replace

from ptodoc.cli.options import open_project, project_options, wants_colour
from ptodoc.cli.selection import selection_options
from ptodoc.lint import run
from ptodoc.model.failure import Failure
from ptodoc.model.finding import Report
from ptodoc.report import json, statistics, text
from ptodoc.report.terminal import printable

_FORMATS = ("text", "json", "sarif", "github", "gitlab")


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
    no_baseline: bool,
    count: bool,
    no_compile: bool,
    no_cache: bool,
    jobs: int | None,
) -> None:
    """Check the docs against the source. PATHS limit what is reported, never what is known."""
    if diff and form != "text":
        raise click.UsageError("--diff prints a patch, so it takes no --format.")
    project = open_project(root, sources, not no_cache, jobs or 0)
    within = tuple(_in_root(project.root, path) for path in paths)
    request = run.Request(select, ignore, not no_compile, within, not no_baseline, since)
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
    click.echo(_render(report, form, count, unchecked, project.root), color=True)
    sys.exit(1 if report.fails(strict) else 0)


def _warn(message: str) -> None:
    click.echo(f"warning: {printable(message)}", err=True)


def _render(report: Report, form: str, count: bool, unchecked: bool, root: str) -> str:
    if form == "json":
        return json.render(report, count, unchecked)
    listed = text.not_judged(report) if unchecked else []
    if form == "text" and not count:
        return "\n".join([*listed, text.render(report, wants_colour())])
    for_people = "\n".join([*listed, *(statistics.table(report) if count else ()), text.ending(report)])
    if form == "text":
        return for_people
    from ptodoc.report.repository import from_top

    click.echo(for_people, err=True)  # the job's log says why it failed, wherever the report goes
    rendered: str = importlib.import_module(f"ptodoc.report.{form}").render(from_top(report, root))
    return rendered


def _in_root(root: str, path: str) -> str:
    """A path is taken from the current folder or, failing that, from the root."""
    for candidate in (os.path.realpath(path), os.path.realpath(os.path.join(root, path))):
        if os.path.exists(candidate) and os.path.commonpath([root, candidate]) == root:
            return os.path.relpath(candidate, root).replace(os.sep, "/")
    raise Failure(
        f"{path} is not a file or folder of the project at {root}", "Check the path, or pass --root."
    )
