"""Symbols from the targets' entries: one for a declaration and its definition, and one for all targets."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from ptodoc.model.api import Overload, Parameter
from ptodoc.model.facts import Sources
from ptodoc.model.symbol import Symbol
from ptodoc.readers.cpp.headers.entries import Entry
from ptodoc.readers.cpp.headers.spelling import spelt
from ptodoc.readers.cpp.parser.targets import api_headers
from ptodoc.readers.cpp.text.source import source_file


class JoinedEntry(Struct, frozen=True, array_like=True, gc=False):
    """An entry, with the targets that have it just so."""

    path: str
    entry: Entry
    targets: tuple[str, ...]


def joined(sources: Sources, seen: Sequence[JoinedEntry], is_enum: Callable[[str], bool]) -> list[Symbol]:
    """The symbols of the entries, in their order. Where targets disagree, the first one's spelling counts."""
    api = sources.settings.api
    files = {
        path: source_file(path, sources.text(path)) for path in dict.fromkeys(each.path for each in seen)
    }
    headers = set(api_headers(sources))
    by_target: dict[str, list[tuple[JoinedEntry, Symbol]]] = defaultdict(list)
    for each in seen:
        symbol = _with_enums(spelt(files[each.path], each.entry, api), is_enum)
        for target in each.targets:
            by_target[target].append((each, symbol))
    found: dict[object, Symbol] = {}
    targets: dict[object, list[str]] = defaultdict(list)
    for target in filter(by_target.__contains__, api.target_names):
        for group in _entities(by_target[target]):
            group.sort(key=lambda pair: _rank(pair[1], headers))
            first, symbol = group[0]
            key = symbol.qualified if symbol.kind == "namespace" else _place_of(first)
            if key not in found:
                found[key] = _merged([each for _, each in group])
            elif found[key].number != symbol.number:
                found[key] = replace(found[key], number=None)
            targets[key].append(target)
    return [_on(symbol, tuple(targets[key])) for key, symbol in found.items()]


def _place_of(seen: JoinedEntry) -> object:
    """What tells a declaration from all others, also from those that the same macro writes."""
    entry = seen.entry
    return seen.path, entry.at, entry.scope, entry.name, entry.kind, entry.nth


def _entities(declarations: list[tuple[JoinedEntry, Symbol]]) -> list[list[tuple[JoinedEntry, Symbol]]]:
    """One target's declarations, grouped by what they declare."""
    groups: dict[object, list[tuple[JoinedEntry, Symbol]]] = {}
    by_place: dict[tuple[str, int, str], object] = {}
    # Those that clang knows to be declared before come last, so that their first declaration has its group.
    for seen, symbol in sorted(declarations, key=lambda pair: pair[0].entry.first is not None):
        entry = seen.entry
        key = by_place.get((*entry.first, entry.name)) if entry.first else None
        key = key or _identity(seen, symbol)
        by_place[seen.path, entry.at, entry.name] = key
        groups.setdefault(key, []).append((seen, symbol))
    return list(groups.values())


def _identity(seen: JoinedEntry, symbol: Symbol) -> object:
    """What tells entities apart where clang does not: after an error it links no declarations."""
    if symbol.is_specialization:
        return _place_of(seen)
    if symbol.kind in ("namespace", "class", "enum"):
        return symbol.qualified, symbol.kind
    if symbol.kind == "function" and (overload := symbol.overload):
        types = [
            tuple((each.type, each.pack) for each in part) for part in (overload.template, overload.operands)
        ]
        return symbol.qualified, overload.constraints, overload.returns, *types
    return _place_of(seen)


def _rank(symbol: Symbol, headers: set[str]) -> tuple[object, ...]:
    """Lowest for the declaration that speaks for the others."""
    parameters = (*symbol.overload.template, *symbol.overload.operands) if symbol.overload else ()
    defaults = sum(bool(parameter.default) for parameter in parameters)
    is_elsewhere = symbol.kind == "function" and symbol.place.path not in headers
    return not symbol.is_defined, bool(symbol.friend_of), is_elsewhere, -defaults


def _merged(declarations: list[Symbol]) -> Symbol:
    symbol = declarations[0]
    for other in declarations[1:]:
        doc = symbol.doc or other.doc
        overload = symbol.overload
        if overload and other.overload:
            overload = replace(_completed(overload, other.overload), doc=doc)
        symbol = replace(symbol, doc=doc, overload=overload)
    return symbol


def _completed(overload: Overload, other: Overload) -> Overload:
    """An overload, with the names and defaults that only another declaration has."""

    def fill(own: tuple[Parameter, ...], theirs: tuple[Parameter, ...]) -> tuple[Parameter, ...]:
        if len(own) != len(theirs):  # the head of a class, before a member that is defined outside it
            return own
        pairs = zip(own, theirs, strict=True)
        return tuple(replace(a, name=a.name or b.name, default=a.default or b.default) for a, b in pairs)

    return replace(
        overload,
        template=fill(overload.template, other.template),
        operands=fill(overload.operands, other.operands),
        marked=overload.marked or other.marked,
    )


def _with_enums(symbol: Symbol, is_enum: Callable[[str], bool]) -> Symbol:
    if not (overload := symbol.overload):
        return symbol
    own = {parameter.name for parameter in overload.template}

    def marked(operand: Parameter) -> Parameter:
        name = operand.type[-1] if operand.type else ""
        could_be = operand.kind != "scalar" and name.isidentifier() and name not in own
        return replace(operand, kind="enum") if could_be and is_enum(name) else operand

    return replace(symbol, overload=replace(overload, operands=tuple(map(marked, overload.operands))))


def _on(symbol: Symbol, targets: tuple[str, ...]) -> Symbol:
    return replace(
        symbol, targets=targets, overload=symbol.overload and replace(symbol.overload, targets=targets)
    )
