"""How one revision's enums and classes differ from another's."""

from collections import defaultdict
from collections.abc import Iterator, Set
from typing import Literal

from msgspec import Struct

from ptodoc.analysis.diff.api_changes import Revisit
from ptodoc.model.api import spell
from ptodoc.model.facts import Facts
from ptodoc.model.symbol import Symbol
from ptodoc.readers.cpp.headers.symbols import SymbolTable


class MemberChange(Struct, frozen=True):
    """`old` is empty for what was added, and `new` for what was removed."""

    name: str
    old: str
    new: str


class TypeChange(Struct, frozen=True):
    type: Symbol  # as it is now, or as it last was
    kind: Literal["added", "removed", "changed"]
    members: tuple[MemberChange, ...]
    pages: tuple[Revisit, ...] = ()


def type_changes(before: Facts, after: Facts, public: Set[str]) -> Iterator[TypeChange]:
    """The changes of the types whose names are `public`. The others are a backend's own."""
    old, new = SymbolTable(before), SymbolTable(after)
    was, now = _types(old, public), _types(new, public)
    for name in sorted(was.keys() | now.keys()):
        if name not in was or name not in now:
            other, type_ = (old, now[name]) if name in now else (new, was[name])
            if other.is_complete(type_.scope, type_.name):
                yield TypeChange(type_, "added" if name in now else "removed", ())
        elif members := tuple(_member_changes(old, new, name)):
            yield TypeChange(now[name], "changed", members)


def _types(table: SymbolTable, public: Set[str]) -> dict[str, Symbol]:
    symbols = (symbol for name in sorted(public & set(table.names())) for symbol in table.named(name))
    return {
        each.qualified: each
        for each in symbols
        if each.kind in ("enum", "class") and each.access == "public" and not each.is_specialization
    }


def _member_changes(old: SymbolTable, new: SymbolTable, scope: str) -> Iterator[MemberChange]:
    was, now = _members(old, scope), _members(new, scope)
    for name in {**was, **now}:
        gone, come = (
            [x for x in was[name] if x not in now[name]],
            [x for x in now[name] if x not in was[name]],
        )
        if len(gone) == len(come) == 1:
            yield MemberChange(name, gone[0], come[0])
        elif (gone or come) and old.is_complete(scope, name) and new.is_complete(scope, name):
            yield from (MemberChange(name, text, "") for text in gone)
            yield from (MemberChange(name, "", text) for text in come)


def _members(table: SymbolTable, scope: str) -> dict[str, list[str]]:
    """By name, the declarations of the public members, as they are written."""
    found: dict[str, list[str]] = defaultdict(list)
    for member in table.members(scope):
        if member.access == "public" and (text := spell(member.tokens)) not in found[member.name]:
            found[member.name].append(text)
    return found
