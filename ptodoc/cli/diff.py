"""`ptodoc diff`."""

import json
from functools import partial

import click

from ptodoc.analysis.chain_changes import ChainChange
from ptodoc.cli.options import open_project, project_options
from ptodoc.lint import chain_diff
from ptodoc.lint import diff as revisions
from ptodoc.report import api_changes, chain_changes
from ptodoc.report.terminal import json_line
from ptodoc.store.project import Project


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
    of_api = revisions.diff(project, old, new) if api.headers or not has_registry else []
    of_registry = chain_diff.registry_diff(project, old, new) if has_registry else []
    if form == "json":
        more = {"compiler_ops": list(map(chain_changes.as_json, of_registry))} if has_registry else {}
        return json_line(json.loads(api_changes.as_json(of_api, api)) | more)
    parts = []
    if api.headers and (of_api or not of_registry):
        parts.append((api_changes.as_text if form == "text" else api_changes.as_markdown)(of_api, api))
    if of_registry or not parts:
        parts.append(_told(of_registry, {}, "Compiler changes", form))
    return "\n\n".join(parts)


def _of_sibling(project: Project, name: str, old: str, new: str | None, form: str) -> str:
    sibling = chain_diff.sibling_project(project, name)
    if name == project.settings.compiler.assembler_sibling:
        changes, of_api = chain_diff.assembler_diff(project, sibling, old, new), {}
    else:
        pairs = chain_diff.intrinsic_diff(project, sibling, old, new)
        changes, of_api = [change for change, _ in pairs], {change.op: detail for change, detail in pairs}
    if form == "json":
        own = {op: api_changes.op_as_json(change) for op, change in of_api.items()}
        ops = [own.get(change.op, {}) | chain_changes.as_json(change) for change in changes]
        return json_line({"version": 1, "sibling": name, "ops": ops})
    details = {
        op: partial(api_changes.what_changed, change, sibling.settings.api) for op, change in of_api.items()
    }
    return _told(changes, details, f"Changes in {name}", form)


def _told(changes: list[ChainChange], details: chain_changes.Details, title: str, form: str) -> str:
    if form == "text":
        return chain_changes.as_text(changes, details)
    return chain_changes.as_markdown(changes, details, title)
