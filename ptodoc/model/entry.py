"""An entry of a list, in a form that fits rows, items, a nav and a manifest alike."""

from typing import Literal

from msgspec import Struct

from ptodoc.model.finding import Place

NAME, SUMMARY = "name", "summary"  # the keys of the fields that a list gives no key of its own

# How a value is written: in Markdown, in a table's cell, or in YAML without quotes or with them.
Style = Literal["text", "cell", "plain", "quoted"]


class EntryField(Struct, frozen=True, array_like=True):
    """A cell, a manifest's value, or a part of an item."""

    key: str  # the column's head, or the manifest's key
    start: int  # in the entry's text, with `before` and `after`
    end: int
    value: str
    style: Style
    names: tuple[tuple[str, str], ...] = ()  # what it may name: each label, with its link or ""
    before: str = ""  # written around a value
    after: str = ""
    empty: str = ""  # written for no value


class ListEntry(Struct, frozen=True, array_like=True):
    place: Place  # of its text
    text: str
    fields: tuple[EntryField, ...]  # in order
    run: int  # the same for the entries of one table, list or sequence
    section: tuple[str, ...]  # the headings, items or keys that it stands under
    separator: str  # between it and a new neighbour
    end: Place  # where a neighbour follows: after what is nested in it, or a comment on its line
    removal: Place | None  # what goes if it does; None if that would damage the rest

    def field(self, key: str) -> EntryField | None:
        return next((field for field in self.fields if field.key == key), None)
