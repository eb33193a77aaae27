"""`ptodoc check`."""

import os
import sys

import click
from msgspec.structs import replace

from ptodoc.cli.options import open_project, project_options, wants_colour
from ptodoc.engine import run
from ptodoc.model.failure import Failure
from ptodoc.report import json, text


def _names(ctx: click.Context, option: click.Parameter, values: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name.strip().lower() for value in values for name in value.split(",") if name.strip())


@click.command()
@click.argument("paths", nargs=-1, type=click.Path())
@project_options
@click.option("--select", multiple=True, metavar="RULES", callback=_names, help="Only these rules or groups.")
@click.option("--ignore", multiple=True, metavar="RULES", callback=_names, help="Not these rules or groups.")
@click.option("--format", "form", type=click.Choice(["text", "json"]), default="text", show_default=True)
@click.option("--fix", is_flag=True, help="Apply the fixes, then report what is left.")
@click.option("--diff", is_flag=True, help="Print the fixes as a patch, and change nothing.")
@click.option("--strict", is_flag=True, help="Fail on warnings and skipped rules too.")
@click.option("--no-compile", is_flag=True, help="Leave out the rules that instantiate templates.")
@click.option("--no-cache", is_flag=True, help="Neither read nor write the cache.")
@click.option("--jobs", type=click.IntRange(1), metavar="N", help="Processes to use. Default: one per core.")
def check(
    paths: tuple[str, ...],
    root: str | None,
    sources: dict[str, str],
    select: tuple[str, ...],
    ignore: tuple[str, ...],
    form: str,
    fix: bool,
    diff: bool,
    strict: bool,
    no_compile: bool,
    no_cache: bool,
    jobs: int | None,
) -> None:
    """Check the docs against the source. PATHS limit what is reported, never what is known."""
    project = open_project(root, sources, not no_cache, jobs or 0)
    request = run.Request(select, ignore, not no_compile, tuple(_in_root(project.root, p) for p in paths))
    fixed = 0
    if diff or fix:
        from ptodoc.engine import fix as fixing

        if diff:
            changes, _ = fixing.plan(project, request)
            click.echo(b"".join(change.diff() for change in changes), nl=False)
            sys.exit(1 if changes else 0)
        fixed = fixing.fix(project, request)
    report = run.check(project, request)
    if fix:
        report = replace(report, tallies={**report.tallies, "fixed": fixed})
    click.echo(json.render(report) if form == "json" else text.render(report, wants_colour()), color=True)
    sys.exit(1 if report.fails(strict) else 0)


def _in_root(root: str, path: str) -> str:
    """A path is taken from the current folder or, failing that, from the root."""
    for candidate in (os.path.realpath(path), os.path.realpath(os.path.join(root, path))):
        if os.path.exists(candidate) and os.path.commonpath([root, candidate]) == root:
            return os.path.relpath(candidate, root).replace(os.sep, "/")
    raise Failure(
        f"{path} is not a file or folder of the project at {root}", "Check the path, or pass --root."
    )
