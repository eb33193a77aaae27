"""`ptodoc rename`."""

import os
import stat
import sys
from collections.abc import Mapping, Sequence

import click

from ptodoc.cli.options import open_project, project_options, store_options
from ptodoc.model.failure import Failure
from ptodoc.model.wording import counted
from ptodoc.report import patch
from ptodoc.report.terminal import printable
from ptodoc.workspace.move import move
from ptodoc.workspace.names import on_disk
from ptodoc.workspace.write import Change, write


@click.command()
@click.argument("old")
@click.argument("new")
@project_options
@click.option("--diff", is_flag=True, help="Print the changes as a patch, and change nothing.")
@store_options
def rename(
    old: str,
    new: str,
    root: str | None,
    sources: dict[str, str],
    diff: bool,
    no_cache: bool,
    jobs: int | None,
) -> None:
    """Carry an op's new name through the docs."""
    from ptodoc.generate.renaming import RenamePlan, renaming_of  # `ptodoc --help` has no use for these
    from ptodoc.lint.renamed_baseline import renamed_baseline
    from ptodoc.readers.cpp.headers.header import ops_named

    project = open_project(root, sources, not no_cache, jobs or 0)
    if not project.settings.api.headers:
        raise Failure("there are no ops to rename", "Set `api.headers`, or run `ptodoc init`.")
    with project.facts() as facts:
        renaming = renaming_of(facts, old, new)
        old, new = renaming.old.name, renaming.new
        is_declared = bool(ops_named(facts, new))
        others = [path for path in renaming.named_files if path not in renaming.moves]
        baseline = renamed_baseline(facts, old, new, renaming.moves, others)
        plan = RenamePlan(facts, renaming, facts.refresh)
    moves = plan.moves
    changes = [*baseline, *plan.changes] if plan.changes or moves else []
    if diff:
        _print_patch(changes, moves)
    else:
        _apply(project.root, changes, moves)
    remarks = [f"left: {note.place}: {note.message}" for note in dict.fromkeys(plan.notes)]
    if count := len({*moves, *(change.path for change in changes)}):
        remarks += [] if is_declared else [f"No header declares {new} yet: ptodoc does not edit the source."]
        remarks.append(f"{counted(count, 'file')} {'would change' if diff else 'changed'}.")
    for remark in [*remarks, *([] if count else [f"Nothing is left to rename from {old} to {new}."])]:
        click.echo(printable(remark), err=True)
    sys.exit(1 if diff and count else 0)


def _print_patch(changes: Sequence[Change], moves: Mapping[str, str]) -> None:
    # After a move without changes, git would take a plain `---` line for a part of it.
    by_path = {path: Change(path, b"", b"") for path in moves} | {change.path: change for change in changes}
    for path in sorted(by_path, key=lambda path: (path in moves, path)):
        click.echo(patch.render(by_path[path], moves.get(path, "")), nl=False)


def _apply(root: str, changes: Sequence[Change], moves: Mapping[str, str]) -> None:
    for change in changes:
        if not os.stat(os.path.join(root, on_disk(change.path))).st_mode & stat.S_IWUSR:
            raise Failure(f"{change.path} is read-only", "Nothing was changed. Make it writable.")
    for change in changes:
        if not write(root, change):
            raise Failure(f"{change.path} changed meanwhile, and was left", "Run the command again.")
        if change.path not in moves:
            click.echo(f"updated {printable(change.path)}")
    for path, target in moves.items():
        move(root, path, target)
        click.echo(printable(f"moved {path} to {target}"))
