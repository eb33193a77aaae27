"""How a shown class head, alias, variable or macro differs from one of the header's definitions."""

from collections.abc import Iterator

from msgspec.structs import replace

from ptodoc.analysis.api.definitions import Real
from ptodoc.analysis.api.listings import Listings
from ptodoc.analysis.api.overload_match import compare_heads
from ptodoc.analysis.api.types import Types, meaning
from ptodoc.checks.api._faults import ListingFault
from ptodoc.checks.api._rewriting import Rewriter
from ptodoc.model.api import Macro, Tokens, spell
from ptodoc.model.finding import Edit, Place
from ptodoc.model.snippet import Definition
from ptodoc.readers.cpp.text.written import is_configurable


class DefinitionFaults:
    def __init__(self, listings: Listings, rewriter: Rewriter, shown: Definition, real: Real) -> None:
        self._listings = listings
        self._rewriter = rewriter
        self._shown = shown
        self._real = real
        self._types = Types(
            listings.table, real.symbol.qualified if shown.kind == "class" else real.symbol.scope
        )
        pairs = zip(shown.template or (), real.definition.template or (), strict=False)
        self._names = shown.renamed | {mine.name: theirs.name for mine, theirs in pairs}

    def found(self, is_partial: bool) -> list[ListingFault]:
        if self._shown.macro and self._real.definition.macro:
            return list(self._of_macro(self._shown.macro, self._real.definition.macro))
        head = list(self._of_template(is_partial))
        if self._types.is_cautious and not self._listings.topics.is_about_class():
            head = [replace(fault, is_proven=False) for fault in head]  # a guide may show a simpler one
        return [*head, *self._of_bases(), *self._of_type(), *self._of_value()]

    def _of_template(self, is_partial: bool) -> Iterator[ListingFault]:
        shown = self._shown
        if shown.template is None:
            return
        for difference in compare_heads(self._types, shown.template, self._real.definition.template or ()):
            mine, theirs, subject = difference.shown, difference.real, difference.subject
            is_default = difference.what == "default"
            if mine and theirs and (mine.default or not is_default):
                # A default may stand on a forward declaration, and a page need not repeat it.
                is_proven = difference.is_proven and (bool(theirs.default) or not is_default)
                edits = (Edit(mine.place, str(theirs)),) if mine.name == theirs.name else ()
                said = f"the template parameter `{mine}` is `{theirs}`"
                yield ListingFault(subject, said, mine.place, edits, is_proven=is_proven)
            elif mine and not theirs and mine.name:
                yield ListingFault(subject, f"it has no template parameter `{mine}`", mine.place)
            elif theirs and theirs.default == ("void",):
                continue  # it only serves to choose a specialization
            elif theirs and not mine and theirs.name and (theirs.required or not is_partial):
                yield ListingFault(subject, f"the template parameter `{theirs}` is missing", shown.place)

    def _of_bases(self) -> Iterator[ListingFault]:
        symbol, direct = self._real.symbol, self._real.definition.bases
        for base in self._shown.bases:
            names = {
                *map(_base_name, direct),
                *(s.name for s in self._listings.scopes.lineage(symbol.qualified)),
            }
            is_alias = any(self._types.same(base, other, self._names) for other in direct)
            if _base_name(base) not in names and not is_alias:
                said = f"it has no base `{spell(base)}`"
                is_proven = all(symbol.refers_to) and not (self._types.is_cautious and "<" in base)
                yield ListingFault(f"base {spell(base)}", said, self._shown.place, is_proven=is_proven)

    def _of_type(self) -> Iterator[ListingFault]:
        shown, real = self._shown, self._real.definition
        is_scoped = shown.kind == "enum" and len(real.keywords) > 1
        if shown.kind == "enum" and is_scoped != (len(shown.keywords) > 1):
            yield ListingFault("keyword", f"it is an `{' '.join(real.keywords)}`", shown.place)
        type_ = real.type or (("int",) if is_scoped else ())
        # `using json = lib::json;` only shortens the library's name.
        if not (shown.type_place and type_) or (shown.kind == "alias" and shown.name in shown.type):
            return
        if not (same := self._types.same_result(shown.type, type_, self._names)):
            yield self._replacement("type", shown.type, type_, shown.type_place, same is False)

    def _of_value(self) -> Iterator[ListingFault]:
        shown, symbol, value = self._shown, self._real.symbol, self._real.definition.value
        if not shown.value_place or not value:
            return
        same = self._types.same_value(shown.value, value, self._names)
        is_compiled = self._real.is_compiled or self._real.definition.place.line == symbol.place.line
        if same is None and symbol.number is not None and is_compiled:
            value = (str(symbol.number),)
            same = self._types.same_value(shown.value, value, self._names)
        if not same:
            yield self._replacement("value", shown.value, value, shown.value_place, same is False)

    def _of_macro(self, mine: Macro, theirs: Macro) -> Iterator[ListingFault]:
        shown, lists = self._shown, (mine.parameters, theirs.parameters)
        counts = {None if names is None else len(names) for names in lists}
        is_variadic = any(names and names[-1] in ("...", "__VA_ARGS__") for names in lists)
        if mine.parameters is None and not mine.body:
            return  # it only names the macro
        if len(counts) > 1 and (None in counts or not is_variadic):
            takes = "no arguments" if theirs.parameters is None else f"({', '.join(theirs.parameters)})"
            yield ListingFault("parameters", f"it takes {takes}", shown.place)
        # Where users may define a macro themselves, a page's `#define` shows how.
        elif shown.value_place and not is_configurable(
            self._listings.facts, self._real.symbol.place.path, shown.name
        ):
            names = dict(zip(mine.parameters or (), theirs.parameters or (), strict=False))
            same = bool(theirs.body) and self._types.same_value(_bare(mine.body), _bare(theirs.body), names)
            if not same:
                is_proven = same is False and bool(theirs.body) and not mine.parameters
                yield self._replacement("value", mine.body, theirs.body, shown.value_place, is_proven)

    def _replacement(
        self, what: str, mine: Tokens, theirs: Tokens, place: Place, is_proven: bool
    ) -> ListingFault:
        # An array's bound stands behind its name, and the page's names for parameters would be lost.
        is_plain = "]" not in (*mine[-1:], *theirs[-1:]) and all(a == b for a, b in self._names.items())
        is_stated = self._rewriter.states(self._shown.name, spell(mine))
        edits = (Edit(place, spell(theirs)),) if is_plain and not is_stated else ()
        said = f"its {what} is `{spell(theirs)}`, not `{spell(mine)}`"
        return ListingFault(what, said, place, edits, is_proven=is_proven)


def _base_name(base: Tokens) -> str:
    return "".join(meaning(base[: base.index("<")] if "<" in base else base, {})[-1:])


def _bare(body: Tokens) -> Tokens:
    return tuple(word for word in body if word not in ("(", ")"))
