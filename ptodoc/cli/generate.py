"""`ptodoc generate`."""

import sys

import click

from ptodoc.cli.options import open_project, project_options, store_options
from ptodoc.model.finding import Note, Place
from ptodoc.model.wording import counted
from ptodoc.report import patch
from ptodoc.report.terminal import printable
from ptodoc.workspace.tree import file_digest
from ptodoc.workspace.write import write

_CHANGED = "it changed meanwhile, and was left: run again"


@click.command()
@click.argument("ops", nargs=-1, metavar="[OP]...")
@project_options
@click.option("--check", is_flag=True, help="List what is missing or out of date, and change nothing.")
@click.option("--diff", is_flag=True, help="Print the changes as a patch, and change nothing.")
@click.option("--twins", is_flag=True, help="Also scaffold each missing twin, for you to translate.")
@click.option("--adopt", is_flag=True, help="Turn the signature blocks of op pages into regions.")
@click.option("--force", is_flag=True, help="Overwrite regions that were edited by hand.")
@click.option("--no-compile", is_flag=True, help="Leave element types and examples as they are.")
@store_options
def generate(
    ops: tuple[str, ...],
    root: str | None,
    sources: dict[str, str],
    check: bool,
    diff: bool,
    twins: bool,
    adopt: bool,
    force: bool,
    no_compile: bool,
    no_cache: bool,
    jobs: int | None,
) -> None:
    """Write missing op pages and refresh generated regions, for every op or the named ones."""
    from ptodoc.generate.plan import Options, Plan  # `ptodoc --help` has no use for Jinja

    project = open_project(root, sources, not no_cache, jobs or 0)
    with project.facts() as facts:
        plan = Plan(facts, Options(force, adopt, not no_compile, ops, twins), facts.refresh)
    # Edits that were worked out for one text must not be applied to a later one.
    outdated = [
        c for c in plan.changes if c.old is not None and file_digest(c.old) != facts.tree.digest(c.path)
    ]
    plan.changes = [change for change in plan.changes if change not in outdated]
    plan.problems += [Note(Place(change.path), _CHANGED) for change in outdated]
    dry, done = check or diff, 0
    for change in plan.changes:
        if diff:
            click.echo(patch.render(change), nl=False)
        elif check:
            click.echo(f"{'missing' if change.old is None else 'out of date'}: {printable(change.path)}")
        elif write(project.root, change):
            click.echo(f"{'wrote' if change.old is None else 'updated'} {printable(change.path)}")
            done += 1
        else:
            plan.problems.append(Note(Place(change.path), _CHANGED))
    remarks = [
        *(f"not adopted: {note.place}: {note.message}" for note in plan.unadopted),
        *(f"note: {note.place}: {note.message}" for note in plan.remarks),
        *(f"skipped: {reason}" for reason in plan.skipped),
        *(f"error: {note.place}: {note.message}" for note in plan.problems),
    ]
    if plan.changes:
        summary = (
            f"{counted(len(plan.changes), 'file')} would change"
            if dry
            else f"{counted(done, 'file')} written"
        )
        remarks.append(f"{summary}.")
    for remark in remarks or ["Everything is up to date."]:
        click.echo(printable(remark), err=True)
    sys.exit(1 if plan.problems or (dry and plan.changes) else 0)
