"""Derived facts, and what each was derived from.

A trace is a request with the digest of its answer: "<request>\\0<digest>". Many facts rest on the same ones,
so each is written once and known by its number.
"""

from collections.abc import Iterable
from functools import cached_property

from msgspec import Struct, field


class Node(Struct, array_like=True, gc=False):
    trace: int  # its own
    asked: list[int]  # in order
    value: bytes  # empty once it is in the file of values
    spreads: bool = False  # its reader uses workers itself
    offset: int = 0
    size: int = 0


class Graph(Struct, array_like=True, dict=True):
    traces: list[str] = field(default_factory=list)
    nodes: dict[str, Node] = field(default_factory=dict)  # by request; mostly after those that it asked for

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return dict(zip(self.traces, range(len(self.traces)), strict=True))

    def number(self, trace: str) -> int:
        number = self._numbers.setdefault(trace, len(self.traces))
        if number == len(self.traces):
            self.traces.append(trace)
        return number

    def request(self, trace: int) -> str:
        return self.traces[trace].rpartition("\0")[0]

    def answer(self, trace: int) -> str:
        return self.traces[trace].rpartition("\0")[2]

    def absorb(self, other: "Graph", requests: Iterable[str]) -> "Graph":
        """Take over some nodes of a graph that numbers its traces otherwise."""
        for request in requests:
            node = other.nodes[request]
            trace, *asked = [self.number(other.traces[at]) for at in (node.trace, *node.asked)]
            self.nodes[request] = Node(trace, asked, node.value, node.spreads, node.offset, node.size)
        return self

    def beneath(self, traces: Iterable[int]) -> set[str]:
        """Every request that these answers rest on, with their own."""
        reached = set(traces)
        waiting = list(reached)
        while waiting:
            if node := self.nodes.get(self.request(waiting.pop())):
                waiting += (new := set(node.asked) - reached)
                reached |= new
        return set(map(self.request, reached))
