"""Spreads requests over forked processes, which inherit every fact derived so far."""

import contextlib
import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from multiprocessing.connection import Connection, wait
from typing import BinaryIO

import msgspec

from ptodoc.model.failure import Failure
from ptodoc.store.graph import Graph
from ptodoc.store.store import Store
from ptodoc.workspace.tree import Seen

_MOST_SHARES = 256  # a ticket is one byte


class _Gain(msgspec.Struct, array_like=True):
    """What a worker found out."""

    derived: Graph
    settled: list[str]  # traces, in order
    learnt: Seen
    digests: dict[str, str]
    disturbed: bool


@contextlib.contextmanager
def working_on(store: Store, requests: Sequence[str], niceness: int = 0) -> Iterator[None]:
    """Workers start on the requests at once. When the block ends, this process helps with what is left.

    Without `fork` this does nothing, and the store derives each fact when it is asked for.
    """
    if len(requests) < 2 or "fork" not in multiprocessing.get_all_start_methods():
        yield
        return
    shares = list(_shares(requests, store.jobs))
    with contextlib.ExitStack() as stack:
        tickets = stack.enter_context(_tickets(len(shares)))
        workers = min(store.jobs, len(shares)) - 1
        answers = [stack.enter_context(_worker(store, shares, tickets, niceness)) for _ in range(workers)]
        # Until the queue is empty, further workers of this store would only derive the same facts twice.
        before, store.cores_are_taken = store.cores_are_taken, lambda: not wait(answers, 0)
        stack.callback(setattr, store, "cores_are_taken", before)
        yield
        _work(store, shares, tickets)
        for answer in answers:
            try:
                _adopt(store, msgspec.msgpack.decode(answer.recv_bytes(), type=_Gain))
            except (EOFError, OSError) as error:
                raise Failure("a worker process died", "Run again with --jobs 1 to see the cause.") from error
        store.progress(len(requests), len(requests))


def _shares(requests: Sequence[str], jobs: int) -> Iterator[Sequence[str]]:
    """Large at first, since neighbours need the same facts, and small at last, so that all end together."""
    start, least = 0, -(-len(requests) // _MOST_SHARES)
    while start < len(requests):
        size = max(least, (len(requests) - start) // (16 * jobs))
        yield requests[start : start + size]
        start += size


def _tickets(count: int) -> BinaryIO:
    """A queue that needs no semaphore, which some containers lack: each byte of a pipe is read once."""
    taken, given = os.pipe()
    os.write(given, bytes(range(count)))
    os.close(given)
    return open(taken, "rb", buffering=0)


def _work(store: Store, shares: Sequence[Sequence[str]], tickets: BinaryIO) -> None:
    jobs, store.jobs, total = store.jobs, 1, sum(map(len, shares))
    try:
        while ticket := tickets.read(1):
            for request in shares[ticket[0]]:
                store.trace(request)
            store.progress(sum(map(len, shares[: ticket[0]])), total)
    except Exception:
        tickets.read()  # it comes up again when the facts are asked for in order, as with one process
    finally:
        store.jobs = jobs


@contextlib.contextmanager
def _worker(
    store: Store, shares: Sequence[Sequence[str]], tickets: BinaryIO, niceness: int
) -> Iterator[Connection]:
    parent = os.getpid()
    ours, theirs = multiprocessing.Pipe(duplex=False)

    def serve() -> None:
        for ending in (signal.SIGINT, signal.SIGTERM):
            signal.signal(ending, signal.SIG_DFL)  # the parent says what happened
        # A worker that outlived a killed parent would hold its caller's pipes open.
        signal.signal(signal.SIGALRM, lambda number, frame: os.getppid() == parent or os._exit(1))
        signal.setitimer(signal.ITIMER_REAL, 0.5, 0.5)
        os.nice(niceness)
        store.progress = lambda done, total: None
        theirs.send_bytes(msgspec.msgpack.encode(_gain_of(store, lambda: _work(store, shares, tickets))))

    process = multiprocessing.get_context("fork").Process(target=serve)
    with theirs:
        process.start()
    with ours:
        try:
            yield ours
        except BaseException:
            process.kill()
            process.join()
            raise


def _gain_of(store: Store, work: Callable[[], None]) -> _Gain:
    """In a worker: what `work` adds to this store."""
    store.derived, store.tree.learnt = {}, Seen()
    known, before = len(store.tree.digests), len(store.settled)
    work()
    digests = dict(islice(store.tree.digests.items(), known, None))
    settled = [store.graph.traces[trace] for trace in islice(store.settled.values(), before, None)]
    derived = Graph().absorb(store.graph, store.derived)
    return _Gain(derived, settled, store.tree.learnt, digests, store.tree.disturbed)


def _adopt(store: Store, gain: _Gain) -> None:
    for path, found in gain.digests.items():
        store.tree.disturbed |= store.tree.digests.setdefault(path, found) != found
    store.tree.disturbed |= gain.disturbed
    store.tree.learnt.digests.update(gain.learnt.digests)
    store.tree.learnt.listings.update(gain.learnt.listings)
    new = [request for request in gain.derived.nodes if request not in store.settled]
    store.graph.absorb(gain.derived, new)
    store.derived |= dict.fromkeys(new)
    for trace in gain.settled:
        request = trace.rpartition("\0")[0]
        # A sibling's fact needs the sibling's own store to have it.
        if request not in store.settled and not request.startswith("sibling\0"):
            store.settle(request, store.graph.number(trace))
