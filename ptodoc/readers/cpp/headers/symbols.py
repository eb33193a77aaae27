"""The symbol table: all that the headers declare, joined over the targets.

Each question is a small fact, and only what is asked for is spelt. So an edit of a header rechecks little.
"""

import re
from collections import defaultdict

from msgspec import Struct

from ptodoc.model.api import qualify
from ptodoc.model.facts import Facts, Sources, fact
from ptodoc.model.symbol import API, FUNCTIONS, Headers, Symbol
from ptodoc.readers.cpp.headers.entries import Entry
from ptodoc.readers.cpp.headers.join import JoinedEntry, joined
from ptodoc.readers.cpp.headers.missing import headers_lacking
from ptodoc.readers.cpp.headers.outline import outlines
from ptodoc.readers.cpp.headers.unread import unread_names

_SCOPES = ("namespace", "class", "enum")


class SymbolTable:
    """A scope is a qualified name without template arguments, such as `geo::Path`. The global one is ""."""

    def __init__(self, facts: Facts, headers: Headers = API) -> None:
        self.facts = facts
        self.headers = headers

    def names(self) -> tuple[str, ...]:
        """Every name that is declared, without its scope."""
        return _names(self.facts, self.headers)

    def named(self, name: str) -> tuple[Symbol, ...]:
        """The symbols of this name in any scope."""
        return _named(self.facts, self.headers, name)

    def member_names(self, scope: str) -> tuple[str, ...]:
        """What is declared right in the scope, in order. For a namespace, far cheaper than `members`."""
        return _member_names(self.facts, self.headers, scope)

    def members(self, scope: str) -> tuple[Symbol, ...]:
        """What is declared right in the scope, in order. A template's specializations share its scope."""
        return _members(self.facts, self.headers, scope)

    def lookup(self, scope: str, name: str) -> tuple[Symbol, ...]:
        """What `scope::name` stands for, through aliases, bases, `using` and unscoped enums."""
        homes = _homes(self.facts, self.headers, scope, name)
        return tuple(each for each in self.named(name) if each.scope in homes) if homes else ()

    def is_complete(self, scope: str, name: str = "") -> bool:
        """Whether the scope has nothing but what the table shows: of one name, or else of any.

        It may have more behind an unknown base, a missing header, an error or an `#if` that no target takes.
        """
        return _is_complete(self.facts, self.headers, scope, name)


class _Index(Struct, frozen=True):
    seen: list[JoinedEntry]
    by_name: dict[str, list[int]]
    by_scope: dict[str, list[int]]


@fact
def _index(sources: Sources, headers: Headers) -> _Index:
    having: dict[tuple[str, Entry], list[str]] = defaultdict(list)
    for target, outline in outlines(sources, headers).items():
        opened = set()  # every file opens the same few namespaces, and once is enough
        for path, file in outline.files.items():
            for entry in file.entries:
                if entry.kind != "namespace" or (entry.scope, entry.name) not in opened:
                    having[path, entry].append(target)
                if entry.kind == "namespace":
                    opened.add((entry.scope, entry.name))
    seen = [
        JoinedEntry(path, entry, tuple(dict.fromkeys(targets))) for (path, entry), targets in having.items()
    ]
    by_name, by_scope = defaultdict(list), defaultdict(list)
    for number, each in enumerate(seen):
        by_name[each.entry.name].append(number)
        by_scope[each.entry.scope].append(number)
    return _Index(seen, dict(by_name), dict(by_scope))


def functions_in(sources: Sources, paths: list[str]) -> list[Symbol]:
    """The API's free functions of each name that one of the files declares."""
    return _symbols(sources, API, _functions_seen(sources, paths))


@fact
def _functions_seen(sources: Sources, paths: list[str]) -> list[JoinedEntry]:
    functions = [each for each in _index(sources, API).seen if each.entry.kind == "function"]
    wanted = set(paths)
    names = {(each.entry.scope, each.entry.name) for each in functions if each.path in wanted}
    return [each for each in functions if (each.entry.scope, each.entry.name) in names]


def declares_anything(sources: Sources, path: str) -> bool:
    """Whether a target finds more than macros in a header of the API, or in one that it includes."""
    files = (outline.files for outline in outlines(sources, API).values() if path in outline.files)
    return any(entry.kind != "macro" for each in files for file in each.values() for entry in file.entries)


def _symbols(sources: Sources, headers: Headers, seen: list[JoinedEntry]) -> list[Symbol]:
    return joined(sources, seen, lambda name: _is_enum(sources, headers, name))


@fact
def _seen_named(sources: Sources, headers: Headers, name: str) -> list[JoinedEntry]:
    index = _index(sources, headers)
    return [index.seen[number] for number in index.by_name.get(name, ())]


def _seen_in(sources: Sources, headers: Headers, scope: str) -> list[JoinedEntry]:
    index = _index(sources, headers)
    return [index.seen[number] for number in index.by_scope.get(scope, ())]


@fact
def _names(sources: Sources, headers: Headers) -> tuple[str, ...]:
    return tuple(sorted(filter(None, _index(sources, headers).by_name)))


@fact
def _named(sources: Sources, headers: Headers, name: str) -> tuple[Symbol, ...]:
    return tuple(_symbols(sources, headers, _seen_named(sources, headers, name))) if name else ()


@fact
def _member_names(sources: Sources, headers: Headers, scope: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, (each.entry.name for each in _seen_in(sources, headers, scope)))))


@fact
def _members(sources: Sources, headers: Headers, scope: str) -> tuple[Symbol, ...]:
    return tuple(
        _symbols(sources, headers, [each for each in _seen_in(sources, headers, scope) if each.entry.name])
    )


@fact
def _is_enum(sources: Sources, headers: Headers, name: str) -> bool:
    kinds = {each.entry.kind for each in _seen_named(sources, headers, name)}
    return "enum" in kinds and "class" not in kinds


def _declarations(sources: Sources, headers: Headers, scope: str, name: str) -> list[JoinedEntry]:
    """The declarations that stand in the scope itself, or in an unscoped enum of it."""
    return [
        each
        for each in _seen_named(sources, headers, name)
        if each.entry.kind != "macro"
        and scope in (each.entry.scope, each.entry.is_unscoped and each.entry.scope.rpartition("::")[0])
    ]


class _Reach(Struct, frozen=True):
    scopes: list[str]  # the scope and all whose members it offers
    definitions: list[JoinedEntry]  # of those
    is_known: bool  # false if one of them is not the project's, or cannot be told


@fact
def _reach(sources: Sources, headers: Headers, scope: str) -> _Reach:
    scopes, definitions, is_known = [scope], list[JoinedEntry](), True
    for current in scopes:  # it grows
        outer, _, last = current.rpartition("::")
        declared = _declarations(sources, headers, outer, last) if current else []
        aliases = [each for each in declared if each.entry.kind in ("alias", "using")]
        own = [each for each in declared if each.entry.kind in _SCOPES and each.entry.is_defined]
        directives = _declarations(sources, headers, current, "")
        further = [name for each in (*aliases, *own, *directives) for name in each.entry.refers_to]
        if outer and not declared:  # named through an alias or a derived class
            further += [qualify(each, last) for each in _homes_of(sources, headers, outer, last)]
        is_known &= bool(own or further or not current) and all(further)
        definitions += own
        scopes += [name for name in dict.fromkeys(further) if name and name not in scopes]
    return _Reach(scopes, definitions, is_known)


def _homes_of(sources: Sources, headers: Headers, scope: str, name: str) -> list[str]:
    """The scopes that declare `scope::name`."""
    own = _declarations(sources, headers, scope, name)
    if not own:
        reach = _reach(sources, headers, scope).scopes
        own = [each for inner in reach for each in _declarations(sources, headers, inner, name)]
    brought = [
        target.rpartition("::")[0]
        for each in own
        if each.entry.kind == "using"
        for target in each.entry.refers_to
    ]
    return list(dict.fromkeys([*(each.entry.scope for each in own), *brought]))


@fact
def _homes(sources: Sources, headers: Headers, scope: str, name: str) -> list[str]:
    return _homes_of(sources, headers, scope, name)


@fact
def _is_complete(sources: Sources, headers: Headers, scope: str, name: str) -> bool:
    reach = _reach(sources, headers, scope)
    if not reach.is_known and not (name and _hides_bases(sources, headers, reach, name)):
        return False
    if name and not _is_spelt(sources, headers, scope, name):
        return False
    own, others = headers_lacking(sources, headers)
    is_open = "" in reach.scopes or any(each.entry.kind == "namespace" for each in reach.definitions)
    if is_open and (own or (others and "" in reach.scopes)):
        return False
    unread = unread_names(sources, headers)
    places = (
        unread.get(re.sub(r"^~|(?<=^operator)\b.*", "", name), [])
        if name
        else [place for places in unread.values() for place in places]
    )
    declared = {(each.path, each.entry.at) for each in _seen_named(sources, headers, name)}
    places = [place for place in places if place not in declared]
    if is_open:
        return not places
    bodies = [(each.path, each.entry.start, each.entry.end) for each in reach.definitions]
    return not any(path == body and start <= at < end for path, at in places for body, start, end in bodies)


def _is_spelt(sources: Sources, headers: Headers, scope: str, name: str) -> bool:
    """Whether the table has each function of the name in full, and all that a `using` of it brings."""
    found = SymbolTable(sources, headers).lookup(scope, name)
    qualified = {each.qualified for each in found}
    return all(each.overload for each in found if each.kind in FUNCTIONS) and all(
        qualified.issuperset(each.refers_to) for each in found if each.kind == "using"
    )


def _hides_bases(sources: Sources, headers: Headers, reach: _Reach, name: str) -> bool:
    """Whether the nearest class declares the name itself, so that its unknown bases do not matter."""
    if not reach.definitions or reach.definitions[0].entry.kind != "class":
        return False
    nearest = reach.definitions[0].entry
    own = _declarations(sources, headers, qualify(nearest.scope, nearest.name), name)
    return bool(own) and all(each.entry.kind != "using" for each in own)
