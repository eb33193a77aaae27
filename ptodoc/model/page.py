"""A Markdown page, as a flat list of blocks with exact positions. Each block knows its containers."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import chain
from typing import Literal

from msgspec import Struct

from ptodoc.model.finding import Place, line_starts

CPP_LANGUAGES = frozenset({"cpp", "c++", "cxx", "cc", "hpp", "c", "h"})  # as fences name them
MARKDOWN_SUFFIXES = (".md", ".markdown")


def is_markdown(path: str) -> bool:
    return path.lower().endswith(MARKDOWN_SUFFIXES)


class Span(Struct, frozen=True, array_like=True, gc=False):
    """An inline element. `start` and `end` are offsets in its passage.

    - code: the offsets and `value` leave out the backticks.
    - link, image: `value` is the destination as written; HTML `href` and `src` count too.
    - id: an anchor set by HTML, or by a list of attributes such as `{#id}` or `{: .wide id="x" }`.
    - attributes: such a list, in a place where Python-Markdown's attr_list takes it out of the text.
    - comment, math: `value` is what stands between the markers.
    """

    kind: Literal["code", "link", "image", "id", "attributes", "comment", "math"]
    start: int
    end: int
    value: str


class Passage(Struct, frozen=True, array_like=True, gc=False):
    """Source text without its containers' markers and indentation."""

    text: str
    line: int
    columns: tuple[int, ...]  # where each line of the text starts
    spans: tuple[Span, ...] = ()

    @classmethod
    def plain(cls, text: str) -> "Passage":
        """A text that is on no page, such as a whole file or a string."""
        return cls(text, 1, (1,) * (text.count("\n") + 1))

    def position(self, offset: int) -> tuple[int, int]:
        starts = line_starts(self.text) if len(self.columns) > 1 else (0,)
        row = bisect_right(starts, offset) - 1
        return self.line + row, max(1, self.columns[row] + offset - starts[row])

    def place(self, path: str, start: int = 0, end: int | None = None) -> Place:
        return Place(path, *self.position(start), *self.position(len(self.text) if end is None else end))

    def part(self, start: int, end: int) -> "Passage":
        """A piece of it, without spans."""
        line, column = self.position(start)
        text, row = self.text[start:end], line - self.line + 1
        return Passage(text, line, (column, *self.columns[row : row + text.count("\n")]))

    def of(self, kind: str) -> list[Span]:
        return [span for span in self.spans if span.kind == kind]


ContainerKind = Literal["item", "quote", "admonition", "tab", "description"]


class Container(Struct, frozen=True, array_like=True, gc=False):
    """Something that holds blocks. The title of an admonition or a tab is the first block in it."""

    kind: ContainerKind
    line: int  # where it opens, which tells it from its neighbours
    name: str = ""  # an admonition's type, such as "warning"
    is_numbered: bool = False  # of an item


class _Block(Struct, frozen=True, array_like=True, tag=True, gc=False):
    line: int
    end_line: int  # inclusive
    body: Passage
    containers: tuple[Container, ...]  # outermost first

    @property
    def depth(self) -> int:
        """How many lists enclose it."""
        return sum(container.kind == "item" for container in self.containers)


class Heading(_Block, frozen=True):
    level: int
    tight: bool = False  # `##Title`: a heading for MkDocs, and text for GitHub


class Paragraph(_Block, frozen=True):
    """Prose. Lines of HTML, link definitions and the titles of admonitions and tabs are paragraphs too."""

    role: Literal["prose", "item", "title", "definition"]  # an item is the first paragraph of a list item


class Fence(_Block, frozen=True):
    language: str  # lower case
    info: str
    closed: bool
    marker: str = "```"

    @property
    def is_whole(self) -> bool:
        """Whether it has its own end.

        One that lost it may be closed by the next one's, and hold that opening line.
        """
        if self.marker not in self.body.text:
            return self.closed
        return self.closed and not re.search(
            rf"^{self.marker}[ \t]*[{{\w][^`\n]*$", self.body.text, re.MULTILINE
        )


class Table(_Block, frozen=True):
    """Its `body` is the header row's source, without spans."""

    header: tuple[Passage, ...]
    rows: tuple[tuple[Passage, ...], ...]  # padded or cut to the header's width
    ragged: tuple[int, ...]  # the lines of the rows that were, whose cells may stand in other columns


class Verbatim(_Block, frozen=True):
    kind: Literal["front-matter", "comment", "math", "code", "html"]


Block = Heading | Paragraph | Fence | Table | Verbatim


class HeadedBlocks(Struct, frozen=True):
    above: tuple[Heading, ...]  # outermost first, down to its own
    blocks: list[Block]  # its heading and what follows, up to the next heading of any level


class Page(Struct, frozen=True, array_like=True, dict=True):
    path: str
    blocks: tuple[Block, ...]

    @property
    def title(self) -> str:
        return next((block.body.text for block in self.blocks if isinstance(block, Heading)), "")

    @cached_property
    def sections(self) -> list[HeadedBlocks]:
        """What stands before the first heading is a section too, if there is any."""
        sections: list[HeadedBlocks] = []
        above: tuple[Heading, ...] = ()
        for block in self.blocks:
            if isinstance(block, Heading):
                while above and above[-1].level >= block.level:
                    above = above[:-1]
                above += (block,)
            elif sections:
                sections[-1].blocks.append(block)
                continue
            sections.append(HeadedBlocks(above, [block]))
        return sections

    def index_at(self, line: int) -> int:
        """The index of the last block that starts on or before a line, or -1."""
        return bisect_right(self.blocks, line, key=lambda block: block.line) - 1

    def row_at(self, line: int) -> list[tuple[Passage, Passage]]:
        """Each cell on a line, behind the head of its column. Empty if the line is no row of a table."""
        table = self.blocks[index] if (index := self.index_at(line)) >= 0 else None
        if not isinstance(table, Table) or line > table.end_line or line == table.line + 1:
            return []
        row = table.rows[line - table.line - 2] if line > table.line else table.header
        return list(zip(table.header, row, strict=True))

    def outline(self) -> list[tuple[tuple[Heading, ...], Block]]:
        """Each block with the headings that it stands under."""
        return [(section.above, block) for section in self.sections for block in section.blocks]

    @cached_property
    def prose(self) -> list[tuple[Block, Passage]]:
        """Every heading, paragraph and table cell."""
        return [(block, passage) for block in self.blocks for passage in prose_of(block)]

    @cached_property
    def code_spans(self) -> list[tuple[Block, Passage, Span]]:
        """Those of all its prose."""
        return [(*each, span) for each in self.prose for span in each[1].spans if span.kind == "code"]

    def comments(self) -> Iterator[tuple[Block, Place, str]]:
        """Every HTML comment, on its own or inside a block, with its trimmed content."""
        for block in self.blocks:
            if isinstance(block, Table) or "<!--" in block.body.text:
                for passage in (block.body,) if isinstance(block, Verbatim) else prose_of(block):
                    for span in passage.of("comment") if passage.spans else ():
                        yield block, passage.place(self.path, span.start, span.end), span.value.strip()


def prose_of(block: Block) -> tuple[Passage, ...]:
    if isinstance(block, (Paragraph, Heading)):  # a union would be built anew in each of many calls
        return (block.body,)
    return (*block.header, *chain.from_iterable(block.rows)) if isinstance(block, Table) else ()


class FileText(Struct, frozen=True, array_like=True):
    """Any file, for the rules that are about its characters."""

    text: str  # as `Sources.text` gives it
    binary: bool
    first_bad_byte: int | None  # as an offset in `text`
