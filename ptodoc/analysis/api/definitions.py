"""Which symbol a shown class, enum, alias, constant or macro means, and what the headers say of it."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from ptodoc.analysis.api.listings import Listings
from ptodoc.analysis.api.scopes import is_class, is_deprecated, is_private, lies_in
from ptodoc.model.api import Parameter, last_name
from ptodoc.model.snippet import Definition
from ptodoc.model.symbol import Symbol
from ptodoc.readers.cpp.headers.symbols import SymbolTable
from ptodoc.readers.cpp.text.written import definition_of, written_as

_KINDS = {
    "class": ("class",),
    "enum": ("enum",),
    "alias": ("alias",),
    "variable": ("variable", "field"),
    "macro": ("macro",),
}


class Real(Struct, frozen=True):
    """A symbol's definition as a target compiles it, or as some `#if` branch spells it."""

    symbol: Symbol
    definition: Definition
    is_compiled: bool


def symbols_meant(listings: Listings, shown: Definition) -> list[Symbol]:
    """The symbols that a shown definition may mean. There are none for an example's own."""
    table, line = listings.table, shown.place.line
    named = table.named(shown.name)
    if not named or shown.is_specialization:
        return []
    if shown.kind == "class":
        scopes = listings.listed_class(shown.place)
        return [s for s in named if s.kind == "class" and s.qualified in scopes and not s.is_specialization]
    if shown.owner:
        return _of_kind(
            table, shown, [s for c in listings.listed_class(shown.owner) for s in table.lookup(c, shown.name)]
        )
    if shown.kind == "variable" and _holds_a_result(shown):
        return []
    symbols = [symbol for symbol in named if lies_in(symbol.scope, shown.scope) and symbol.access == "public"]
    is_named = listings.topics.mentions(line, shown.name)
    members = (table.lookup(owner, shown.name) for owner in listings.topics.classes(line) if is_named)
    if found := _of_kind(table, shown, list(next(filter(None, members), ()))):
        # A member alias may be shown as the alias that it passes on.
        return [*found, *(s for s in symbols if s.kind == shown.kind == "alias" and is_private(s.scope))]
    if shown.kind != "enum":
        symbols = [symbol for symbol in symbols if not is_class(table, symbol.scope)]
    symbols = _of_kind(table, shown, [s for s in symbols if not is_private(s.scope)])
    is_example = shown.fence in listings.snippets.examples
    if shown.kind == "enum":
        return [
            s for s in symbols if _is_that_enum(table, shown, s, is_example, is_named or bool(shown.scope))
        ]
    if not (listings.assumes_own or is_named or shown.scope):
        return []
    if is_example or (shown.kind == "variable" and not {"const", "constexpr"} & set(shown.keywords)):
        return []
    # An example gives one instance of a template the template's own name.
    return [s for s in symbols if (shown.template is not None) == (s.tokens[:1] == ("template",)) or is_named]


def _holds_a_result(shown: Definition) -> bool:
    """An example's own variable: it is computed at run time, or from the library's variable of that name."""
    is_constant = {"constexpr", "static", "inline"} & set(shown.keywords)
    return shown.name in shown.value or ("(" in shown.value and not is_constant)


def _of_kind(table: SymbolTable, shown: Definition, symbols: list[Symbol]) -> list[Symbol]:
    """A page shows an enum under the name of its alias."""
    aliased = (name for s in symbols if s.kind == "alias" and shown.kind == "enum" for name in s.refers_to)
    behind = [s for name in aliased for s in table.named(last_name(name)) if s.qualified == name]
    return [
        symbol
        for symbol in (*symbols, *behind)
        if symbol.kind in _KINDS[shown.kind] and not symbol.is_specialization
    ]


def _is_that_enum(
    table: SymbolTable, shown: Definition, symbol: Symbol, is_example: bool, is_named: bool
) -> bool:
    names = {enumerator.name for enumerator in shown.enumerators}
    shared = len(names.intersection(table.member_names(symbol.qualified)))
    return 2 * shared > len(names) if is_example else is_named or shared > 0


def definitions_of(listings: Listings, symbol: Symbol) -> Iterator[Real]:
    """The compiled one first."""
    facts = listings.facts
    if symbol.kind == "macro":
        compiled = Definition(
            "macro", symbol.name, "", symbol.place, symbol.extent, 0, None, macro=symbol.macro
        )
        yield Real(symbol, compiled, True)
    elif definition := definition_of(symbol):
        yield Real(symbol, replace(definition, enumerators=enumerators_of(listings.table, symbol)), True)
    for written in written_as(facts, symbol.place.path, symbol.name).definitions:
        is_fellow = symbol.kind in _KINDS[written.kind] and not written.is_specialization
        is_beside = last_name(written.scope) == last_name(symbol.scope) or not written.owner
        if is_fellow and is_beside and (written.body or written.kind not in ("class", "enum")):
            yield Real(symbol, written, False)


def enumerators_of(table: SymbolTable, enum: Symbol) -> tuple[Parameter, ...]:
    """An enum's enumerators, each with its number as its type and its value as written as its default."""
    members = table.members(enum.qualified) if enum.kind == "enum" else ()
    return tuple(
        Parameter(
            s.name,
            () if s.number is None else (str(s.number),),
            s.tokens[s.tokens.index("=") + 1 :] if "=" in s.tokens else (),
            False,
            s.place,
        )
        for s in members
        if s.kind == "enumerator" and not is_deprecated(s)
    )
