"""What a run leaves beside its graph: the inputs that it looked at, and the answers that it gave.

While every input is the same, so are the answers, and the graph need not be read.
"""

from collections.abc import Collection

from msgspec import Struct, field, msgpack
from msgspec.structs import replace

from ptodoc.store.graph import Graph, Node, Request, pack, unpack
from ptodoc.store.inputs import FILE, INPUTS, SIBLING
from ptodoc.workspace.tree import Seen

_SPARE_TRACES = 10_000  # room for other selections of rules and other branches
_OF_INPUT = msgpack.Decoder(tuple[str])
_OF_SIBLING = msgpack.Decoder(tuple[str, Request])


class Question(Struct, array_like=True, gc=False, omit_defaults=True):
    """A request that is answered from outside the store."""

    name: str  # of an input, or `SIBLING`
    key: str  # a path, a variable or a sibling
    asked_there: Request = b""  # of the sibling


def question_of(request: Request) -> Question | None:
    """The input or sibling that a request asks about. None for a fact."""
    name, key = unpack(request)
    if name == SIBLING:
        return Question(name, *_OF_SIBLING.decode(key))
    return Question(name, *_OF_INPUT.decode(key)) if name in INPUTS else None


Observed = dict[int, tuple[Question, str]]  # by trace, each with its answer


class Summary(Struct, array_like=True):
    seen: Seen = field(default_factory=Seen)
    observed: Observed = {}
    answers: dict[Request, tuple[Node, str]] = {}  # what the store's users asked for, each with its digest
    limit: int = 0  # with more traces than this, what is not in use is dropped


def pruned(summary: Summary, graph: Graph, wanted: Collection[Request]) -> tuple[Summary, Graph]:
    """Past the limit, only what the `wanted` facts rest on is kept."""
    if len(graph.traces) <= summary.limit:
        return summary, graph
    if summary.limit:
        whole, used = graph, graph.beneath(wanted)
        graph = Graph().absorb(whole, (request for request in whole.nodes if request in used))
        digests = {path: each for path, each in summary.seen.digests.items() if pack(FILE, (path,)) in used}
        summary = Summary(
            Seen(digests, summary.seen.listings),
            {graph.number_from(whole, t): o for t, o in summary.observed.items() if whole.request(t) in used},
            {r: (graph.nodes[r], digest) for r, (_, digest) in summary.answers.items() if r in used},
        )
    return replace(summary, limit=2 * len(graph.traces) + _SPARE_TRACES), graph
