"""Derived facts, and what each was derived from.

A request is a fact's name and its key, packed. A trace is a request followed by the digest of its answer.
Many facts rest on the same traces, so each is written once and known by its number.
"""

from collections.abc import Iterable
from functools import cached_property

from msgspec import Raw, Struct, field, msgpack

from ptodoc.workspace.tree import DIGEST_LENGTH

Request = bytes

_UNPACKER = msgpack.Decoder(tuple[str, Raw])


def pack(name: str, key: tuple[object, ...]) -> Request:
    return msgpack.encode((name, key))


def unpack(request: Request) -> tuple[str, Raw]:
    """The name, and the key still packed: only the fact knows its type."""
    return _UNPACKER.decode(request)


class Node(Struct, array_like=True, gc=False):
    trace: int  # its own
    asked: list[int]  # in order
    value: bytes  # empty once it is in the file of values
    spreads: bool = False  # its function shares out work itself
    offset: int = 0
    size: int = 0


class Graph(Struct, array_like=True, dict=True):
    traces: list[bytes] = field(default_factory=list)
    nodes: dict[Request, Node] = field(default_factory=dict)  # mostly after those that they asked for

    @cached_property
    def _numbers(self) -> dict[bytes, int]:
        return dict(zip(self.traces, range(len(self.traces)), strict=True))

    def number(self, request: Request, answer: str) -> int:
        trace = request + answer.encode().ljust(DIGEST_LENGTH)
        number = self._numbers.setdefault(trace, len(self.traces))
        if number == len(self.traces):
            self.traces.append(trace)
        return number

    def request(self, trace: int) -> Request:
        return self.traces[trace][:-DIGEST_LENGTH]

    def answer(self, trace: int) -> str:
        return self.traces[trace][-DIGEST_LENGTH:].decode().rstrip()

    def number_from(self, other: "Graph", trace: int) -> int:
        """Our number for a trace of a graph that numbers its traces otherwise."""
        return self.number(other.request(trace), other.answer(trace))

    def absorb(self, other: "Graph", requests: Iterable[Request]) -> "Graph":
        """Take over some nodes of another graph."""
        numbers: dict[int, int] = {}
        for request in requests:
            node = other.nodes[request]
            for trace in (node.trace, *node.asked):
                if trace not in numbers:
                    numbers[trace] = self.number_from(other, trace)
            asked = [numbers[trace] for trace in node.asked]
            self.nodes[request] = Node(
                numbers[node.trace], asked, node.value, node.spreads, node.offset, node.size
            )
        return self

    def beneath(self, requests: Iterable[Request]) -> set[Request]:
        """Every request that these rest on, with themselves."""
        reached = set(requests)
        waiting = list(reached)
        while waiting:
            if node := self.nodes.get(waiting.pop()):
                waiting += (new := set(map(self.request, node.asked)) - reached)
                reached |= new
        return reached
