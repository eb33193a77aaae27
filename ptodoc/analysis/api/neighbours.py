"""What the declarations that share a fence tell of their class, where the page names none."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from ptodoc.analysis.api.listings import Listings
from ptodoc.analysis.api.scopes import is_class, is_private


class Neighbours:
    def __init__(self, listings: Listings) -> None:
        self.table = listings.table
        self.scopes = listings.scopes
        self.snippets = listings.snippets
        self._supports: dict[int, Counter[str]] = {}

    def owners(self, name: str) -> list[str]:
        methods = (s for s in self.table.named(name) if s.kind == "method" and s.access != "private")
        scopes = list(dict.fromkeys(s.scope for s in methods if is_class(self.table, s.scope)))
        return [scope for scope in scopes if not is_private(scope)] or scopes

    def support(self, fence: int) -> Counter[str]:
        """For each class, how many of a fence's names it has."""
        if fence not in self._supports:
            names = self.names_in(fence)
            owners = {owner for name in names for owner in (*self.owners(name), *self.scopes.classes(name))}
            counts = {owner: sum(self._has(owner, name) for name in names) for owner in owners}
            self._supports[fence] = Counter(counts)
        return self._supports[fence]

    def shows_member(self, fence: int, owners: Iterable[str]) -> bool:
        """Whether a fence has a member of one of the classes that cannot be a free function."""
        names = [n for n in self.names_in(fence) if all(s.kind != "function" for s in self.table.named(n))]
        return any(self._has(owner, name) for owner in owners for name in names)

    def spans_classes(self, fence: int, owners: Iterable[str]) -> bool:
        """Whether each of the classes lacks a function of the fence that only other classes have."""
        kinds = {name: {s.kind for s in self.table.named(name)} for name in self.names_in(fence)}
        names = [name for name, found in kinds.items() if found & {"method", "function"} == {"method"}]
        return not any(all(self._has(owner, name) for name in names) for owner in owners)

    def _has(self, owner: str, name: str) -> bool:
        return bool(self.table.lookup(owner, name)) or owner in self.scopes.classes(name)

    def names_in(self, fence: int) -> set[str]:
        return self._loose_names.get(fence, set())

    @cached_property
    def _loose_names(self) -> dict[int, set[str]]:
        names: dict[int, set[str]] = {}
        for shown in (*self.snippets.declarations, *self.snippets.unlabelled):
            if not shown.owner and shown.is_evident:
                names.setdefault(shown.fence, set()).add(shown.overload.name)
        return names
