"""Derives facts on request, and reuses each until one of its own requests gives another answer.

A request is "<reader>\\0<key>". Files, listings and siblings' facts are requests that the store answers
itself. A fact that is derived again and comes out the same leaves its dependants alone.
"""

import importlib
import os
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import groupby
from types import GenericAlias
from typing import Any, TypeVar

import msgspec

from ptodoc.model.facts import Fact, K, Key, PathKind
from ptodoc.model.failure import Failure
from ptodoc.model.settings import Settings
from ptodoc.store.cache import Snapshot, Values
from ptodoc.store.graph import Graph, Node
from ptodoc.workspace.files import files_matching
from ptodoc.workspace.tree import Listing, Seen, Tree, decode, digest

T = TypeVar("T")
Progress = Callable[[int, int], None]

_WORTH_FORKING = 0.1  # seconds of work
_SPARE_TRACES = 10_000  # room for other selections of rules and other branches


class Store:
    """Implements `Sources` for one project, as it is at one moment."""

    def __init__(
        self,
        tree: Tree,
        settings: Settings,
        snapshot: Snapshot,
        values: Values,
        jobs: int,
        sibling: Callable[[str], "Store"],
        scratch: str,
    ) -> None:
        self.root = tree.root
        self.settings = settings
        self.jobs = jobs
        self.progress: Progress = lambda done, total: None
        self.cores_are_taken: Callable[[], bool] = lambda: False
        self.tree = tree
        self._sibling = sibling
        self._scratch = scratch
        self._stored = values
        self._limit = snapshot.limit
        self.graph = snapshot.graph
        self.derived: dict[str, None] = {}  # the requests whose readers ran
        self.settled: dict[str, int] = {}  # request: its trace in this run
        self._valid: set[int] = set()  # the same traces, to verify a node in one step
        self._values: dict[str, Any] = {}
        self._asked: list[dict[int, None]] = [{}]  # the traces of each reader under way, in order
        self._prepared = 0  # calls of `prepare`
        self._sweep(snapshot.observed)

    def get(self, fact: Fact[T, *Key], /, *key: *Key, source: str = "") -> T:
        if not fact.kept and not source:
            return fact.derive(self, *key)
        request = _request(fact, key)
        if source:
            self._ask(f"sibling\0{source}\0{request}")
            return self._sibling(source).get(fact, *key)
        self._ask(request)
        if request not in self._values:
            if data := self._stored.of(self.graph.nodes[request], self.graph):
                self._values[request] = _decoder(fact).decode(data)
            else:
                self._run(request, *request.split("\0"))
        value: T = self._values[request]
        return value

    def many(self, fact: Fact[T, K], keys: Sequence[K]) -> list[T]:
        self.prepare(fact, keys)
        return [self.get(fact, key) for key in keys]

    def prepare(self, fact: Fact[T, K], keys: Sequence[K]) -> None:
        self.prepare_each(fact, [(key,) for key in keys])

    def prepare_each(self, fact: Fact[T, *Key], keys: Sequence[tuple[*Key]]) -> None:
        self._prepared += 1
        self._spread(self.pending(fact, keys), _WORTH_FORKING if fact.slow else 0.0)

    def _spread(self, pending: Sequence[str], took: float = 0.0) -> None:
        # Starting alone loads the parsers and shared facts once, and shows whether workers would pay.
        for done, request in enumerate(pending):
            left = len(pending) - done
            if self.jobs > 1 and left > 1 and took * left > _WORTH_FORKING and not self.cores_are_taken():
                from ptodoc.store.workers import working_on

                with working_on(self, [later for later in pending[done:] if not self._is_current(later)]):
                    return
            started = time.perf_counter()
            self.trace(request)
            took = time.perf_counter() - started
            self.progress(done + 1, len(pending))

    def pending(self, fact: Fact[T, *Key], keys: Sequence[tuple[*Key]]) -> list[str]:
        """The requests for which a reader may have to run."""
        requests = dict.fromkeys(_request(fact, key) for key in keys) if fact.kept else ()
        return [request for request in requests if not self._is_current(request)]

    def files(self, patterns: Sequence[str]) -> tuple[str, ...]:
        return files_matching(self, tuple(patterns)) if any(patterns) else ()

    def kind(self, path: str) -> PathKind:
        self._ask(f"kind\0{path}")
        return self.tree.kind(path)

    def listing(self, folder: str) -> Listing:
        self._ask(f"listing\0{folder}")
        return self.tree.listing(folder)

    @property
    def moment(self) -> object:
        return self.tree

    def unsaved(self) -> Mapping[str, bytes]:
        return self.tree._drafts

    def unpack(self) -> None:
        self.tree.unpack()

    def read(self, path: str) -> bytes:
        self.depend(path)
        return self.tree.read(path)

    def text(self, path: str) -> str:
        return decode(self.read(path))

    def depend(self, path: str) -> None:
        self._ask(f"file\0{path}")

    def environment(self, name: str) -> str:
        self._ask(f"environment\0{name}")
        return os.environ.get(name, "")

    def stamp(self, path: str) -> str:
        return self.graph.answer(self._ask(f"stamp\0{path}"))

    def scratch_file(self, name: str) -> str:
        return f"{self._scratch}/{name}.cache"

    def snapshot(self) -> Snapshot | None:
        """What the next run should start from, or None if the cache is best left as it is."""
        seen, learnt = self.tree.seen, self.tree.learnt
        if self.tree.disturbed or not (self.derived or learnt.digests or learnt.listings):
            return None
        nodes, limit = self.graph.nodes, self._limit
        observed = [request for request in self.settled if request not in nodes]
        ordered = {request: nodes[request] for request in self.settled if request in nodes} | nodes
        graph = Graph(self.graph.traces, ordered)
        if limit and len(graph.traces) > limit:
            used, limit = graph.beneath(self._asked[0]), 0
            observed = [request for request in observed if request in used]
            graph = Graph().absorb(graph, (request for request in ordered if request in used))
            seen = Seen({p: d for p, d in seen.digests.items() if f"file\0{p}" in used}, seen.listings)
        seen = Seen(seen.digests | learnt.digests, seen.listings | learnt.listings)
        return Snapshot(seen, observed, graph, limit or 2 * len(graph.traces) + _SPARE_TRACES)

    def _sweep(self, observed: list[str]) -> None:
        """Settle, in one pass, all that nothing has touched. The rest is looked into when it is asked for."""
        for request in observed:
            what, _, key = request.partition("\0")
            try:
                if what != "sibling" or self._sibling_is_current(key):
                    self.trace(request)
            except Failure:
                continue  # it may no longer be needed
        traces, valid = self.settled, self._valid
        for request, node in self.graph.nodes.items():
            if valid.issuperset(node.asked):
                traces[request] = node.trace
                valid.add(node.trace)

    def _sibling_is_current(self, key: str) -> bool:
        name, _, request = key.partition("\0")
        return self._sibling(name)._is_current(request)

    def _ask(self, request: str) -> int:
        trace = self.trace(request)
        self._asked[-1][trace] = None
        return trace

    def trace(self, request: str) -> int:
        if (trace := self.settled.get(request)) is not None:
            return trace
        reader, _, key = request.partition("\0")
        if ":" not in reader:
            return self.settle(request, self.graph.number(f"{request}\0{self._observe(reader, key)}"))
        node = self.graph.nodes.get(request)
        if node is None or not self._holds(node):
            node = self._run(request, reader, key)
        return self.settle(request, node.trace)

    def _observe(self, what: str, key: str) -> str:
        if what == "file":
            return self.tree.digest(key)
        if what == "kind":
            return self.tree.kind(key)
        if what == "environment":
            return digest(os.fsencode(os.environ.get(key, "")))
        if what == "stamp":
            return ":".join(map(str, self.tree.stamp(key) or ()))
        if what == "listing":
            return digest(self.tree.packed_listing(key))
        name, _, request = key.partition("\0")
        sibling = self._sibling(name)
        trace = sibling.trace(request)
        sibling._asked[0][trace] = None  # or the sibling would take it for unused
        return sibling.graph.answer(trace)

    def _holds(self, node: Node) -> bool:
        # In order: a later request may only make sense while the earlier ones have their old answers.
        doubted = {self.graph.request(trace): trace for trace in node.asked if trace not in self._valid}
        for _, alike in groupby(doubted, self._company):
            requests = list(alike)
            if len(requests) > 1:
                with suppress(Exception):  # it comes up again if that request is reached
                    self._spread([request for request in requests if not self._is_current(request)])
            if any(self.trace(request) != doubted[request] for request in requests):
                return False
        return True

    def _company(self, request: str) -> str:
        """Requests of one reader are verified side by side, except those that need the cores themselves."""
        node = self.graph.nodes.get(request)
        return request if node and node.spreads else request.partition("\0")[0]

    def _is_current(self, request: str) -> bool:
        """Whether the answer is at hand without running a reader."""
        if request in self.settled or ":" not in request.partition("\0")[0]:
            return True
        node = self.graph.nodes.get(request)
        if node is None:
            return False
        for trace in node.asked:
            if trace not in self._valid:
                earlier = self.graph.request(trace)
                if not self._is_current(earlier) or self.trace(earlier) != trace:
                    return False
        self.settle(request, node.trace)
        return True

    def _run(self, request: str, reader: str, key: str) -> Node:
        fact = _fact_named(reader)
        prepared = self._prepared
        self._asked.append({})
        try:
            value = fact.derive(self, *_key_decoder(fact).decode(key))
        finally:
            asked = list(self._asked.pop())
        self._values[request] = value
        data = msgspec.msgpack.encode(value)
        self.derived[request] = None
        trace = self.graph.number(f"{request}\0{digest(data)}")
        node = self.graph.nodes[request] = Node(trace, asked, data, self._prepared > prepared)
        return node

    def settle(self, request: str, trace: int) -> int:
        self.settled[request] = trace
        self._valid.add(trace)
        return trace


def _request(fact: Fact[T, *Key], key: tuple[*Key]) -> str:
    return f"{fact.name}\0{msgspec.json.encode(key).decode()}"


@cache
def _decoder(fact: Fact[T, *Key]) -> "msgspec.msgpack.Decoder[T]":
    """Studying a type costs more than reading a small value of it."""
    return msgspec.msgpack.Decoder(fact.derive.__annotations__["return"])


@cache
def _key_decoder(fact: Fact[T, *Key]) -> "msgspec.json.Decoder[tuple[*Key]]":
    _, *parts, _ = fact.derive.__annotations__.values()
    return msgspec.json.Decoder(GenericAlias(tuple, tuple(parts)))


@cache
def _fact_named(name: str) -> Fact[Any, *tuple[Any, ...]]:
    module, _, attribute = name.partition(":")
    fact: Fact[Any, *tuple[Any, ...]] = getattr(importlib.import_module(module), attribute)
    return fact
