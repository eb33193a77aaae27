"""Finds the class or namespace that a name, a heading or a folder stands for."""

import posixpath
import re
from bisect import bisect_right
from functools import cached_property

from msgspec.structs import replace

from ptodoc.analysis.op_pages import stem
from ptodoc.model.api import Overload, last_name
from ptodoc.model.facts import Facts, fact
from ptodoc.model.page import Heading, Page
from ptodoc.model.symbol import Symbol
from ptodoc.readers.cpp.headers.header import read_api
from ptodoc.readers.cpp.headers.symbols import SymbolTable

_MARKUP = re.compile(r"</?(?:small|code|sub|sup|span|a|b|i|em|strong)\b[^<>]*>|\]\([^()]*\)|\{#[^}]*\}|[`\\]")
_ARGUMENTS = re.compile(r"<[\w\s,:.]*>")
_NAME = re.compile(r"(?:\w+::)*(?:operator\s*(?:\(\)|[^\w\s(,]+\w*|\w+)|~?\w+)", re.ASCII)
_PRIVATE = re.compile(r"\b(?:details?|internal|impl|priv)_?\b")
_LONGEST = 200  # characters of a heading


def is_private(scope: str) -> bool:
    return bool(_PRIVATE.search(scope))


def enclosing(scope: str) -> list[str]:
    """The scope and those around it, out to the global one."""
    parts = scope.split("::") if scope else []
    return ["::".join(parts[:depth]) for depth in range(len(parts), -1, -1)]


def lies_in(scope: str, written: str) -> bool:
    """Whether a scope is the one written or inside it. Pages leave out namespaces, outer and inner."""
    parts = iter(scope.split("::"))
    return all(part in parts for part in written.split("::") if part)


def ends_with(scope: str, written: str) -> bool:
    """Whether a scope is the one written, of which only outer namespaces are left out."""
    return not written or f"::{scope}".endswith(f"::{written}")


def is_class(table: SymbolTable, scope: str) -> bool:
    return any(s.kind == "class" and s.qualified == scope for s in table.named(last_name(scope)))


@fact
def is_own_namespace(facts: Facts, name: str) -> bool:
    """A library also opens the namespaces of others, to specialize a template or to put in a stub."""
    table = SymbolTable(facts)
    if any(op.namespace.partition("::")[0] == name for op in read_api(facts).ops):
        return True
    inside = (
        symbol for each in table.member_names(name) for symbol in table.named(each) if symbol.scope == name
    )
    kinds = ("class", "enum", "alias", "namespace")
    return not facts.settings.api.macro and any(s.kind in kinds and not s.is_specialization for s in inside)


@fact
def is_shared_namespace(facts: Facts, name: str) -> bool:
    """Whether it holds only namespaces, as an author's does that has one for each of their libraries."""
    if facts.settings.claims.assume_own:
        return False
    table = SymbolTable(facts)
    members = table.member_names(name)
    return bool(members) and all(any(s.kind == "namespace" for s in table.named(each)) for each in members)


def is_deprecated(symbol: Symbol) -> bool:
    return "deprecated" in f"{symbol.source} {symbol.doc}".lower()


def overload_of(symbol: Symbol) -> list[Overload]:
    """A function's overload, in the scope in which its types are looked up. Empty for what is no function."""
    return [replace(symbol.overload, namespace=symbol.friend_of or symbol.scope)] if symbol.overload else []


class Scopes:
    def __init__(self, facts: Facts) -> None:
        self.table = SymbolTable(facts)

    def namespaces(self, written: str, outermost: bool = False) -> list[str]:
        """The namespaces that a name may mean.

        An inner one alone, such as `detail`, may be another library's.
        """
        found = (s.qualified for s in self.table.named(last_name(written)) if s.kind == "namespace")
        fitting = (name for name in found if (name == written if outermost else lies_in(name, written)))
        return [name for name in dict.fromkeys(fitting) if name.partition("::")[0] != "std"]

    def classes(self, written: str) -> list[str]:
        """The classes that a name may mean, also as an alias. Public ones hide the others."""
        qualifier, _, name = written.rpartition("::")
        symbols = [s for s in self.table.named(name) if s.kind in ("class", "alias")]
        fits = lies_in if self.table.facts.settings.claims.assume_own else ends_with
        within = [s for s in symbols if fits(s.scope, qualifier)]
        if symbols and qualifier and not within:
            within = [s for owner in self.classes(qualifier) for s in self.table.lookup(owner, name)]
        if not qualifier:  # a member alias, such as `iterator`, needs its class
            within = [s for s in within if s.kind == "class" or not is_class(self.table, s.scope)]
        within = [s for s in within if not is_private(s.scope)] or within
        names = (name for s in within for name in (s.refers_to if s.kind == "alias" else (s.qualified,)))
        return [name for name in dict.fromkeys(names) if name and is_class(self.table, name)]

    def lineage(self, scope: str) -> list[Symbol]:
        """A class with its specializations, and then their bases."""
        found: list[Symbol] = []
        names = [scope]
        for name in names:
            own = [s for s in self.table.named(last_name(name)) if s.kind == "class" and s.qualified == name]
            found += own
            names += [base for s in own for base in s.refers_to if base and base not in names]
        return found

    def has_unknown_base(self, scope: str) -> bool:
        """As a mixin has, whose base is a template parameter. It may hide what the other bases declare."""
        return not all(all(symbol.refers_to) for symbol in self.lineage(scope))

    def is_internal(self, name: str) -> bool:
        """Whether users cannot name a class without going into a namespace such as `detail`."""
        types = [symbol for symbol in self.table.named(name) if symbol.kind in ("class", "alias", "using")]
        return bool(types) and all(is_private(symbol.scope) for symbol in types)

    def functions(self, scope: str, name: str) -> list[Overload]:
        """A class's members of that name, with those that it inherits, and its friends."""
        if name.startswith("~"):
            name = f"~{last_name(scope)}"
        friends = [s for s in self.table.named(name) if s.friend_of == scope]
        members = [s for s in self.table.lookup(scope, name) if s.kind != "constructor"]
        return [overload for symbol in (*members, *friends) for overload in overload_of(symbol)]

    def constructors(self, scope: str) -> list[Overload]:
        members = self.table.members(scope)
        used = {symbol.name for symbol in members if symbol.kind == "using"}
        bases = [s.qualified for s in self.lineage(scope)[1:] if used & {s.name, last_name(scope)}]
        inherited = [symbol for base in bases if base != scope for symbol in self.table.members(base)]
        return [o for s in (*members, *inherited) if s.kind == "constructor" for o in overload_of(s)]


class Topics:
    """What the headings above a line, the page's file name and its folder say that the line is about."""

    def __init__(self, facts: Facts, page: Page, scopes: Scopes) -> None:
        self._page = page
        self._scopes = scopes
        self._file = (posixpath.basename(posixpath.dirname(page.path)), stem(facts, page.path))
        self._classes: dict[str, list[str]] = {}

    def headings(self, line: int) -> tuple[Heading, ...]:
        index = bisect_right(self._starts, line) - 1
        return self._page.sections[index].above if index >= 0 else ()

    def names(self, line: int) -> list[str]:
        """As written, with their qualifiers, the nearest first."""
        headings = [name for heading in reversed(self.headings(line)) for name in names_in(heading)]
        return [*headings, *self._title, self._file[1]]

    def words(self, line: int) -> set[str]:
        """The parts of those names, and the folder's."""
        return {word for name in (*self.names(line), self._file[0]) for word in name.split("::")}

    def is_about_class(self) -> bool:
        """Whether the title and the file are both named after a type, and after nothing else."""
        is_own_page = [last_name(name) for name in self._title] == [self._file[1]]
        symbols = self._scopes.table.named(self._file[1]) if is_own_page else ()
        return any(symbol.kind in ("class", "alias") for symbol in symbols)

    def mentions(self, line: int, name: str) -> bool:
        return any(last_name(written) == name for written in self.names(line))

    def classes(self, line: int) -> list[str]:
        """The classes that the names above a line are, or are members of, the nearest first."""
        names = (name for name in (*self.names(line), self._file[0]) if len(name) > 1)  # not `apply<A>`'s
        return list(dict.fromkeys(scope for name in names for scope in self._classes_of(name)))

    def owners(self, line: int, name: str) -> list[str]:
        """The classes that the page says in so many words to have a member: `# geo::Path::trim`."""
        written = [each.rpartition("::")[0] for each in self.names(line) if last_name(each) == name]
        scopes = [scope for scope in written if scope] or [self._file[0]] * (self._file[1] == name)
        return list(dict.fromkeys(found for scope in scopes for found in self._scopes.classes(scope)))

    def is_qualified(self, line: int, name: str) -> bool:
        """Whether a heading puts the name in one of the library's namespaces: `# geo::area`."""
        written = (each.rpartition("::")[0] for each in self.names(line) if last_name(each) == name)
        return any(scope and self._scopes.namespaces(scope) for scope in written)

    def is_about_member(self, line: int) -> bool:
        """Whether the nearest heading is the name of a member function, and a class that has it is named."""
        names = [name for heading in self.headings(line)[-1:] for name in names_in(heading)]
        return len(names) == 1 and any(
            self._scopes.functions(c, last_name(names[0])) for c in self.classes(line)
        )

    def _classes_of(self, name: str) -> list[str]:
        if name not in self._classes:
            self._classes[name] = [
                found for scope in enclosing(name)[:-1] for found in self._scopes.classes(scope)
            ]
        return self._classes[name]

    @cached_property
    def _starts(self) -> list[int]:
        return [section.blocks[0].line for section in self._page.sections]

    @cached_property
    def _title(self) -> list[str]:
        """Some pages put their title on the level of the headings that follow it."""
        title = next((block for block in self._page.blocks if isinstance(block, Heading)), None)
        return names_in(title) if title else []


def names_in(heading: Heading) -> list[str]:
    text = _ARGUMENTS.sub("", _MARKUP.sub("", heading.body.text[:_LONGEST]))
    return [re.sub(r"\s+(?=\W)", "", name) for name in _NAME.findall(text.strip("* "))]
