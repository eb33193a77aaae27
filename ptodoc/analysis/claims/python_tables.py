"""Tables that show the signatures or the parameters of Python functions."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from ptodoc.model.compiler import Mention
from ptodoc.model.page import Block, Fence, Page, Paragraph, Passage, Table
from ptodoc.model.python import PythonParameter, ShownParameter, ShownSignature
from ptodoc.readers.python.snippets import read_signature

_SIGNATURE = re.compile(r"signature|签名", re.IGNORECASE)
_PARAMETER = re.compile(
    r"(?:`.*` *)?(?:parameter|argument|arg|keyword|kwarg|option|field|参数|选项|字段)s?(?: ?name|名称?)?",
    re.I,
)
_DEFAULT = re.compile(r"default(?: value)?|默认值?", re.IGNORECASE)
_CHOICES = re.compile(r"options|choices|values|可选值|选项|取值", re.IGNORECASE)
_DOTTED = r"[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)*"
_NAME = re.compile(rf"@?({_DOTTED})(?:\.\*|\(.*\))?", re.ASCII | re.DOTALL)
_CALLED = re.compile(rf"(?<![\w.])({_DOTTED})\(", re.ASCII)
_NEAR_BLOCKS = 3


def shown_in_tables(page: Page) -> Iterator[ShownSignature]:
    for section in page.sections:
        for at, table in enumerate(section.blocks):
            if not isinstance(table, Table):
                continue
            headers = [cell.text.strip("* ") for cell in table.header]
            titles = [name for heading in reversed(section.above) for name in _names(heading.body, bare=True)]
            if column := _column(_SIGNATURE, headers):
                yield from _signatures(page.path, table, column, titles)
            elif _PARAMETER.fullmatch(headers[0]):
                before = section.blocks[max(0, at - _NEAR_BLOCKS) : at]
                owners = [*_names(table.header[0]), *_introduced(before), *titles]
                rows = (_parameter(page.path, row, headers) for row in table.rows)
                place = table.body.place(page.path)
                yield ShownSignature(
                    tuple(dict.fromkeys(owners)), place, tuple(filter(None, rows)), form="list"
                )


def _column(wanted: re.Pattern[str], headers: list[str]) -> int:
    """The index of a column, or 0 if there is none: the first one holds the names."""
    return next((at for at, header in enumerate(headers) if at and wanted.fullmatch(header)), 0)


def _names(passage: Passage, bare: bool = False) -> list[str]:
    """The dotted names in code type. With `bare`, the whole text may be one too."""
    texts = [span.value for span in passage.of("code")] or ([passage.text] if bare else [])
    return [found[1] for text in texts if (found := _NAME.fullmatch(text))]


def _introduced(before: list[Block]) -> Iterator[str]:
    for block in reversed(before):
        if isinstance(block, Table):
            return
        if isinstance(block, Paragraph):
            yield from _names(block.body)
        elif isinstance(block, Fence):
            yield from _CALLED.findall(block.body.text)


def _signatures(path: str, table: Table, column: int, titles: list[str]) -> Iterator[ShownSignature]:
    for row in table.rows:
        cell, names = row[column], _names(row[0], bare=True)
        if len(spans := cell.of("code")) == 1:
            start, end = spans[0].start, spans[0].end
            if shown := read_signature(path, cell, start, cell.text[start:end]):
                names = [name for name in shown.names if name] or names
                scoped = [f"{title}.{name}" for title in titles[:1] for name in names]
                yield replace(shown, names=(*scoped, *names))


def _parameter(path: str, row: tuple[Passage, ...], headers: list[str]) -> ShownParameter | None:
    names = _values(path, row[0])
    if len(names) != 1 or not (name := names[0].name.removesuffix("=")).isidentifier():
        return None
    default_column, choices_column = _column(_DEFAULT, headers), _column(_CHOICES, headers)
    defaults = _values(path, row[default_column]) if default_column else []
    choices = tuple(_values(path, row[choices_column])) if choices_column else ()
    if len(defaults) != 1:
        return ShownParameter(PythonParameter(name), names[0].place, None, choices)
    return ShownParameter(
        PythonParameter(name, default=defaults[0].name), names[0].place, defaults[0].place, choices
    )


def _values(path: str, cell: Passage) -> list[Mention]:
    """The code spans of a cell that holds nothing else but separators, or its one bare word."""
    spans = cell.of("code")
    if not spans and re.fullmatch(r"-?[\w.]+", cell.text, re.ASCII):
        return [Mention(cell.text, cell.place(path))]
    if re.sub(r"`[^`]*`|[\s,/、，]|\bor\b|或", "", cell.text):
        return []
    return [Mention(span.value, cell.place(path, span.start, span.end)) for span in spans]
