"""api/definition-mismatch."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from ptodoc.analysis.api.definitions import definitions_of, symbols_meant
from ptodoc.analysis.api.excuses import Excuses
from ptodoc.analysis.api.listings import Listings
from ptodoc.analysis.api.scopes import is_class, is_deprecated
from ptodoc.analysis.api.types import Types
from ptodoc.analysis.claims.enum_lists import name_lists
from ptodoc.checks.api._constant_sets import check_sets
from ptodoc.checks.api._definition_faults import DefinitionFaults
from ptodoc.checks.api._enums import entry_faults, enum_listed, enumerator_faults
from ptodoc.checks.api._faults import ListingFault, summary
from ptodoc.checks.api._rewriting import Rewriter
from ptodoc.model.api import last_name, qualify
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Finding, Note, Place, Unchecked
from ptodoc.model.settings.section import says
from ptodoc.model.snippet import Definition
from ptodoc.model.symbol import Symbol
from ptodoc.model.wording import suggestion
from ptodoc.readers.markdown.page import read_page

_RULE = "api/definition-mismatch"


def check(facts: Facts, path: str) -> Iterator[Finding | Unchecked]:
    yield from check_sets(facts, path)
    if facts.settings.api.headers:
        comparison = _Comparison(facts, path)
        yield from comparison.in_fences()
        yield from comparison.lists()


class _Comparison:
    def __init__(self, facts: Facts, path: str) -> None:
        self.api = facts.settings.api
        self.page = read_page(facts, path)
        self.listings = Listings(facts, path)
        self.table = self.listings.table
        self.excuses = Excuses(facts, path)
        self.rewriter = Rewriter(facts, path)

    def in_fences(self) -> Iterator[Finding | Unchecked]:
        definitions = self.listings.snippets.definitions
        # No enum is defined twice, so all but the last in a fence are earlier versions.
        latest = {(each.fence, each.scope, each.name): each for each in definitions if each.enumerators}
        for shown in definitions:
            if symbols := symbols_meant(self.listings, shown):
                shown = replace(shown, renamed=self.listings.renaming(shown.owner))
                compared = [(symbol, self._faults(shown, symbol)) for symbol in symbols]
                symbol, faults = min(compared, key=lambda pair: _gravity(pair[1]))
                excuse = (self._excuse(shown) or self._inherited(shown, symbol)) if faults else ""
                if latest.get((shown.fence, shown.scope, shown.name), shown).place != shown.place:
                    excuse = "the page goes on to show another version of it"
                if not self.listings.assumes_own and shown.kind == "class" and self._has_alias(shown):
                    excuse = "an alias has that name too"
                is_certain = len(symbols) == 1 and self._is_in_named_class(shown, symbol)
                is_certain &= self.listings.assumes_own and shown.kind != "macro"  # readers define those too
                yield from self._outcomes(symbol, faults, excuse, is_certain)
            elif shown.owner and not shown.is_specialization:
                yield from self._unknown_member(shown, shown.owner)

    def lists(self) -> Iterator[Finding | Unchecked]:
        for names in name_lists(self.page, self.api):
            if enum := enum_listed(self.listings, names):
                entries, faults = {entry.place: entry for entry in names.entries}, []
                for fault in entry_faults(self.listings, names, enum):
                    entry = entries.get(fault.place) if fault.subject.startswith("extra") else None
                    if denial := entry and self.excuses.of_mention(entry.passage, *entry.span):
                        yield Unchecked(fault.place, _RULE, denial)
                    else:
                        faults.append(fault)
                yield from self._outcomes(enum, faults, "", is_certain=True)

    def _has_alias(self, shown: Definition) -> bool:
        return any(symbol.kind == "alias" for symbol in self.table.named(shown.name))

    def _excuse(self, shown: Definition) -> str:
        if (shown.kind == "class" or shown.owner) and self.excuses.is_sketch(shown.place):
            return "the page calls it a sketch"
        if self.excuses.is_contract(shown.place):
            return "the page shows what users have to implement"
        listing = shown.place if shown.kind == "class" else shown.owner
        if listing and self.listings.may_be_namesake(listing):
            return "it may be an example's own class of that name"
        listed = qualify(shown.scope, shown.name) if shown.kind == "class" else shown.scope
        doubt = self.listings.doubt_about(listed) if shown.kind == "class" or shown.owner else ""
        return doubt or self.excuses.of(shown.place if shown.body else shown.extent)

    def _is_in_named_class(self, shown: Definition, symbol: Symbol) -> bool:
        """Whether the page names a member's own class, and not a derived class or an alias."""
        if shown.kind in ("class", "enum") or not is_class(self.table, symbol.scope):
            return True
        named = {last_name(shown.scope)} if shown.scope else self.listings.topics.words(shown.place.line)
        return last_name(symbol.scope) in named

    def _inherited(self, shown: Definition, symbol: Symbol) -> str:
        """A template's member is spelt with its parameters, and a mixin may replace any member."""
        if self._is_in_named_class(shown, symbol):
            return ""
        listings, types = self.listings, Types(self.table, symbol.scope)
        owners = (
            listings.listed_class(shown.owner) if shown.owner else listings.topics.classes(shown.place.line)
        )
        if types.class_parameters(symbol.scope) or any(map(listings.scopes.has_unknown_base, owners)):
            return f"{shown.name} comes from a template, whose arguments are not known"
        return ""

    def _unknown_member(self, shown: Definition, listing: Place) -> Iterator[Finding | Unchecked]:
        table, owners = self.table, self.listings.listed_class(listing)
        if not owners or any(table.lookup(owner, shown.name) for owner in owners):
            return
        close = suggestion(shown.name, table.member_names(owners[0]))
        said = f"it has no `{shown.name}`" + (f", but `{close}`" if close else "")
        outer = owners[0].rpartition("::")[0]
        if outer and shown.body and table.lookup(outer, shown.name):
            said = f"`{shown.name}` is not in it, but in {outer}"
        is_known = all(table.is_complete(owner, shown.name) for owner in owners)
        excuse = self._excuse(shown) if is_known else f"{owners[0]} may have members that were not read"
        for symbol in self.listings.scopes.lineage(owners[0])[:1]:
            yield from self._outcomes(
                symbol, [ListingFault(f"extra {shown.name}", said, shown.place)], excuse, True
            )

    def _faults(self, shown: Definition, symbol: Symbol) -> list[ListingFault]:
        """A page that agrees with any `#if` branch is right."""
        reals = list(definitions_of(self.listings, symbol))
        if not reals or not reals[0].is_compiled:
            return [ListingFault("", "its definition could not be read", shown.place, is_proven=False)]
        is_partial = self._is_partial(shown)
        each = [
            DefinitionFaults(self.listings, self.rewriter, shown, real).found(is_partial) for real in reals
        ]
        faults = each[0] if all(_gravity(found)[0] for found in each) else min(each, key=_gravity)
        if len({real.definition.place.line for real in reals[1:]}) > 1:  # no fix chooses between branches
            faults = [replace(fault, edits=()) for fault in faults]
        if shown.kind == "enum":
            faults += enumerator_faults(shown, reals, is_partial, self.rewriter)
        if shown.kind == "class" and not is_partial:
            faults += self._missing_fields(shown, symbol)
        return faults

    def _missing_fields(self, shown: Definition, symbol: Symbol) -> Iterator[ListingFault]:
        """A listing of a class's data has to be whole. Nobody expects that of its functions."""
        is_proven = self.listings.assumes_own  # an ordinary library abridges without saying so
        listed = {each.name for each in self.listings.members_of(shown.place) if isinstance(each, Definition)}
        members = self.table.members(symbol.qualified)
        fields = [member for member in members if member.kind == "field" and member.access == "public"]
        has_forms = any(other.is_specialization for other in self.table.named(symbol.name))
        if has_forms or listed.isdisjoint(field.name for field in fields):
            return
        for field in fields:
            is_for_users = not field.name.endswith("_") and not is_deprecated(field)
            if field.name not in listed and field.targets == symbol.targets and is_for_users:
                yield ListingFault(
                    f"missing {field.name}", f"`{field.name}` is missing", shown.place, is_proven=is_proven
                )

    def _is_partial(self, shown: Definition) -> bool:
        """Whether the listing, a comment in it or the words before it say that it leaves things out."""
        in_comment = any(says(self.api.omission_cues, comment) for comment in shown.comments)
        return (
            shown.is_elided
            or in_comment
            or bool(says(self.api.partial_cues, self.excuses.lead_in(shown.place)))
        )

    def _outcomes(
        self, symbol: Symbol, faults: Sequence[ListingFault], excuse: str, is_certain: bool
    ) -> Iterator[Finding | Unchecked]:
        is_member = symbol.kind in ("field", "variable", "alias") and is_class(self.table, symbol.scope)
        title = f"{last_name(symbol.scope)}::{symbol.name}" if is_member else symbol.name
        proven = [fault for fault in faults if fault.is_proven]
        if faults and (excuse or not proven):
            doubt = "on purpose" if faults[0].subject.startswith("missing") else "the same"
            yield Unchecked(
                faults[0].place, _RULE, excuse or f"{title}: {faults[0].text}, which may be {doubt}"
            )
        elif proven:
            # Fixes may touch each other, so each pass takes one. But none starts what cannot be finished.
            is_fixable = all(fault.edits for fault in proven)
            yield Finding(
                _RULE,
                proven[0].place,
                f"{title} is not defined like this: {summary([fault.text for fault in proven])}",
                title,
                related=(Note(symbol.place, "defined"),),
                edits=proven[0].edits if is_fixable else (),
                unsafe=is_fixable and (not is_certain or any(fault.unsafe for fault in proven)),
                subjects=tuple(dict.fromkeys(fault.subject for fault in proven)),
            )


def _gravity(faults: Sequence[ListingFault]) -> tuple[int, int]:
    return sum(fault.is_proven for fault in faults), len(faults)
