"""A page becomes blocks."""

import re
from collections.abc import Iterator
from itertools import count, pairwise

from markdown_it.token import Token
from markdown_it.utils import EnvType

from ptodoc.model.facts import Sources, fact
from ptodoc.model.failure import Failure
from ptodoc.model.page import (
    Block,
    Container,
    ContainerKind,
    Fence,
    Heading,
    Page,
    Paragraph,
    Passage,
    Span,
    Table,
    Verbatim,
)
from ptodoc.readers.markdown.dialect import MAX_NESTING, parser
from ptodoc.readers.markdown.inlines import LITERAL, plain_spaces, spans_of

_CELL_EDGE = re.compile(LITERAL + r"|\|")
_LANGUAGE = re.compile(r"[\s{.]*([\w+#-]*)")

_CONTAINERS: dict[str, ContainerKind] = {
    "list_item": "item",
    "blockquote": "quote",
    "admonition": "admonition",
    "tab": "tab",
    "description": "description",
}


@fact
def read_page(sources: Sources, path: str) -> Page:
    return parse_page(path, sources.text(path))


def parse_page(path: str, text: str) -> Page:
    """Parses a text with LF line ends. Only markdown-it's block stage runs."""
    env: EnvType = {}
    text = text.replace("\0", "\ufffd")
    # A second byte-order mark is a finding of its own, and must not hide the title as well.
    tokens = parser().parse(text.lstrip("\ufeff"), env)
    if deep := [t.map for t in tokens if t.level >= MAX_NESTING - 1 and t.map and t.type != "title"]:
        raise Failure(
            f"{path}:{deep[0][0] + 1}: blocks nest too deeply to read",
            "Flatten them, or add the page to `exclude`.",
        )
    return Page(path, tuple(_Reader(text.split("\n"), env).blocks(tokens)))


class _Reader:
    def __init__(self, lines: list[str], env: EnvType) -> None:
        self.lines = lines
        self.env = env

    def blocks(self, tokens: list[Token]) -> Iterator[Block]:
        within: tuple[Container, ...] = ()
        for index, token in enumerate(tokens):
            if token.nesting:
                if kind := _CONTAINERS.get(token.type.rpartition("_")[0]):
                    name = token.info if kind == "admonition" else ""
                    is_numbered = kind == "item" and token.info.isdigit()
                    opened = token.map and Container(kind, token.map[0] + 1, name, is_numbered)
                    within = (*within, opened) if opened else within[:-1]
            elif token.map:
                opener = tokens[index - 1] if token.type == "inline" else token
                first, last = opener.map or token.map
                is_item = index > 1 and tokens[index - 2].type == "list_item_open"
                if block := self.block(opener, token.content, first + 1, last, within, is_item):
                    yield block

    def block(
        self, token: Token, text: str, line: int, end: int, within: tuple[Container, ...], is_item: bool
    ) -> Block | None:
        match token.type:
            case "heading_open":
                return Heading(line, end, self.prose(text, line, " "), within, int(token.tag[1]))
            case "tight_heading":
                return Heading(line, end, self.prose(text, line, " "), within, len(token.markup), tight=True)
            case "paragraph_open":
                return Paragraph(line, end, self.prose(text, line), within, "item" if is_item else "prose")
            case "title":
                return Paragraph(line, end, self.prose(text, line), within, "title")
            case "definition":
                source = self.lines[line - 1]
                link = Span("link", 0, len(source), token.meta["url"])
                return Paragraph(line, end, Passage(source, line, (1,), (link,)), within, "definition")
            case "fence":
                rows = text.count("\n") + (bool(text) and not text.endswith("\n"))
                language = _LANGUAGE.match(token.info)
                name = language[1].lower() if language else ""
                body = self.passage(text.removesuffix("\n"), line + 1)
                body = Passage(plain_spaces(body.text), body.line, body.columns)
                return Fence(
                    line, end, body, within, name, token.info.strip(), end > line + rows, token.markup
                )
            case "table":
                return self.table(text.split("\n"), line, end, within)
            case "comment":
                return Verbatim(line, end, self.prose(text, line), within, "comment")
            case "code_block":
                return Verbatim(line, end, self.passage(text.removesuffix("\n"), line), within, "code")
            case "front-matter" | "math" | "html" as kind:
                return Verbatim(line, end, self.passage(text, line), within, kind)
        return None

    def prose(self, text: str, line: int, gap: str = "\n") -> Passage:
        return self.passage(text, line, spans_of(text, self.env, gap))

    def passage(self, text: str, line: int, spans: tuple[Span, ...] = ()) -> Passage:
        if "\n" not in text:
            return Passage(text, line, (self.column(text, line),), spans)
        rows = text.split("\n")
        if rows == self.lines[line - 1 : line - 1 + len(rows)]:
            return Passage(text, line, (1,) * len(rows), spans)
        return Passage(text, line, tuple(map(self.column, rows, count(line))), spans)

    def column(self, row: str, line: int) -> int:
        """Containers only take from the left, and may turn a tab into spaces: align on the right."""
        source = self.lines[line - 1] if line <= len(self.lines) else ""
        content = row.lstrip()
        return source.rfind(content) + 1 - (len(row) - len(content))

    def table(self, rows: list[str], line: int, end: int, within: tuple[Container, ...]) -> Table:
        header = tuple(self.cells(rows[0], line))
        body, ragged = [], []
        for number, row in enumerate(rows[2:], line + 2):
            cells = tuple(self.cells(row, number))
            absent = Passage("", number, (len(self.lines[number - 1]) + 1,))
            body.append((cells + (absent,) * (len(header) - len(cells)))[: len(header)])
            ragged += [number] if len(cells) != len(header) else []
        return Table(line, end, self.passage(rows[0], line), within, header, tuple(body), tuple(ragged))

    def cells(self, row: str, line: int) -> Iterator[Passage]:
        origin, row = self.column(row, line), row.rstrip()
        edges = [found.start() for found in _CELL_EDGE.finditer(row) if found[0] == "|"]
        if not edges or edges[0]:
            edges.insert(0, -1)
        if edges[-1] != len(row) - 1:
            edges.append(len(row))
        for left, right in pairwise(edges):
            padded = row[left + 1 : right]
            text = padded.strip()
            yield Passage(text, line, (origin + left + 1 + padded.find(text),), spans_of(text, self.env, " "))
