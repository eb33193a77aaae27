"""The operands that an op's page lists, and those that it only mentions."""

import re
from collections.abc import Iterator

from msgspec import Struct

from ptodoc.analysis.op_pages import loose
from ptodoc.model.api import Op
from ptodoc.model.finding import Place
from ptodoc.model.page import Fence, Heading, Page, Paragraph, Passage, Table, prose_of
from ptodoc.model.settings.api import ApiSettings
from ptodoc.model.settings.section import says

# "`a`", "**`a`**", "`a`, `b` and `c`" at the start of an item or a cell.
_LEADING = re.compile(r"(?:[*_\s,/、，]|and |和|与)*`([^`]+)`")
_SERIES = re.compile(r"%?([A-Za-z_]+)(\d) ?(?:\.{2,3}|[…~–/-]) ?%?(?:\1)?(\d)")
_NAME = re.compile(r"%?([A-Za-z_]\w*)(?:\.\.\.|…)?")


class ListedOperand(Struct, frozen=True):
    name: str
    place: Place


def listed_operands(page: Page, op: Op, api: ApiSettings) -> Iterator[ListedOperand]:
    """The entries under an operands heading, or of an operand table that follows the op's signature."""
    after_signature = False
    for section in page.sections:
        in_section = bool(section.above) and says(api.operand_headings, section.above[-1].body.text)
        for block in section.blocks:
            if isinstance(block, (Fence, Heading)):
                after_signature = isinstance(block, Fence) and f"{op.name}(" in block.body.text
            elif isinstance(block, Table):
                bare = bool(says(api.operand_headings, block.header[0].text))
                for row in block.rows if in_section or (after_signature and bare) else ():
                    yield from _entries(page, row[0], bare)
            elif in_section and isinstance(block, Paragraph) and block.role == "item" and block.depth == 1:
                yield from _entries(page, block.body, bare=False)


def _entries(page: Page, passage: Passage, bare: bool) -> Iterator[ListedOperand]:
    at, spans = 0, []
    while found := _LEADING.match(passage.text, at):
        at = found.end()
        spans.append(found.span(1))
    for start, end in spans or ([(0, len(passage.text))] if bare else []):
        if name := _NAME.fullmatch(passage.text[start:end].strip("*")):
            yield ListedOperand(name[1], passage.place(page.path, start, end))


def mentioned_operands(page: Page, api: ApiSettings) -> set[str]:
    """An operand that the list leaves to the prose around it, or to the outputs, is still documented."""
    codes: list[str] = []
    for section in page.sections:
        heading = section.above[-1].body.text if section.above else ""
        passages = (passage for block in section.blocks for passage in prose_of(block))
        if says(api.operand_headings, heading):
            codes += (span.value for passage in passages for span in passage.of("code"))
        elif says(api.output_headings, heading):  # "`dst` holds the sum of `src`" does not document `src`
            codes += (entry.name for passage in passages for entry in _entries(page, passage, False))
    return {loose(name) for code in codes for name in _names(code)}


def _names(code: str) -> list[str]:
    """`src0...src3` covers `src1`, and the `src` of a form with one source."""
    if series := _SERIES.fullmatch(code):
        return [series[1], *(f"{series[1]}{n}" for n in range(int(series[2]), int(series[3]) + 1))]
    return [code]
