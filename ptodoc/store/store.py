"""What readers and checks see of the store: facts, files, and ways to share out work."""

import os
from abc import abstractmethod
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from ptodoc.model.facts import Fact, K, Key, PathKind, T
from ptodoc.model.settings import Settings
from ptodoc.store.cache import Values
from ptodoc.store.deriver import Deriver
from ptodoc.store.graph import Request, pack
from ptodoc.store.inputs import (
    ENVIRONMENT,
    FILE,
    IGNORED,
    INPUTS,
    KIND,
    LINKED,
    LISTING,
    LOCATION,
    SIBLING,
    STAMP,
)
from ptodoc.workspace.files import files_matching
from ptodoc.workspace.tree import Listing, Tree, decode

if TYPE_CHECKING:
    from ptodoc.store.scheduler import Scheduler


class Store(Deriver):
    """Implements `Sources` for one project."""

    def __init__(
        self, tree: Tree, settings: Settings, values: Values, scheduler: "Scheduler", scratch: str
    ) -> None:
        super().__init__(tree, values)
        self.root = tree.root
        self.settings = settings
        self.scheduler = scheduler
        self._scratch = scratch

    @abstractmethod
    def sibling(self, name: str) -> "Store":
        """The store of a checkout in `settings.sources`."""

    @abstractmethod
    def opened_siblings(self) -> Mapping[str, "Store"]: ...

    def has_sibling(self, name: str) -> bool:
        return name in self.settings.sources

    def get(self, fact: Fact[T, *Key], /, *key: *Key, source: str = "") -> T:
        if not fact.kept and not source:
            return fact.derive(self, *key)
        request = pack(fact.name, key)
        if source:
            self._note(SIBLING, source, request)
            return self.sibling(source).get(fact, *key)
        self._ask(request)
        return self._value(fact, request)

    def many(self, fact: Fact[T, K], keys: Sequence[K]) -> list[T]:
        self.prepare(fact, keys)
        return [self.get(fact, key) for key in keys]

    def prepare(self, fact: Fact[T, K], keys: Sequence[K]) -> None:
        self.prepare_each(fact, [(key,) for key in keys])

    def prepare_each(self, fact: Fact[T, *Key], keys: Sequence[tuple[*Key]]) -> None:
        self._prepared += 1
        self.scheduler.run(self, self.pending(fact, keys), fact.slow)

    def prepare_together(
        self,
        fact: Fact[T, *Key],
        keys: Sequence[tuple[*Key]],
        batch: Fact[list[T | None], tuple[tuple[*Key], ...]],
        size: int,
    ) -> None:
        alike: dict[object, list[tuple[*Key]]] = defaultdict(list)
        for key in (key for key in dict.fromkeys(keys) if self.pending(fact, [key])):
            alike[next(iter(key))].append(key)
        groups: list[tuple[tuple[*Key], ...]] = []
        for waiting in alike.values():
            count = -(-len(waiting) // size) if len(waiting) > 1 else 0
            groups += (tuple(waiting[at::count]) for at in range(count))  # neighbours are apt to fail alike
        self.prepare(batch, groups)
        for group in groups:
            self.trace(request := pack(batch.name, (group,)))
            asked = self.graph.nodes[request].asked
            for key, value in zip(group, self._value(batch, request), strict=True):
                if value is not None:
                    self.settle(each := pack(fact.name, key), self._file(each, value, asked).trace)
        self.prepare_each(fact, keys)

    def pending(self, fact: Fact[T, *Key], keys: Sequence[tuple[*Key]]) -> list[Request]:
        """The requests for which the function may have to run."""
        requests = dict.fromkeys(pack(fact.name, key) for key in keys) if fact.kept else ()
        return [request for request in requests if not self.is_current(request)]

    def files(self, patterns: Sequence[str]) -> tuple[str, ...]:
        return files_matching(self, tuple(patterns)) if any(patterns) else ()

    def kind(self, path: str) -> PathKind:
        self._note(KIND, path)
        return self.tree.kind(path)

    def listing(self, folder: str) -> Listing:
        self._note(LISTING, folder)
        return self.tree.listing(folder)

    def is_linked(self, path: str) -> bool:
        self._note(LINKED, path)
        return bool(INPUTS[LINKED](self.tree, path))

    def ignored(self) -> tuple[str, ...] | None:
        self._note(IGNORED, "")
        return self.tree.ignored()

    def location(self) -> str:
        self._note(LOCATION, "")
        return self.root

    @property
    def moment(self) -> object:
        return self.tree

    def unsaved(self) -> Mapping[str, bytes]:
        return self.tree.unsaved

    def unpack(self) -> None:
        self.tree.unpack()

    def read(self, path: str) -> bytes:
        self._note(FILE, path)
        return self.tree.read(path)

    def text(self, path: str) -> str:
        return decode(self.read(path))

    def environment(self, name: str) -> str:
        self._note(ENVIRONMENT, name)
        return os.environ.get(name, "")

    def stamp(self, path: str) -> str:
        self._note(STAMP, path)
        return INPUTS[STAMP](self.tree, path)

    def scratch_file(self, name: str) -> str:
        return f"{self._scratch}/{name}.cache"

    def _note(self, name: str, *key: object) -> None:
        """The fact under way rests on this input."""
        if self._asked:
            self._ask(pack(name, key))
