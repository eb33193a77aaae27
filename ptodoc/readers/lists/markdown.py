"""The rows and the list items of a page, as entries."""

import re
from collections.abc import Iterator

from ptodoc.model.entry import NAME, SUMMARY, EntryField, ListEntry
from ptodoc.model.facts import Sources, fact
from ptodoc.model.finding import Place
from ptodoc.model.page import Container, Heading, Page, Paragraph, Passage, Table
from ptodoc.readers.markdown.page import read_page

_LINK = r"\[[^\[\]]+\](?:\([^()]*\)|\[[^\[\]]*\])?"
_NAME = rf"[*`]*(?:{_LINK}|\w+(?:(?:::|\.)\w+)*(?:\(\))?)[*`]*"
_ONE_NAME = re.compile(_NAME)
# Several names may share an entry. A bare word that a sentence goes on from is no name.
_END = r"\s*(?:$|-+\s|[–—:：(（])|(?<=[)\]])|(?<=\)\*\*)"
_NAMES = re.compile(rf"{_NAME}(?:\s*[,/、，]\s*{_NAME})*(?={_END})")
_BEFORE_SUMMARY = re.compile(r"\s*[-–—:：]*\s*")


@fact
def markdown_entries(sources: Sources, path: str) -> tuple[ListEntry, ...]:
    page, lines = read_page(sources, path), sources.text(path).split("\n")
    tables = ((above, block) for above, block in page.outline() if isinstance(block, Table))
    rows = (row for above, table in tables for row in _rows(path, table, _titles(above), lines))
    return tuple(sorted((*rows, *_items(page, lines)), key=lambda entry: entry.place))


def _titles(headings: tuple[Heading, ...]) -> tuple[str, ...]:
    return tuple(heading.body.text for heading in headings)


def _rows(path: str, table: Table, section: tuple[str, ...], lines: list[str]) -> Iterator[ListEntry]:
    margin = table.body.columns[0] - 1
    for row in table.rows:
        number = row[0].line
        line = lines[number - 1].rstrip()
        text = line[margin:]
        cells = [(h, cell) for h, cell in zip(table.header, row, strict=True) if cell.columns[0] <= len(line)]
        yield ListEntry(
            Place(path, number, margin + 1, number, len(line) + 1),
            text,
            tuple(_cell(head.text, cell, text, cell.columns[0] - 1 - margin) for head, cell in cells),
            table.line,
            section,
            f"\n{line[:margin]}",
            Place(path, number, len(lines[number - 1]) + 1),
            _whole_lines(path, number, number, lines),
        )


def _cell(head: str, cell: Passage, row: str, at: int) -> EntryField:
    """A cell as a field, with its padding."""
    start, end = len(row[:at].rstrip()), len(row) - len(row[at + len(cell.text) :].lstrip())
    before, after = " " * row[start:end].startswith(" "), " " * row[start:end].endswith(" ")
    return EntryField(
        head, start, end, cell.text.replace("\\|", "|"), "cell", _names(cell)[0], before, after, " "
    )


def _names(passage: Passage) -> tuple[tuple[tuple[str, str], ...], int]:
    """The names that a text starts with, and where they end."""
    if not (head := _NAMES.match(passage.text)):
        return (), 0
    names = []
    for found in _ONE_NAME.finditer(head[0]):
        links = (span.value for span in passage.of("link") if found.start() <= span.start < found.end())
        names.append((re.sub(r"\].*|[\[*`\\]", "", found[0]).strip(), next(links, "")))
    return tuple(names), head.end()


def _items(page: Page, lines: list[str]) -> Iterator[ListEntry]:
    last_lines = {container: block.end_line for block in page.blocks for container in block.containers}
    labels: dict[Container, str] = {}
    runs: dict[tuple[Container, ...], int] = {}  # by what holds the list
    for headings, block in page.outline():
        if not isinstance(block, Paragraph) or block.role != "item":
            runs.pop(block.containers, None)
            continue
        outer, item, body = block.containers[:-1], block.containers[-1], block.body
        labels[item] = body.text
        run, last = runs.setdefault(outer, block.line), last_lines[item]
        names, end = _names(body)
        if not names:
            continue
        before = _BEFORE_SUMMARY.match(body.text, end)
        start = before.end() if before else end
        fields = (
            EntryField(NAME, 0, end, body.text[:end], "text", names),
            EntryField(SUMMARY, end, len(body.text), body.text[start:], "text", before=body.text[end:start]),
        )
        marker, is_first = lines[block.line - 1][: body.columns[0] - 1], run == block.line
        gap, neighbour = (
            [*lines[last : last + 2], "", ""][:2] if is_first else (lines[block.line - 2], marker)
        )
        is_loose = not gap.strip() and neighbour.startswith(marker)
        gone = (block.line, last + is_loose) if is_first else (block.line - is_loose, last)
        yield ListEntry(
            body.place(page.path),
            body.text,
            fields,
            run,
            (*_titles(headings), *(labels[each] for each in outer if each in labels)),
            "\n" * (1 + is_loose) + marker,
            Place(page.path, last, len(lines[last - 1]) + 1),
            _whole_lines(page.path, *gone, lines) if last == block.end_line else None,
        )


def _whole_lines(path: str, first: int, last: int, lines: list[str]) -> Place:
    """The place of some lines, with the line break after them, or at the end of the file without."""
    if last < len(lines):
        return Place(path, first, 1, last + 1, 1)
    return Place(path, first, 1, last, len(lines[last - 1]) + 1)
