"""`ptodoc init`."""

import os
import tomllib
from pathlib import Path

import click

from ptodoc.cli.options import open_project, project_options
from ptodoc.config.load import detect_preset, preset_table
from ptodoc.config.survey import survey
from ptodoc.model.failure import Failure
from ptodoc.model.wording import counted
from ptodoc.readers.cpp.headers.header import op_count
from ptodoc.report import configuration
from ptodoc.report.terminal import printable
from ptodoc.store.project import Project
from ptodoc.workspace.write import Change, write

_FILE = "ptodoc.toml"
_NEXT = """\
Next:
  ptodoc check --statistics   see what is wrong today
  ptodoc baseline             record it, so that only new faults fail"""


@click.command()
@project_options
def init(root: str | None, sources: dict[str, str]) -> None:
    """Write a first ptodoc.toml from what the tree holds."""
    project = open_project(root, sources)
    pyproject = Path(project.root, "pyproject.toml")
    configured = pyproject.is_file() and "ptodoc" in _toml(pyproject).get("tool", {})
    path = pyproject if configured else Path(project.root, _FILE)
    if path.exists() or not write(project.root, Change(_FILE, None, _first_configuration(project).encode())):
        raise Failure(f"{path} configures this project already", "Edit it, or remove it and run again.")
    project = open_project(project.root, sources)
    with project.facts() as facts:
        pages = len(facts.files(project.settings.pages))
        ops = op_count(facts) if project.settings.api.headers else 0
    click.echo(f"Wrote {printable(str(path))}: {counted(pages, 'page')} and {counted(ops, 'op')}.")
    if not project.settings.api.headers:
        click.echo("It names no header, so no page is compared with a C++ API. Set `api.headers` for that.")
    elif not ops:
        click.echo("An op is a free function. The classes and their members are checked all the same.")
    click.echo(_NEXT)


def _first_configuration(project: Project) -> str:
    siblings = project.settings.sources.items()
    sources = {name: Path(os.path.relpath(folder, project.root)).as_posix() for name, folder in siblings}
    if preset := detect_preset(project.root):
        return configuration.for_preset(preset, sources)
    found = survey(project)
    is_pto = found.library.macro == preset_table("pto")["api"]["macro"]
    return configuration.for_survey(found, "pto" if is_pto else "library", sources)


def _toml(path: Path) -> dict[str, dict[str, object]]:
    return tomllib.loads(path.read_text(encoding="utf-8-sig"))
