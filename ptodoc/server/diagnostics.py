"""Findings as an editor shows them, and what can be done about each."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from lsprotocol import types as lsp

from ptodoc.model.finding import Edit, Finding, Place
from ptodoc.model.page import Paragraph, Table
from ptodoc.readers.markdown.page import read_page
from ptodoc.server.places import Places

_SEVERITIES = {"error": lsp.DiagnosticSeverity.Error, "warning": lsp.DiagnosticSeverity.Warning}


def diagnostic(places: Places, finding: Finding) -> lsp.Diagnostic:
    related = [lsp.DiagnosticRelatedInformation(places.location(n.place), n.message) for n in finding.related]
    return lsp.Diagnostic(
        places.range(finding.place),
        "\n".join(filter(None, (finding.message, finding.help))),
        _SEVERITIES[finding.severity],
        code=finding.rule,
        source="ptodoc",
        related_information=related or None,
    )


def actions(places: Places, finding: Finding) -> Iterator[lsp.CodeAction]:
    if finding.edits:
        title = f"Fix {finding.rule}" + (" (right only if the source is)" if finding.unsafe else "")
        yield _action(places, finding, title, finding.edits, preferred=not finding.unsafe)
    if suppression := _suppression(places, finding):
        yield _action(places, finding, f"Suppress {finding.rule} here", [suppression], preferred=False)


def _action(
    places: Places, finding: Finding, title: str, edits: Iterable[Edit], preferred: bool
) -> lsp.CodeAction:
    changes: dict[str, list[lsp.TextEdit]] = defaultdict(list)
    for edit in edits:
        changes[places.addresses.uri(edit.place.path)].append(
            lsp.TextEdit(places.range(edit.place), edit.text)
        )
    return lsp.CodeAction(
        title,
        lsp.CodeActionKind.QuickFix,
        [diagnostic(places, finding)],
        is_preferred=preferred,
        edit=lsp.WorkspaceEdit(changes=dict(changes)),
    )


def _suppression(places: Places, finding: Finding) -> Edit | None:
    """Inside a table row or a paragraph, so that it covers no more than that. Above any other block."""
    path, line = finding.place.path, finding.place.line
    if path not in places.facts.files(places.facts.settings.pages) or finding.rule.startswith("text/"):
        return None
    block = next((b for b in read_page(places.facts, path).blocks if b.line <= line <= b.end_line), None)
    if block is None:
        return None
    comment = f"<!-- ptodoc: ignore {finding.rule}: TODO say why -->"
    if isinstance(block, Table):
        end = len(places.line(path, line).rstrip().removesuffix("|").rstrip())
        return Edit(Place(path, line, end + 1), f" {comment}")
    if isinstance(block, Paragraph) and block.role in ("prose", "item"):
        return Edit(Place(path, *block.body.position(len(block.body.text))), f" {comment}")
    text = places.line(path, block.line)
    margin = text[: len(text) - len(re.sub(r"^[\s>]*", "", text))]
    return Edit(Place(path, block.line), f"{margin}{comment}\n")
