"""`ptodoc explain`."""

import click

from ptodoc.cli.options import open_project, project_options
from ptodoc.cli.selection import complete_rule
from ptodoc.config.catalogue import expand, read_entries, severities
from ptodoc.config.load import is_configured
from ptodoc.model.failure import Failure
from ptodoc.model.rule import DocumentedRule
from ptodoc.report import catalogue


@click.command()
@click.argument("rule", required=False, shell_complete=complete_rule)
@project_options
@click.option("--lang", "language", type=click.Choice(["en", "zh"]), default="en", show_default=True)
def explain(rule: str | None, root: str | None, sources: dict[str, str], language: str) -> None:
    """List the rules or a group of them, or say what one RULE reports, why, and how to mend it."""
    entries = read_entries()
    levels = _levels(entries, root, sources)
    name = (rule or "").strip().lower()
    if name in entries:
        click.echo(catalogue.describe(name, entries[name], levels.get(name, "off"), language))
    else:
        listed = sorted(expand([name], entries, "explain") if name else entries)
        click.echo(catalogue.overview({name: entries[name] for name in listed}, levels, language))


def _levels(entries: dict[str, DocumentedRule], root: str | None, sources: dict[str, str]) -> dict[str, str]:
    """The project's severities, or else the defaults: a broken configuration is a reason to come here."""
    try:
        project = open_project(root, sources)
        if is_configured(project.root):
            return severities(entries, project.settings)
    except Failure:
        click.echo("note: the configuration cannot be used, so these are the default severities", err=True)
    return {name: entry.severity for name, entry in entries.items()}
