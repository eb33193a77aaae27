"""`ptodoc diff`."""

import click

from ptodoc.cli.options import open_project, project_options
from ptodoc.lint import diff as revisions
from ptodoc.report import api_changes

_FORMATS = {"text": api_changes.as_text, "json": api_changes.as_json, "markdown": api_changes.as_markdown}


@click.command()
@click.argument("old", metavar="REV")
@click.argument("new", metavar="[REV]", required=False)
@project_options
@click.option("--format", "form", type=click.Choice(list(_FORMATS)), default="text", show_default=True)
def diff(old: str, new: str | None, root: str | None, sources: dict[str, str], form: str) -> None:
    """API changes from one revision to another, or to the work tree, and the pages that each one touches."""
    project = open_project(root, sources)
    click.echo(_FORMATS[form](revisions.diff(project, old, new), project.settings.api))
