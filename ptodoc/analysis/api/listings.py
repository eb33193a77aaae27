"""Which of the library's classes each listing of a class on a page shows."""

from functools import cached_property

from ptodoc.analysis.api.scopes import (
    Scopes,
    Topics,
    is_private,
)
from ptodoc.model.api import last_name, qualify
from ptodoc.model.facts import Facts
from ptodoc.model.finding import Place
from ptodoc.model.snippet import Definition, Shown
from ptodoc.readers.cpp.text.snippets import read_snippets
from ptodoc.readers.cpp.text.written import definition_of
from ptodoc.readers.markdown.page import read_page


class Listings:
    """One page's listings, held against the library's scopes."""

    def __init__(self, facts: Facts, path: str) -> None:
        self.facts = facts
        self.path = path
        self.assumes_own = facts.settings.claims.assume_own
        self.snippets = read_snippets(facts, path)
        self.scopes = Scopes(facts)
        self.table = self.scopes.table
        self.topics = Topics(facts, read_page(facts, path), self.scopes)
        self._listed: dict[Place, list[str]] = {}

    def listed_class(self, place: Place) -> list[str]:
        """The library's classes that the listing of a class shows, unless it is an example's own."""
        if place not in self._listed:
            definition = self._definitions[place]
            self._listed[place] = self._listed_class(definition) if not definition.is_specialization else []
        return self._listed[place]

    def members_of(self, place: Place) -> list[Shown | Definition]:
        return self._members.get(place, [])

    def renaming(self, listing: Place | None) -> dict[str, str]:
        """The header's names for a listed class's template parameters, where the page has others."""
        if not listing or not (owners := self.listed_class(listing)):
            return {}
        heads = (definition_of(s) for s in self.scopes.lineage(owners[0])[:1] if not s.is_specialization)
        theirs = next((head.template for head in heads if head), None) or ()
        pairs = zip(self._definitions[listing].template or (), theirs, strict=False)
        return {
            mine.name: its.name for mine, its in pairs if mine.name and its.name and mine.name != its.name
        }

    def doubt_about(self, written: str) -> str:
        """Why the listing of a class need not be its declaration."""
        if not is_private(written) and self.scopes.is_internal(last_name(written)):
            return f"{last_name(written)} is internal, so the page may show only the idea of it"
        return ""

    def may_be_namesake(self, place: Place) -> bool:
        """Whether a listing of data shares only a few fields with a class that the page does not name."""
        definition, members = self._definitions[place], self.members_of(place)
        if self.assumes_own or self._names_class(definition) or any(isinstance(m, Shown) for m in members):
            return False
        names = {_name(member) for member in members}
        for scope in self.listed_class(place):
            fields = {s.name for s in self.table.members(scope) if s.kind == "field" and s.access == "public"}
            if 2 * len(fields & names) >= len(fields):
                return False
        return True

    def _names_class(self, definition: Definition) -> bool:
        return bool(definition.scope) or self.topics.mentions(definition.place.line, definition.name)

    def _listed_class(self, definition: Definition) -> list[str]:
        if definition.owner and not self.listed_class(definition.owner):
            return []
        members = self.members_of(definition.place)
        names = {_name(member) for member in members} - {definition.name, f"~{definition.name}"}
        shared = {
            scope: sum(bool(self.table.lookup(scope, name)) for name in names)
            for scope in self.scopes.classes(qualify(definition.scope, definition.name))
        }
        most = max(shared.values(), default=0)
        functions = [member for member in members if isinstance(member, Shown)]
        is_synopsis = bool(functions) and not any(function.has_body for function in functions)
        is_named = self._names_class(definition)
        is_example = definition.fence in self.snippets.examples
        if functions and not (self.assumes_own or is_named or is_synopsis):
            return []  # it implements a class of its own
        is_alike = 2 * most > len(names) if is_example else 2 * most >= len(names) > 0
        if is_alike or (not is_example and (is_named or is_synopsis)):
            return [scope for scope, count in shared.items() if count == most]
        return []

    @cached_property
    def _definitions(self) -> dict[Place, Definition]:
        return {definition.place: definition for definition in self.snippets.definitions}

    @cached_property
    def _members(self) -> dict[Place, list[Shown | Definition]]:
        members: dict[Place, list[Shown | Definition]] = {}
        everything: tuple[Shown | Definition, ...] = (*self.snippets.declarations, *self.snippets.definitions)
        for member in everything:
            if member.owner:
                members.setdefault(member.owner, []).append(member)
        return members


def _name(member: Shown | Definition) -> str:
    return member.overload.name if isinstance(member, Shown) else member.name
