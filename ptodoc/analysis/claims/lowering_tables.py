"""Tables that say what an op is lowered to."""

import re

from msgspec import Struct

from ptodoc.model.compiler import OP_NAME, Mention
from ptodoc.model.facts import Facts, fact
from ptodoc.model.page import Passage, Table
from ptodoc.model.settings import Settings
from ptodoc.model.settings.section import says
from ptodoc.readers.markdown.page import read_page


class StatedLowering(Struct, frozen=True, array_like=True):
    name: str
    mnemonics: tuple[Mention, ...]


@fact
def stated_lowerings(facts: Facts, path: str) -> tuple[StatedLowering, ...]:
    tables = (block for block in read_page(facts, path).blocks if isinstance(block, Table))
    found = []
    for subject, *cells in (row for table in tables for row in table.rows):
        spans = subject.of("code")
        alone = len(spans) == 1 and not subject.text.replace(spans[0].value, "").strip("`* ")
        if (
            alone
            and (name := OP_NAME.match(spans[0].value))
            and not name.string[name.end() :].strip()[:1].strip("(")
        ):
            mnemonics = tuple(said for cell in cells for said in _mnemonics(path, cell, facts.settings))
            found += [StatedLowering(name[0], mnemonics)] if mnemonics else []
    return tuple(found)


def _mnemonics(path: str, cell: Passage, settings: Settings) -> list[Mention]:
    """The mnemonics of a cell that opens with one, or that says "lowers to" before the first."""
    pattern = re.compile(
        rf"(?<![\w!#.]){re.escape(settings.api.ir_prefix)}\w+(?:\.\w+)*(?![\w*{{])", re.ASCII
    )
    spans = [
        (span, found)
        for span in cell.of("code")
        if (found := pattern.search(cell.text, span.start, span.end))
    ]
    if not spans:
        return []
    lead = cell.text[: spans[0][0].start].rstrip("`* ")
    if lead and not says(tuple(f"(?:{cue})$" for cue in settings.compiler.lowering_cues), lead):
        return []
    return [Mention(found[0], cell.place(path, *found.span())) for _, found in spans]
