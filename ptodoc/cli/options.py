"""The options that several commands share."""

import os
import sys
import time
from collections.abc import Callable
from typing import Any, TypeVar

import click

from ptodoc.config.load import find_root, load_settings
from ptodoc.store.project import Project
from ptodoc.store.scheduler import Progress

F = TypeVar("F", bound=Callable[..., Any])

_FOLDER = click.Path(exists=True, file_okay=False)


def _sources(ctx: click.Context, option: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    sources = {}
    for value in values:
        name, _, folder = value.partition("=")
        if not name or not folder:
            raise click.BadParameter(f"`{value}` is not NAME=DIR")
        sources[name.lower()] = str(_FOLDER.convert(os.path.expanduser(folder), option, ctx))
    return sources


def project_options(command: F) -> F:
    """Adds the parameters `root` and `sources`."""
    root = click.option("--root", type=_FOLDER, help="The project. Default: the one around this folder.")
    source = click.option(
        "--source",
        "sources",
        multiple=True,
        metavar="NAME=DIR",
        callback=_sources,
        help="A sibling checkout, such as pto-isa or ptoas.",
    )
    return root(source(command))


def store_options(command: F) -> F:
    """Adds the parameters `no_cache` and `jobs`."""
    no_cache = click.option("--no-cache", is_flag=True, help="Neither read nor write the cache.")
    jobs = click.option(
        "--jobs",
        type=click.IntRange(1),
        metavar="N",
        help="Processes to use. Default: one per core, up to 8.",
    )
    return no_cache(jobs(command))


def open_project(root: str | None, sources: dict[str, str], use_cache: bool = True, jobs: int = 0) -> Project:
    folder = os.path.realpath(root) if root else find_root(".")
    return Project(folder, load_settings(folder, sources), use_cache, jobs, _progress())


def wants_colour() -> bool:
    return not os.environ.get("NO_COLOR") and (sys.stdout.isatty() or bool(os.environ.get("FORCE_COLOR")))


def _progress() -> Progress | None:
    if not sys.stderr.isatty():
        return None
    due = time.monotonic() + 1

    def show(done: int, total: int) -> None:
        nonlocal due
        if done == total:
            click.echo("\r\033[K", nl=False, err=True)
        elif time.monotonic() > due:
            due = time.monotonic() + 0.1
            click.echo(f"\r\033[Kworking: {done}/{total}\r", nl=False, err=True)

    return show
