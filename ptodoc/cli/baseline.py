"""`ptodoc baseline`."""

import click

from ptodoc.cli.options import open_project, project_options
from ptodoc.cli.selection import selection_options
from ptodoc.lint import run
from ptodoc.lint.baseline import FILE, update
from ptodoc.model.failure import Failure
from ptodoc.model.wording import counted
from ptodoc.report.text import not_run
from ptodoc.workspace.write import Change, write

_LARGE_FILE = 500 * 1024  # the default limit of that common hook


@click.command()
@project_options
@selection_options
@click.option("--prune", is_flag=True, help="Drop the entries that are fixed, and record nothing new.")
def baseline(
    root: str | None,
    sources: dict[str, str],
    select: tuple[str, ...],
    ignore: tuple[str, ...],
    no_compile: bool,
    no_cache: bool,
    jobs: int | None,
    prune: bool,
) -> None:
    """Record today's findings, so that only new ones fail. Rules that do not run keep their entries."""
    project = open_project(root, sources, not no_cache, jobs or 0)
    with project.facts() as facts:
        report = run.to_record(facts, run.Request(select, ignore, not no_compile))
        result = update(facts, report, not no_compile, prune)
    changed = result.new != result.old
    if changed and not write(project.root, Change(FILE, result.old, result.new)):
        raise Failure(f"{FILE} changed meanwhile, and was left as it is", "Run again.")
    for line in not_run(report.skipped):
        click.echo(line)
    holds = f"{FILE} holds {counted(result.findings, 'finding')}"
    if result.old is None:
        click.echo(f"{holds}. Commit it: `ptodoc check` now reports only new ones.")
        if len(result.new) > _LARGE_FILE:
            click.echo("If a hook refuses so large a file, commit it with SKIP=check-added-large-files.")
    else:
        click.echo(f"{holds}: {result.added} added, {result.removed} dropped.")
    if result.kept:
        click.echo(f"Entries kept for rules that did not run whole: {result.kept}.")
