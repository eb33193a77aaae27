"""The element types that pages, docstrings and registrations state for a compiler op."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from ptodoc.analysis.claims.dtype_lists import ListReader
from ptodoc.analysis.claims.dtype_tables import TableReader
from ptodoc.analysis.compiler.chain import compiler_ops
from ptodoc.model.compiler import OP_NAME
from ptodoc.model.dtype import DtypeClaim, NamedType
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Place, line_starts
from ptodoc.model.page import Paragraph, Passage, Table
from ptodoc.readers.markdown.page import read_page
from ptodoc.readers.python.modules import read_module
from ptodoc.workspace.files import read_text

_ARGUMENT = re.compile(r"\n(?=\s*\w+:\s)|\n\s*\n")
_OPENING = 30  # characters by which a text is found; a long one is split over several literals
_GAP = 100  # characters between two of its words


class StatedTypes(NamedTuple):
    name: str  # of an op, or of its wrapper
    claim: DtypeClaim
    path: str


def stated_on_page(facts: Facts, path: str) -> Iterator[StatedTypes]:
    """Table rows with a cell that only names ops, and list items that open with an op's name."""
    reader = TableReader(facts.settings)
    for block in read_page(facts, path).blocks:
        if isinstance(block, Table):
            for row in block.rows:
                names = next(filter(None, map(_only_names, row[:2])), [])
                for head, cell in zip(block.header, row, strict=True) if names else ():
                    yield from (
                        StatedTypes(n, claim, path) for claim in reader.captioned(head, cell) for n in names
                    )
        elif isinstance(block, Paragraph) and (spans := block.body.of("code")) and spans[0].start <= 3:
            names = [span.value for span in spans if OP_NAME.fullmatch(span.value)]
            if names == [spans[0].value]:
                yield from (StatedTypes(names[0], claim, path) for claim in reader.sentences(block.body, ()))


def _only_names(cell: Passage) -> list[str]:
    names = [span.value for span in cell.of("code")]
    alone = not re.search(r"\w", re.sub(r"`[^`]*`", "", cell.text))
    return names if alone and all(map(OP_NAME.fullmatch, names)) else []


def stated_in_source(facts: Facts) -> list[StatedTypes]:
    """The types that the wrappers' docstrings and the registrations' descriptions state."""
    return [*_in_docstrings(facts), *_in_registrations(facts)]


def _in_docstrings(facts: Facts) -> Iterator[StatedTypes]:
    for op in compiler_ops(facts).values():
        for wrapper in (wrapper for wrapper in op.wrappers if wrapper.ops == (op.name,)):
            doc = read_module(facts, wrapper.place.path).bindings[wrapper.function].doc
            for part in _ARGUMENT.split(doc):
                yield from _in_text(facts, op.name, wrapper.place, "", part)


def _in_registrations(facts: Facts) -> Iterator[StatedTypes]:
    for op in compiler_ops(facts).values():
        if registration := op.registration:
            yield from _in_text(facts, op.name, registration.place, "", registration.description)
            for each in registration.arguments:
                yield from _in_text(facts, op.name, registration.place, f"{each.name}: ", each.description)


def _in_text(facts: Facts, op: str, after: Place, label: str, text: str) -> Iterator[StatedTypes]:
    """The text of a string has no positions, so each list is looked for in the file, from `after` on."""
    whole = label + text
    for claim in ListReader(facts.settings).sentences(Passage.plain(whole), ()):
        source = read_text(facts, after.path).text
        file = Passage.plain(source)
        at, run = line_starts(source)[after.line - 1], []
        at = max(at, source.find(text.strip().partition("\n")[0][:_OPENING], at))
        before = whole[len(label) : claim.run[0].start]
        for word in re.findall(r"\w+", before):  # an earlier mention of the type is not this one
            at = max(at, source.find(word, at, at + _GAP) + len(word))
        for named in claim.run:
            word = whole[named.start : named.end]
            at = max(at, source.find(word, at))
            run.append(NamedType(named.dtype, at, at := at + len(word)))
        yield StatedTypes(op, replace(claim, passage=file, run=tuple(run)), after.path)
