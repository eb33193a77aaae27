"""Derives facts on request, and reuses each until one of its own requests gives another answer.

A fact that is derived again and comes out the same leaves its dependants alone.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import msgspec

from ptodoc.model.facts import Fact, Key, T
from ptodoc.model.failure import Failure
from ptodoc.store.cache import Values
from ptodoc.store.decoding import fact_named, key_decoder, value_decoder
from ptodoc.store.graph import Graph, Node, Request, pack, unpack
from ptodoc.store.inputs import FILE, INPUTS, SIBLING
from ptodoc.store.summary import Observed, Question, Summary, pruned, question_of
from ptodoc.workspace.tree import Tree, digest

_FEW = 2  # facts that are verified one by one


class Deriver(ABC):
    """The facts of one project. It lives on while the files change: see `take`."""

    def __init__(self, tree: Tree, values: Values) -> None:
        self.tree = tree
        self.graph = Graph()
        self.derived: dict[Request, None] = {}  # those whose functions ran here
        self.settled: dict[Request, int] = {}  # each with its present trace, after those that it rests on
        self.before_deriving: Callable[[], None] | None = None  # it may raise, to drop outdated work
        self._stored = values
        self._last = Summary()  # of the run that this one goes on from
        self._read_graph: Callable[[], Graph | None] | None = None  # for as long as its answers serve
        self._observed: Observed = {}  # those of its inputs that are the same now
        self._valid: set[int] = set()  # the settled traces, to verify a node in one step
        self._values: dict[Request, Any] = {}
        self._wanted: set[Request] = set()  # by the store's own users, and not by a fact
        self._asked: list[dict[int, None]] = []  # the traces of each function under way, in order
        self._failed: dict[Request, tuple[Failure, list[int]]] = {}  # each with what it had asked for
        self._prepared = 0  # calls of `prepare`

    @abstractmethod
    def sibling(self, name: str) -> "Deriver": ...

    @abstractmethod
    def has_sibling(self, name: str) -> bool: ...

    def resume(self, last: Summary, read_graph: Callable[[], Graph | None]) -> None:
        """Go on from an earlier run."""
        self._last, self._read_graph, self._observed = last, read_graph, self._unchanged(last.observed)
        if len(self._observed) < len(last.observed):
            self.open_graph()

    def open_graph(self) -> Graph:
        if self._read_graph:
            if (graph := self._read_graph()) is None:
                graph, self._observed = Graph(), {}
            self.sweep(graph)
        return self.graph

    def take(self, tree: Tree, changed: Iterable[str] | None = None) -> None:
        """Go on with the files as `tree` has them. If only the contents of some have `changed`, name them."""
        self.open_graph()
        if self.tree.disturbed:  # what was derived may not match the digests that it was filed under
            for request in self.derived:
                self._forget(request)
            self.derived, changed = {}, None
        self.tree, self._failed = tree, {}
        if changed is not None and not self._is_overgrown():
            self._unsettle({self.settled.get(pack(FILE, (path,)), -1) for path in changed})
            return
        self._last, graph = self._kept()
        self._values = {request: value for request, value in self._values.items() if request in graph.nodes}
        self.derived = {request: None for request in self.derived if request in graph.nodes}
        self._observed = self._unchanged(self._last.observed)
        self.sweep(graph)

    def snapshot(self) -> tuple[Summary, Graph] | None:
        """What the next run should start from, or None if the cache is best left as it is."""
        learnt = self.tree.learnt
        if self.tree.disturbed or not (self.derived or learnt.digests or learnt.listings):
            return None
        self.open_graph()
        return self._kept()

    def _is_overgrown(self) -> bool:
        return len(self.graph.traces) > self._last.limit

    def _kept(self) -> tuple[Summary, Graph]:
        """Everything, until there is too much of it. Then only what is in use."""
        nodes, answer = self.graph.nodes, self.graph.answer
        observed: Observed = {}
        ordered = {}
        for request, trace in self.settled.items():
            if request in nodes:
                ordered[request] = nodes[request]
            elif trace in self._observed:
                observed[trace] = self._observed[trace]
            elif question := question_of(request):
                observed[trace] = question, answer(trace)
        given = (request for request in (*self._last.answers, *self._wanted) if request in ordered)
        answers = {request: (nodes[request], answer(nodes[request].trace)) for request in given}
        summary = Summary(self.tree.known(), observed, answers, self._last.limit)
        return pruned(summary, Graph(self.graph.traces, ordered | nodes), self._wanted)

    def _unchanged(self, observed: Observed) -> Observed:
        same = {}
        for trace, seen in observed.items():
            question, answer = seen
            try:
                if self._is_at_hand(question) and self._observe(question) == answer:
                    same[trace] = seen
            except Failure:
                continue  # it may no longer be needed
        return same

    def sweep(self, graph: Graph) -> None:
        """Settle, in one pass, all that nothing has touched. The rest is looked into when it is asked for."""
        settled, valid = {graph.request(trace): trace for trace in self._observed}, set(self._observed)
        for request, node in graph.nodes.items():
            if valid.issuperset(node.asked):
                settled[request] = node.trace
                valid.add(node.trace)
        self.graph, self.settled, self._valid, self._read_graph = graph, settled, valid, None

    def _unsettle(self, doubted: set[int]) -> None:
        """Has these traces, and all that rest on them, verified again when they are next asked for."""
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

    def _is_answered(self, request: Request) -> bool:
        """Whether the summary of the last run answers a request, and nothing has changed since."""
        return self._read_graph is not None and request in self._last.answers

    def _ask(self, request: Request) -> None:
        if self._asked:
            self._asked[-1][self.trace(request)] = None
            return
        if not self._is_answered(request):
            self.trace(request)
        self._wanted.add(request)

    def _found(self, request: Request) -> tuple[Node, str]:
        """The node of a fact that has been asked for, and the digest of its value."""
        if self._is_answered(request):
            return self._last.answers[request]
        return (node := self.graph.nodes[request]), self.graph.answer(node.trace)

    def _value(self, fact: Fact[T, *Key], request: Request) -> T:
        if request not in self._values:
            if data := self._stored.of(*self._found(request)):
                self._values[request] = value_decoder(fact).decode(data)
            else:
                self.open_graph()
                self._run(request)
        value: T = self._values[request]
        return value

    def trace(self, request: Request) -> int:
        """Settle a request, whatever that takes."""
        if self._read_graph:
            self.open_graph()
        if (trace := self.settled.get(request)) is not None:
            return trace
        node = self.graph.nodes.get(request)
        if node is None and (question := question_of(request)):
            return self.settle(request, self.graph.number(request, self._observe(question)))
        if node is None or not self._holds(node):
            node = self._run(request)
        return self.settle(request, node.trace)

    def settle(self, request: Request, trace: int) -> int:
        self.settled[request] = trace
        self._valid.add(trace)
        return trace

    def adopt(self, graph: Graph, settled: Sequence[int]) -> None:
        """Take over the facts that another process derived from the same files."""
        self.open_graph()
        new = [request for request in graph.nodes if request not in self.settled]
        for request in new:
            self._forget(request)
        self.graph.absorb(graph, new)
        self.derived |= dict.fromkeys(new)
        for trace in settled:
            request = graph.request(trace)
            if unpack(request)[0] == SIBLING:
                self.trace(request)  # so that the sibling's store keeps it
            elif request not in self.settled:
                self.settle(request, self.graph.number_from(graph, trace))

    def _is_at_hand(self, question: Question) -> bool:
        """Whether a question can be answered without a sibling deriving it."""
        name = question.key
        return question.name != SIBLING or (
            self.has_sibling(name) and self.sibling(name).is_current(question.asked_there)
        )

    def _observe(self, question: Question) -> str:
        if question.name != SIBLING:
            return INPUTS[question.name](self.tree, question.key)
        sibling = self.sibling(question.key)
        sibling._ask(question.asked_there)
        return sibling._found(question.asked_there)[1]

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
        if self._read_graph and not self._is_answered(request):
            self.open_graph()
        if request in self.settled or self._is_answered(request):
            return True
        node = self.graph.nodes.get(request)
        if node is None:
            question = question_of(request)
            return question is not None and self._is_at_hand(question)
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
                self._prepared = prepared  # the fact that asked for this one has spread nothing by that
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
