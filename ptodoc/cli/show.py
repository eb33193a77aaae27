"""`ptodoc show`."""

import os
from collections.abc import Iterator
from typing import Any

import click

from ptodoc.analysis.show.checklist import checklists_of
from ptodoc.cli.options import open_project, project_options, wants_colour
from ptodoc.model.checklist import Checklist, Item
from ptodoc.model.finding import Place
from ptodoc.report.terminal import json_line, printable, width

# How many items of a link are shown without --all.
_SHOWN = dict.fromkeys(("unit tests", "system tests", "pages", "library pages", "manual"), 6) | {
    "constraints": 40
}
_ALIGNED = 60  # a longer text pushes only its own place to the right


@click.command()
@click.argument("op")
@project_options
@click.option("--format", "form", type=click.Choice(["text", "json"]), default="text", show_default=True)
@click.option("--all", "everything", is_flag=True, help="List every test, page and constraint, as JSON does.")
@click.option("--no-compile", is_flag=True, help="Leave out the element types, which take compiling.")
def show(
    op: str, root: str | None, sources: dict[str, str], form: str, everything: bool, no_compile: bool
) -> None:
    """Follow one op from header to tests, and say what is missing.

    OP is an intrinsic (TAXPY), a mnemonic (pto.taxpy), a compiler op (tile.axpy) or a DSL name (pl.axpy).
    """
    if not op.strip() or not op.isprintable():
        raise click.BadParameter("it must be the name of an op", param_hint="OP")
    project = open_project(root, sources)
    with project.facts() as facts:
        checklists = checklists_of(facts, op.strip(), not no_compile)
    if form == "json":
        click.echo(json_line({"version": 1, "ops": [_as_json(found, project.root) for found in checklists]}))
    else:
        texts = ("\n".join(_as_text(found, project.root, everything)) for found in checklists)
        click.echo("\n\n".join(texts), color=wants_colour())


def _path(place: Place, root: str) -> str:
    return os.path.relpath(place.path, root).replace(os.sep, "/") if os.path.isabs(place.path) else place.path


def _as_json(checklist: Checklist, root: str) -> dict[str, Any]:
    def item(found: Item) -> dict[str, Any]:
        at = found.place
        return {"text": found.text, "path": at and _path(at, root), "line": at and at.line}

    links = {link.name.replace(" ", "_"): link for link in checklist.links}
    return {
        "names": checklist.names,
        "links": {name: [item(found) for found in link.items] for name, link in links.items()},
        "missing": [
            {"link": name, "message": text, "like": link.example and item(link.example)}
            for name, link in links.items()
            for text in link.missing
        ],
        "unknown": [{"link": name, "reason": link.unknown} for name, link in links.items() if link.unknown],
    }


def _as_text(checklist: Checklist, root: str, everything: bool) -> Iterator[str]:
    yield click.style(printable("  ".join(checklist.names)), bold=True)
    margin = max(len(link.name) for link in checklist.links)
    for link in checklist.links:
        items = link.items if everything else link.items[: _SHOWN.get(link.name)]
        column = max((width(item.text) for item in items if width(item.text) <= _ALIGNED), default=0)
        lines = [_line(item, column, root) for item in items]
        if len(items) < len(link.items):
            lines.append(f"and {len(link.items) - len(items)} more (--all lists them)")
        lines += [
            f"{click.style('missing', fg='red', bold=True)}: {printable(text)}" for text in link.missing
        ]
        if link.example:
            advice = "edit" if link.missing else "none; to add one, edit"
            lines.append(_advice(advice, link.example, root))
        if link.unknown:
            lines.append(f"{click.style('unknown', fg='yellow', bold=True)}: {printable(link.unknown)}")
        for index, line in enumerate(lines or ["none"]):
            yield f"  {'' if index else link.name:<{margin}}  {line}"
    lacking = [link.name for link in checklist.links if link.missing]
    unknown = [link.name for link in checklist.links if link.unknown]
    verdicts = [
        f"{word}: {', '.join(names)}."
        for word, names in (("Missing", lacking), ("Unknown", unknown))
        if names
    ]
    yield " ".join(verdicts) or "Nothing is missing."


def _advice(verb: str, example: Item, root: str) -> str:
    assert example.place
    path = click.style(printable(_path(example.place, root)), fg="blue")
    return f"{verb} {path}, as for {printable(example.text)} at line {example.place.line}"


def _line(item: Item, column: int, root: str) -> str:
    if item.place is None:
        return printable(item.text)
    place = click.style(printable(f"{_path(item.place, root)}:{item.place.line}"), fg="blue")
    return f"{printable(item.text)}{' ' * (column - width(item.text))}  {place}"
