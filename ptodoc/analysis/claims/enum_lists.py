"""Tables and lists that enumerate names, and what the words around them say of it."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct

from ptodoc.analysis.claims.lead_ins import lead_ins
from ptodoc.model.finding import Place
from ptodoc.model.page import Block, Page, Paragraph, Passage, Table
from ptodoc.model.settings.api import ApiSettings
from ptodoc.model.settings.section import says

_ENTRY = re.compile(r"[*_\s]*`((?:\w+::)*)(\w+)(?: ?= ?(-?\w+))?`(?:[*_\s]*$|[*_]*\s*[-:：(（—–=])")
_NUMBER = re.compile(r"[`*\s]*(-?(?:0[xX][\da-fA-F]+|\d+))[`*\s]*")
_FEWEST = 2


class ListedName(Struct, frozen=True):
    qualifier: str
    name: str
    place: Place
    passage: Passage
    span: tuple[int, int]  # of the name in the passage
    value: str = ""
    value_place: Place | None = None
    is_mapped: bool = False  # its row also names another scope's member, whose value it may be


class NameList(Struct, frozen=True):
    entries: tuple[ListedName, ...]
    label: str  # the column's head, and the paragraph that leads up to it
    heading: str
    section: str  # all the text under that heading


def name_lists(page: Page, api: ApiSettings) -> Iterator[NameList]:
    leads = None
    for section in page.sections:
        found = [
            each
            for block in section.blocks
            if isinstance(block, Table)
            for each in _columns(page, block, api)
        ]
        found += _items(page, section.blocks)
        cells = (cell.text for b in section.blocks for row in getattr(b, "rows", ()) for cell in row)
        text = " ".join([*(block.body.text for block in section.blocks), *cells]) if found else ""
        for first, head, entries in found:
            leads = leads or lead_ins(page)
            index = page.index_at(first.line)
            before = page.blocks[index - 1] if index else None
            lead = (*leads[index][-1:], *([before] if isinstance(before, Paragraph) else []))[:1]
            yield NameList(
                tuple(entries),
                " ".join([head, *(paragraph.body.text for paragraph in lead)]),
                section.above[-1].body.text if section.above else "",
                text,
            )


def _columns(page: Page, table: Table, api: ApiSettings) -> Iterator[tuple[Block, str, list[ListedName]]]:
    """The first column of names, which says what each row is about."""
    values = [at for at, head in enumerate(table.header) if says(api.value_headings, head.text)]
    for at, head in enumerate(table.header[:2]):
        if not all("`" in row[at].text for row in table.rows[:1]):
            continue
        entries = [_entry(page, row[at], [row[i] for i in values if i != at], row) for row in table.rows]
        if len(named := list(filter(None, entries))) >= max(_FEWEST, len(entries) - 1):
            yield table, head.text, named
            return


def _items(page: Page, blocks: Sequence[Block]) -> Iterator[tuple[Block, str, list[ListedName]]]:
    """The items of each list, and not those of the lists inside them."""
    runs: dict[object, list[Paragraph]] = {}
    breaks: dict[object, int] = {}
    for block in blocks:
        if isinstance(block, Paragraph) and block.role == "item":
            parent = block.containers[:-1]
            runs.setdefault((parent, breaks.get(parent, 0)), []).append(block)
        else:
            breaks[block.containers] = block.line
    for items in runs.values():
        entries = [_entry(page, item.body, []) for item in items]
        if len(named := list(filter(None, entries))) >= max(_FEWEST, len(entries) - 1):
            yield items[0], "", named


def _entry(
    page: Page, passage: Passage, values: Sequence[Passage], row: Sequence[Passage] = ()
) -> ListedName | None:
    if not (found := _ENTRY.match(passage.text)):
        return None
    value, value_place = "", None
    if found[3] and _NUMBER.fullmatch(found[3]):
        value, value_place = found[3], passage.place(page.path, *found.span(3))
    for cell in values:
        if number := _NUMBER.fullmatch(cell.text):
            value, value_place = number[1], cell.place(page.path, *number.span(1))
    place = passage.place(page.path, *found.span(2))
    is_mapped = any((other := _ENTRY.match(cell.text)) and other[1] not in ("", found[1]) for cell in row)
    return ListedName(
        found[1].rstrip(":"), found[2], place, passage, found.span(2), value, value_place, is_mapped
    )
