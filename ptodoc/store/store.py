"""Derives facts on request, and reuses each until one of its own requests gives another answer.

A fact that is derived again and comes out the same leaves its dependants alone.
"""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import msgspec

from ptodoc.model.facts import Fact, K, Key, PathKind, T
from ptodoc.model.failure import Failure
from ptodoc.model.settings import Settings
from ptodoc.store.cache import Snapshot, Values
from ptodoc.store.decoding import fact_named, key_decoder, value_decoder
from ptodoc.store.graph import Graph, Node, Request, pack, unpack
from ptodoc.store.inputs import ENVIRONMENT, FILE, IGNORED, INPUTS, KIND, LISTING, SIBLING, STAMP
from ptodoc.workspace.files import files_matching
from ptodoc.workspace.tree import Listing, Seen, Tree, decode, digest

if TYPE_CHECKING:
    from ptodoc.store.scheduler import Scheduler

_SPARE_TRACES = 10_000  # room for other selections of rules and other branches
_FEW = 2  # facts that are verified one by one
_ONE_WORD = msgspec.msgpack.Decoder(tuple[str])
_OF_SIBLING = msgspec.msgpack.Decoder(tuple[str, Request])


class Store(ABC):
    """Implements `Sources` for one project. It lives on while the files change: see `take`."""

    def __init__(
        self,
        tree: Tree,
        settings: Settings,
        snapshot: Snapshot,
        values: Values,
        scheduler: "Scheduler",
        scratch: str,
    ) -> None:
        self.root = tree.root
        self.settings = settings
        self.tree = tree
        self.scheduler = scheduler
        self.graph = snapshot.graph
        self.derived: dict[Request, None] = {}  # those whose functions ran here
        self.settled: dict[
            Request, int
        ] = {}  # each with its trace as things are, after those that it rests on
        self.before_deriving: Callable[[], None] | None = None  # it may raise, to drop outdated work
        self._scratch = scratch
        self._stored = values
        self._limit = snapshot.limit
        self._valid: set[int] = set()  # the settled traces, to verify a node in one step
        self._values: dict[Request, Any] = {}
        self._wanted: set[Request] = set()  # by the store's own users, and not by a fact
        self._asked: list[dict[int, None]] = []  # the traces of each function under way, in order
        self._failed: dict[Request, tuple[Failure, list[int]]] = {}  # each with what it had asked for
        self._prepared = 0  # calls of `prepare`

    @abstractmethod
    def sibling(self, name: str) -> "Store":
        """The store of a checkout in `settings.sources`."""

    def get(self, fact: Fact[T, *Key], /, *key: *Key, source: str = "") -> T:
        if not fact.kept and not source:
            return fact.derive(self, *key)
        request = pack(fact.name, key)
        if source:
            self._ask(pack(SIBLING, (source, request)))
            return self.sibling(source).get(fact, *key)
        self._ask(request)
        return self._value(fact, request)

    def _value(self, fact: Fact[T, *Key], request: Request) -> T:
        if request not in self._values:
            if data := self._stored.of(self.graph.nodes[request], self.graph):
                self._values[request] = value_decoder(fact).decode(data)
            else:
                self._run(request)
        value: T = self._values[request]
        return value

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
        waiting = [key for key in dict.fromkeys(keys) if self.pending(fact, [key])]
        count = -(-len(waiting) // size) if len(waiting) > 1 else 0
        groups = [tuple(waiting[at::count]) for at in range(count)]  # neighbours are apt to fail alike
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
        self._ask(pack(KIND, (path,)))
        return self.tree.kind(path)

    def listing(self, folder: str) -> Listing:
        self._ask(pack(LISTING, (folder,)))
        return self.tree.listing(folder)

    def ignored(self) -> tuple[str, ...] | None:
        self._ask(pack(IGNORED, ("",)))
        return self.tree.ignored()

    @property
    def moment(self) -> object:
        return self.tree

    def unsaved(self) -> Mapping[str, bytes]:
        return self.tree.unsaved

    def unpack(self) -> None:
        self.tree.unpack()

    def read(self, path: str) -> bytes:
        self._ask(pack(FILE, (path,)))
        return self.tree.read(path)

    def text(self, path: str) -> str:
        return decode(self.read(path))

    def environment(self, name: str) -> str:
        self._ask(pack(ENVIRONMENT, (name,)))
        return os.environ.get(name, "")

    def stamp(self, path: str) -> str:
        return self.graph.answer(self._ask(pack(STAMP, (path,))))

    def scratch_file(self, name: str) -> str:
        return f"{self._scratch}/{name}.cache"

    def take(self, tree: Tree, changed: Iterable[str] | None = None) -> None:
        """Go on with the files as `tree` has them. If only the contents of some have `changed`, name them."""
        if self.tree.disturbed:  # what was derived may not match the digests that it was filed under
            for request in self.derived:
                self._forget(request)
            self.derived, changed = {}, None
        self.tree, self._failed = tree, {}
        if changed is not None and not self._is_overgrown():
            self._unsettle({self.settled.get(pack(FILE, (path,)), -1) for path in changed})
            return
        kept = self._kept()
        self.graph, self._limit = kept.graph, kept.limit
        self._values = {
            request: value for request, value in self._values.items() if request in kept.graph.nodes
        }
        self.derived = {request: None for request in self.derived if request in kept.graph.nodes}
        self.settled, self._valid = {}, set()
        self.sweep(kept.observed)

    def snapshot(self) -> Snapshot | None:
        """What the next run should start from, or None if the cache is best left as it is."""
        learnt = self.tree.learnt
        if self.tree.disturbed or not (self.derived or learnt.digests or learnt.listings):
            return None
        return self._kept()

    def _is_overgrown(self) -> bool:
        return len(self.graph.traces) > self._limit

    def _kept(self) -> Snapshot:
        """Everything, until there is too much of it. Then only what is in use."""
        nodes, seen, limit = self.graph.nodes, self.tree.known(), self._limit
        observed = [trace for request, trace in self.settled.items() if request not in nodes]
        ordered = {request: nodes[request] for request in self.settled if request in nodes} | nodes
        graph = Graph(self.graph.traces, ordered)
        if limit and self._is_overgrown():
            used, limit = graph.beneath(self._wanted), 0
            graph = Graph().absorb(graph, (request for request in ordered if request in used))
            observed = [graph.number_from(self.graph, t) for t in observed if self.graph.request(t) in used]
            seen = Seen({p: d for p, d in seen.digests.items() if pack(FILE, (p,)) in used}, seen.listings)
        return Snapshot(seen, observed, graph, limit or 2 * len(graph.traces) + _SPARE_TRACES)

    def sweep(self, observed: list[int]) -> None:
        """Settle, in one pass, all that nothing has touched. The rest is looked into when it is asked for."""
        graph, settled, valid = self.graph, self.settled, self._valid
        for trace in observed:
            request = graph.request(trace)
            try:
                if self._observe(request, only_at_hand=True) == graph.answer(trace):
                    self.settle(request, trace)
            except Failure:
                continue  # it may no longer be needed
        for request, node in self.graph.nodes.items():
            if valid.issuperset(node.asked):
                settled[request] = node.trace
                valid.add(node.trace)

    def _unsettle(self, doubted: set[int]) -> None:
        """These traces, and all that rest on them, are verified again when they are next asked for."""
        nodes = self.graph.nodes
        for request, trace in list(self.settled.items()):
            node = nodes.get(request)
            if trace in doubted or (node and not doubted.isdisjoint(node.asked)):
                doubted.add(self.settled.pop(request))
        self._valid -= doubted

    def _forget(self, request: Request) -> None:
        self.graph.nodes.pop(request, None)
        self.settled.pop(request, None)
        self._values.pop(request, None)

    def _ask(self, request: Request) -> int:
        trace = self.trace(request)
        if self._asked:
            self._asked[-1][trace] = None
        else:
            self._wanted.add(request)
        return trace

    def trace(self, request: Request) -> int:
        """Settle a request, whatever that takes."""
        if (trace := self.settled.get(request)) is not None:
            return trace
        node = self.graph.nodes.get(request)
        if node is None and (answer := self._observe(request)) is not None:
            return self.settle(request, self.graph.number(request, answer))
        if node is None or not self._holds(node):
            node = self._run(request)
        return self.settle(request, node.trace)

    def settle(self, request: Request, trace: int) -> int:
        self.settled[request] = trace
        self._valid.add(trace)
        return trace

    def adopt(self, graph: Graph, settled: Sequence[int]) -> None:
        """Take over the facts that another process derived from the same files."""
        new = [request for request in graph.nodes if request not in self.settled]
        for request in new:
            self._forget(request)
        self.graph.absorb(graph, new)
        self.derived |= dict.fromkeys(new)
        for trace in settled:
            request = graph.request(trace)
            # A sibling's fact needs the sibling's own store to have it.
            if request not in self.settled and unpack(request)[0] != SIBLING:
                self.settle(request, self.graph.number_from(graph, trace))

    def _observe(self, request: Request, only_at_hand: bool = False) -> str | None:
        """The answer of an input. None for a fact, and `only_at_hand` for one that a sibling must derive."""
        name, key = unpack(request)
        if name in INPUTS:
            return INPUTS[name](self.tree, *_ONE_WORD.decode(key))
        if name != SIBLING or (only_at_hand and not self.is_current(request)):
            return None
        source, request = _OF_SIBLING.decode(key)
        sibling = self.sibling(source)
        return sibling.graph.answer(sibling._ask(request))

    def _holds(self, node: Node) -> bool:
        doubted = {self.graph.request(trace): trace for trace in node.asked if trace not in self._valid}
        if node.spreads and self._many_are_pending(doubted):
            return False  # the function will share them out, and here they would be derived one by one
        # In order: a later request may only make sense while the earlier ones have their old answers.
        try:
            return all(self.trace(request) == trace for request, trace in doubted.items())
        except Failure:
            return False  # the function meets it too, and may deal with it

    def _many_are_pending(self, requests: Iterable[Request]) -> bool:
        try:
            return sum(not self.is_current(request) for request in requests) > _FEW
        except Failure:
            return True

    def is_current(self, request: Request) -> bool:
        """Whether the answer is at hand without running a function."""
        if request in self.settled:
            return True
        node = self.graph.nodes.get(request)
        if node is None:
            name, key = unpack(request)
            if name != SIBLING:
                return name in INPUTS
            source, request = _OF_SIBLING.decode(key)
            return source in self.settings.sources and self.sibling(source).is_current(request)
        for trace in node.asked:
            if trace not in self._valid:
                earlier = self.graph.request(trace)
                if not self.is_current(earlier) or self.trace(earlier) != trace:
                    return False
        self.settle(request, node.trace)
        return True

    def _run(self, request: Request) -> Node:
        if request not in self._failed:
            if self.before_deriving:
                self.before_deriving()
            name, key = unpack(request)
            fact, prepared = fact_named(name), self._prepared
            asked: dict[int, None] = {}
            self._asked.append(asked)
            try:
                value = fact.derive(self, *key_decoder(fact).decode(key))
                return self._file(request, value, list(asked), spreads=self._prepared > prepared)
            except Failure as failure:
                self._failed[request] = failure, list(asked)
            finally:
                self._asked.pop()
        problem, causes = self._failed[request]
        if self._asked:  # a fact that deals with the failure must run again once its cause is mended
            self._asked[-1].update(dict.fromkeys(causes))
        raise problem

    def _file(self, request: Request, value: object, asked: list[int], spreads: bool = False) -> Node:
        self._values[request] = value
        data = msgspec.msgpack.encode(value)
        self.derived[request] = None
        trace = self.graph.number(request, digest(data))
        node = self.graph.nodes[request] = Node(trace, asked, data, spreads)
        return node
