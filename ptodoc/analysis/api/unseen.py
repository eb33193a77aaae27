"""What the headers' text declares and the symbol table lacks, or spells otherwise."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from ptodoc.analysis.api.scopes import is_class, lies_in, overload_of
from ptodoc.model.api import Overload, last_name
from ptodoc.model.facts import Facts
from ptodoc.model.symbol import Symbol
from ptodoc.readers.cpp.headers.symbols import SymbolTable
from ptodoc.readers.cpp.text.library import headers_naming
from ptodoc.readers.cpp.text.written import written_as

_MOST_HEADERS = 40  # to read for one name


def other_spellings(facts: Facts, overloads: Sequence[Overload]) -> Iterator[Overload]:
    """The overloads with their macros unexpanded, and their fellows that no target compiles."""
    table, first = SymbolTable(facts), overloads[0]
    known = {(overload.place.path, overload.place.line): overload for overload in overloads}
    compiled = {(symbol.place.path, symbol.place.line) for symbol in table.named(first.name)}
    scopes = {last_name(overload.namespace): overload.namespace for overload in overloads}
    is_free = not first.marked and not any(is_class(table, scope) for scope in scopes.values())
    others = (
        headers_naming(facts, first.name)[:_MOST_HEADERS] if is_free and first.name.isidentifier() else ()
    )
    for path in dict.fromkeys((*(path for path, _ in known), *others)):
        for shown in written_as(facts, path, first.name).functions:
            text, scope = shown.overload, scopes.get(last_name(shown.overload.namespace))
            if real := known.get((path, text.place.line)):
                yield from _unexpanded(real, text)
            elif first.marked and facts.settings.api.targets:
                continue  # they are configured to reach every op that exists
            elif (
                (path, text.place.line) not in compiled and not shown.qualifier and (scope or not shown.owner)
            ):
                yield replace(text, namespace=scope or first.namespace)


def _unexpanded(real: Overload, text: Overload) -> Iterator[Overload]:
    if len(text.operands) == len(real.operands):
        pairs = zip(real.operands, text.operands, strict=True)
        operands = (replace(mine, type=its.type, default=its.default or mine.default) for mine, its in pairs)
        yield replace(real, operands=tuple(operands), returns=text.returns)


def unmarked_overloads(facts: Facts, overloads: Sequence[Overload]) -> list[Overload]:
    """The overloads that stand beside an op's in its header, but lack its macro. Users can call them too."""
    homes = {(overload.place.path, overload.namespace) for overload in overloads}
    beside = (s for s in SymbolTable(facts).named(overloads[0].name) if (s.place.path, s.scope) in homes)
    return [overload for symbol in beside for overload in overload_of(symbol) if not overload.marked]


def uncompiled_members(facts: Facts, owner: Symbol, name: str) -> list[Overload]:
    """The functions that a class's own header declares in it, under whatever `#if`."""
    written = (shown for shown in written_as(facts, owner.place.path, name).functions if shown.owner)
    own = (shown.overload for shown in written if last_name(shown.overload.namespace) == owner.name)
    return [replace(overload, namespace=owner.qualified) for overload in own]


def members_written(facts: Facts, name: str) -> list[Overload]:
    """The functions of that name that any header declares in a class."""
    paths = headers_naming(facts, name)[:_MOST_HEADERS]
    return [s.overload for path in paths for s in written_as(facts, path, name).functions if s.owner]


def may_be_written(facts: Facts, name: str, namespace: str) -> bool:
    """Whether some header may declare the name in a namespace or, without one, anywhere."""
    paths = headers_naming(facts, name)
    if len(paths) > _MOST_HEADERS:
        return True
    for listing in (written_as(facts, path, name) for path in paths):
        scopes = [shown.overload.namespace for shown in listing.functions if not (namespace and shown.owner)]
        scopes += [each.scope for each in listing.definitions if not each.owner]
        # A macro may open the namespace, so what is written can be less than the whole.
        if any(not namespace or lies_in(namespace, scope) or lies_in(scope, namespace) for scope in scopes):
            return True
    return False
