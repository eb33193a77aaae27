"""`ptodoc diff`."""

from functools import partial

import click
from msgspec.structs import replace

from ptodoc.analysis.diff.api_changes import OpChange
from ptodoc.analysis.diff.api_diff import api_diff, surface_of
from ptodoc.analysis.diff.chain_changes import (
    ChainChange,
    assembler_summaries,
    compare,
    of_assembler_op,
    of_intrinsic,
    registry_changes,
    registry_summaries,
)
from ptodoc.cli.options import open_project, project_options
from ptodoc.config.load import load_settings
from ptodoc.model.failure import Failure
from ptodoc.report import api_changes, chain_changes
from ptodoc.report.terminal import json_line
from ptodoc.store.project import Project
from ptodoc.store.revisions import both_sides


@click.command()
@click.argument("old", metavar="REV")
@click.argument("new", metavar="[REV]", required=False)
@project_options
@click.option("--sibling", metavar="NAME", help="The revisions are those of this sibling checkout.")
@click.option(
    "--format", "form", type=click.Choice(["text", "json", "markdown"]), default="text", show_default=True
)
def diff(
    old: str, new: str | None, root: str | None, sources: dict[str, str], sibling: str | None, form: str
) -> None:
    """Changes of ops from one revision to another, or to the work tree, and the pages that each one touches.

    With --sibling: what moving that sibling's pin changes for this project's lowerings and pages.
    """
    project = open_project(root, sources)
    click.echo(
        _of_project(project, old, new, form)
        if sibling is None
        else _of_sibling(project, sibling, old, new, form)
    )


def _of_project(project: Project, old: str, new: str | None, form: str) -> str:
    api, has_registry = project.settings.api, bool(project.settings.compiler.registry)
    of_api = _api_changes(project, old, new) if api.headers or not has_registry else []
    of_registry = []
    if has_registry:
        with both_sides(project, old, new, registry_summaries) as sides:
            of_registry = list(registry_changes(*sides))
    if form == "json":
        more = {"compiler_ops": list(map(chain_changes.as_json, of_registry))} if has_registry else {}
        return json_line(api_changes.as_json(of_api) | more)
    parts = []
    if api.headers and (of_api or not of_registry):
        parts.append(api_changes.render(of_api, api, form))
    if of_registry or not parts:
        parts.append(chain_changes.render(of_registry, {}, "Compiler changes", form))
    return "\n\n".join(parts)


def _of_sibling(project: Project, name: str, old: str, new: str | None, form: str) -> str:
    sibling = _open_sibling(project, name)
    of_api: dict[str, OpChange] = {}
    of_assembler: list[ChainChange] = []
    if name == project.settings.compiler.assembler_sibling:
        summaries = partial(assembler_summaries, project.settings)
        with both_sides(sibling, old, new, summaries) as (before, after):
            of_assembler = list(compare(summaries(before), summaries(after)))
    else:
        of_api = {
            each.op.qualified: each for each in _api_changes(sibling, old, new) if isinstance(each, OpChange)
        }
    with project.facts() as facts:
        changes = [of_assembler_op(facts, change) for change in of_assembler]
        changes += [of_intrinsic(facts, change) for change in of_api.values()]
    if form == "json":
        own = {op: api_changes.op_as_json(change) for op, change in of_api.items()}
        ops = [own.get(change.op, {}) | chain_changes.as_json(change) for change in changes]
        return json_line({"version": 1, "sibling": name, "ops": ops})
    details = {
        op: partial(api_changes.what_changed, change, sibling.settings.api) for op, change in of_api.items()
    }
    return chain_changes.render(changes, details, f"Changes in {name}", form)


def _api_changes(project: Project, old: str, new: str | None) -> list[api_changes.Change]:
    if not project.settings.api.headers:
        raise Failure("this project names no API headers", "Set `api.headers`, or run `ptodoc init`.")
    with both_sides(project, old, new, surface_of) as sides:
        return api_diff(*sides)


def _open_sibling(project: Project, name: str) -> Project:
    settings = project.settings.compiler
    known = list(filter(None, (settings.assembler_sibling, settings.intrinsic_sibling)))
    if name not in known:
        remedy = f"Its siblings are {' and '.join(known)}." if known else "Set `compiler.assembler-sibling`."
        raise Failure(f"this project has no sibling `{name}`", remedy)
    if not (root := project.settings.sources.get(name)):
        raise Failure(f"there is no checkout of {name}", f"Pass --source {name}=DIR, with both revisions.")
    return replace(project, root=root, settings=load_settings(root))
