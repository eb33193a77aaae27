"""What the name under the cursor stands for, and what may be typed there."""

import re

from lsprotocol import types as lsp

from ptodoc.analysis.op_pages import ops_meant, subjects_of
from ptodoc.analysis.show.checklist import checklists_of
from ptodoc.analysis.twins.pairs import twin_of
from ptodoc.config.catalogue import read_rules
from ptodoc.generate.markup import fence
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Place
from ptodoc.model.region import PARTS
from ptodoc.readers.cpp.headers.header import all_op_names
from ptodoc.server.places import Places

_NAME = re.compile(r"[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)*", re.ASCII)  # Chinese puts no space around a name
_MARKER = re.compile(r"<!--\s*ptodoc\s*:\s*(?P<words>[^>]*)$")
_IN_HOVER = ("overloads", "backends", "dtypes", "constraints", "registry", "lowering")


def _name_at(places: Places, at: Place) -> str:
    names = _NAME.finditer(places.line(at.path, at.line))
    return next((name[0] for name in names if name.start() < at.column <= name.end() + 1), "")


def hover(places: Places, at: Place, with_dtypes: bool) -> lsp.Hover | None:
    """Describes an op under its exact name, or a dotted one: `show` takes ordinary words for names too."""
    facts, name = places.facts, _name_at(places, at)
    if "." not in name and name not in _op_names(facts):
        return None
    parts = []
    for link in (link for checklist in checklists_of(facts, name, with_dtypes) for link in checklist.links):
        lines = [*(item.text for item in link.items), *link.missing, *filter(None, [link.unknown])]
        if link.name in _IN_HOVER and lines:
            parts.append(f"**{link.name}**\n\n" + fence("\n".join(lines), "cpp" * (link.name == "overloads")))
    return lsp.Hover(lsp.MarkupContent(lsp.MarkupKind.Markdown, "\n\n".join(parts))) if parts else None


def definitions(places: Places, at: Place) -> list[lsp.Location]:
    """An op's name leads to the header. Anywhere else on a page leads to its twin, and so does its own op."""
    facts, name = places.facts, _name_at(places, at)
    ops = ops_meant(facts, name, at.path) if name in _op_names(facts) else ()
    found = [overload.place for op in ops for overload in op.overloads]
    if (twin := twin_of(facts, at.path)) and (
        not ops or (at.line == 1 and ops == subjects_of(facts, at.path))
    ):
        found.append(Place(twin))
    return list(map(places.location, found))


def completions(places: Places, at: Place) -> list[lsp.CompletionItem]:
    facts = places.facts
    if at.path not in facts.files(facts.settings.pages):
        return []
    marker = _MARKER.search(places.line(at.path, at.line)[: at.column - 1])
    word, space, _ = marker["words"].partition(" ") if marker else ("", " ", "")
    if not space:
        names, kind = [*PARTS, "end", "ignore", "ignore-page", "planned"], lsp.CompletionItemKind.Keyword
    elif word.startswith("ignore"):
        names, kind = list(read_rules(facts)), lsp.CompletionItemKind.Constant
    else:
        names, kind = list(_op_names(facts)), lsp.CompletionItemKind.Function
    return [lsp.CompletionItem(name, kind=kind) for name in names]


def _op_names(facts: Facts) -> tuple[str, ...]:
    return all_op_names(facts) if facts.settings.api.headers else ()
