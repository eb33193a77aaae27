"""The tables and labelled lists in which a page enumerates a constant set."""

import re
from collections.abc import Iterator

from ptodoc.model.constant_set import SetListing
from ptodoc.model.page import Page, Paragraph, Passage, Table
from ptodoc.model.settings.compiler import SetSettings
from ptodoc.model.strings import IN_BRACKETS

_MARKUP = "`* "
_NAME = re.compile(r"[\s`*\[]*(?:\w+::)*([A-Za-z_]\w*)(?:\(\))?[`*]*(?:\]\([^()]*\))?[\s`*]*", re.ASCII)
_LABEL = re.compile(r"\*\*([^*:：]{1,30})(?:\*\*\s*[:：]|[:：]\*\*)\s*")
_RETURNS = re.compile(r"`(?:\w+::)*(\w+)(?:\(\))?`\s*(?:returns|is|=|返回|为)\s*(`\{[^`]*\}`)")
_ASIDE = re.compile(rf"\s*{IN_BRACKETS}")
_END = re.compile(r"\.(?:\s|$)|[。;；]|(?<=\S)\s+—\s|——")
_SEPARATOR = re.compile(r",\s*and\s|\sand\s|[,，、和]|<br\s*/?>")
_MEMBER = re.compile(r"(?:\w+(?:::|\.))*([A-Z]\w*|k[A-Z]\w*)", re.ASCII)
_EMPTY = re.compile(r"[-—–]+|\{\s*\}|none|nothing|无", re.IGNORECASE)


def set_listings(page: Page, settings: SetSettings) -> Iterator[SetListing]:
    """A list that names no owner is about what the page's title names."""
    titled = tuple(re.findall(r"[A-Za-z_]\w*", page.title, re.ASCII))
    for block in page.blocks:
        if isinstance(block, Table):
            yield from _in_table(page.path, block, titled, settings)
        elif isinstance(block, Paragraph):
            body = block.body
            if (label := _LABEL.match(body.text)) and (field := _field(label[1], settings)):
                yield _listing(page.path, titled, field, body.part(label.end(), len(body.text)))
            for found in _RETURNS.finditer(body.text):
                yield _listing(page.path, (found[1],), "", body.part(*found.span(2)))


def _in_table(
    path: str, table: Table, titled: tuple[str, ...], settings: SetSettings
) -> Iterator[SetListing]:
    fields = [_field(cell.text, settings) for cell in table.header]
    for row in table.rows if len(table.header) > 1 else ():
        named = _NAME.fullmatch(row[0].text)
        if any(fields):  # a column for each field
            subjects = titled if fields[0] else (named[1],) if named else ()
            yield from (
                _listing(path, subjects, field, cell)
                for field, cell in zip(fields, row, strict=True)
                if field
            )
        elif field := _field(row[0].text, settings):
            yield _listing(path, titled, field, row[1])
        elif named and "{" in row[1].text[:2]:
            yield _listing(path, (named[1],), "", row[1])


def _field(label: str, settings: SetSettings) -> str:
    words = label.strip(_MARKUP)
    return next(
        (field for field, names in settings.fields.items() if re.fullmatch(names, words, re.IGNORECASE)), ""
    )


def _listing(path: str, subjects: tuple[str, ...], field: str, passage: Passage) -> SetListing:
    return SetListing(subjects, field, _members(passage.text), passage.place(path))


def _members(text: str) -> tuple[str, ...] | None:
    listed = _END.split(_ASIDE.sub("", text), maxsplit=1)[0].strip(_MARKUP)
    if _EMPTY.fullmatch(listed or text.strip("*_()（） ")):
        return ()
    members = [_MEMBER.fullmatch(item.strip(f"{_MARKUP}{{}}\n")) for item in _SEPARATOR.split(listed)]
    return tuple(member[1] for member in members if member) if all(members) else None
