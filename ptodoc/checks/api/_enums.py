"""The part of api/definition-mismatch that is about enums: in code, in tables and in lists."""

import re
from collections.abc import Iterator, Sequence

from ptodoc.analysis.api.definitions import Real, definitions_of, enumerators_of
from ptodoc.analysis.api.listings import Listings
from ptodoc.analysis.api.scopes import lies_in
from ptodoc.analysis.api.types import number
from ptodoc.analysis.claims.enum_lists import NameList
from ptodoc.checks.api._faults import ListingFault
from ptodoc.checks.api._rewriting import Rewriter
from ptodoc.model.api import Parameter, Tokens, last_name, spell
from ptodoc.model.finding import Edit, Place
from ptodoc.model.settings.section import says
from ptodoc.model.snippet import Definition
from ptodoc.model.strings import any_of
from ptodoc.model.symbol import Symbol
from ptodoc.model.wording import respelling, suggestion

_SENTINEL = re.compile(
    r"(?:^|_|(?<=[a-z]))(?:count|max|last|end|num|size|none|invalid|undefined|unknown)(?:_|$)", re.IGNORECASE
)


def enumerator_faults(
    shown: Definition, reals: Sequence[Real], is_partial: bool, rewriter: Rewriter
) -> Iterator[ListingFault]:
    real = {each.name: each for each in reals[0].definition.enumerators}
    written = {each.name for other in reals for each in other.definition.enumerators}
    listed = {each.name: each for each in shown.enumerators}
    absent = [name for name in real if name not in listed]
    for name, mine in listed.items():
        if name not in written:
            meant = suggestion(name, absent)
            absent = [each for each in absent if each != meant]
            edits = rewriter.rename(mine, meant) if meant else rewriter.remove_enumerator(mine)
            said = f"it has no `{name}`" + (f", but `{meant}`" if meant else "")
            yield ListingFault(f"extra {name}", said, mine.place, edits, unsafe=not respelling(name, [meant]))
        elif name in real and _differs(mine.default, real[name], reals):
            value = _value_of(real[name])
            edits = (
                () if rewriter.states(name, spell(mine.default)) else (Edit(mine.place, f"{name} = {value}"),)
            )
            yield ListingFault(
                f"value {name}",
                f"`{name}` is {value}, not {spell(mine.default)}",
                mine.place,
                edits,
                rewriter.is_used(mine),
            )
    if is_partial or not listed:
        return
    kept = [each for each in shown.enumerators if each.name in real]
    order = list(real)
    for name in absent:
        before = [each for each in kept if order.index(each.name) < order.index(name)]
        text = (
            f"{name} = {_value_of(real[name])}" if real[name].default or (kept and kept[-1].default) else name
        )
        edits = rewriter.add_enumerator(text, before[-1] if before else None, shown.enumerators[0])
        yield ListingFault(f"missing {name}", f"`{name}` is missing", shown.place, edits)
    # Without values, the order gives the numbers.
    is_counted = not any(each.default for each in (*kept, *real.values()))
    if is_counted and not absent and set(listed) == set(real) and list(listed) != order:
        swaps = [(mine, name) for mine, name in zip(kept, order, strict=False) if mine.name != name]
        edits = () if shown.comments else tuple(Edit(mine.place, name) for mine, name in swaps)
        yield ListingFault(
            "order",
            f"`{swaps[0][0].name}` stands where the header has `{swaps[0][1]}`",
            swaps[0][0].place,
            edits,
        )


def _differs(value: Tokens, real: Parameter, reals: Sequence[Real]) -> bool:
    """Whether a literal is not the enumerator's number, nor its value in another `#if` branch."""
    spellings = [e.default for other in reals for e in other.definition.enumerators if e.name == real.name]
    mine = number(value)
    return mine is not None and bool(real.type) and mine not in (number(real.type), *map(number, spellings))


def _value_of(enumerator: Parameter) -> str:
    return spell(
        enumerator.default
        if number(enumerator.default) is not None
        else enumerator.type or enumerator.default
    )


def enum_listed(listings: Listings, names: NameList) -> Symbol | None:
    """The enum that has most of a list's entries, and that they or the words before them name."""
    table = listings.table
    qualifiers = {entry.qualifier for entry in names.entries} - {""}
    said = qualifiers or re.findall(r"[A-Za-z_][\w:]*\w", f"{names.label} {names.heading}"[:600], re.ASCII)
    if len(qualifiers) > 1:
        return None
    listed = {entry.name for entry in names.entries}
    shared = {
        symbol: len(listed.intersection(table.member_names(symbol.qualified)))
        for word in dict.fromkeys(said)
        for symbol in table.named(last_name(word))
        if symbol.kind == "enum" and lies_in(symbol.qualified, word)
    }
    best = max(shared, key=lambda symbol: shared[symbol], default=None)
    is_all_qualified = all(entry.qualifier for entry in names.entries)
    return best if best and 2 * shared[best] > len(listed) - is_all_qualified else None


def entry_faults(listings: Listings, names: NameList, enum: Symbol) -> Iterator[ListingFault]:
    reals = list(definitions_of(listings, enum))
    real = {each.name: each for each in enumerators_of(listings.table, enum)}
    written = {each.name for other in reals for each in other.definition.enumerators}
    mentioned = set(re.findall(r"\w+", names.section, re.ASCII))
    absent = [name for name in real if name not in mentioned]
    for entry in names.entries:
        if entry.name not in written and not any(
            listings.table.lookup(q, entry.name) for q in _namesakes(listings, enum)
        ):
            meant = suggestion(entry.name, real)
            absent = [name for name in absent if name != meant]
            edits = (Edit(entry.place, meant),) if respelling(entry.name, real) else ()
            said = f"it has no `{entry.name}`" + (f", but `{meant}`" if meant else "")
            yield ListingFault(f"extra {entry.name}", said, entry.place, edits)
        elif entry.value_place and entry.name in real and _differs((entry.value,), real[entry.name], reals):
            value = _value_of(real[entry.name])
            said = f"`{entry.name}` is {value}, not {entry.value}"
            edits, is_proven = (Edit(entry.value_place, value),), listings.assumes_own or not entry.is_mapped
            yield ListingFault(
                f"value {entry.name}", said, entry.value_place, edits, unsafe=True, is_proven=is_proven
            )
    if _claims_all(listings, names, enum):
        place: Place = names.entries[0].place
        for name in absent:
            if not _SENTINEL.search(name) and not _is_second_name(real[name], real, mentioned):
                yield ListingFault(f"missing {name}", f"`{name}` is missing", place)


def _namesakes(listings: Listings, enum: Symbol) -> list[str]:
    return [
        symbol.qualified for symbol in listings.table.named(enum.name) if symbol.kind in ("enum", "class")
    ]


def _is_second_name(enumerator: Parameter, real: dict[str, Parameter], mentioned: set[str]) -> bool:
    return bool(enumerator.type) and any(
        e.type == enumerator.type and name in mentioned for name, e in real.items()
    )


def _claims_all(listings: Listings, names: NameList, enum: Symbol) -> bool:
    """An op's page lists the values that the op takes. Only a list of the enum itself has to be whole."""
    api = listings.facts.settings.api
    if says(api.partial_cues, f"{names.label} {names.heading}"):
        return False
    others = re.sub(rf"(?:\w+::)*{re.escape(enum.name)}", "", names.heading)
    is_its_section = others != names.heading and not re.search(
        r"[^\W\d]", re.sub(any_of(api.enum_cues), "", others, flags=re.IGNORECASE)
    )
    return is_its_section or (enum.name in names.label and bool(says(api.enum_cues, names.label)))
