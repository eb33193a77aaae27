"""Processes that take batches of requests from one queue. Each starts with a copy of the store."""

import contextlib
import os
import signal
import socket
from collections.abc import Iterator, Sequence
from itertools import islice
from multiprocessing import Pipe
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Self

import msgspec

from ptodoc.model.failure import Failure
from ptodoc.store.graph import Graph, Request
from ptodoc.store.scheduler import Progress, Scheduler
from ptodoc.store.store import Store
from ptodoc.workspace import processes
from ptodoc.workspace.tree import Seen

_MOST_BATCHES = 256  # the queue names each by one byte


class _Result(msgspec.Struct, array_like=True):
    """What a worker found out."""

    derived: Graph
    settled: list[int]  # traces of that graph, in order
    learnt: Seen
    digests: dict[str, str]
    disturbed: bool
    siblings: dict[str, "_Result"]


class _Queue:
    """It needs no semaphore, which some containers lack: each byte of a socket is read once."""

    def __init__(self, requests: Sequence[Request], jobs: int) -> None:
        self.batches = list(_batches(requests, jobs))
        self.numbers, sender = socket.socketpair()
        with sender:
            sender.sendall(bytes(range(len(self.batches))))

    def work_off(self, store: Store, progress: Progress) -> None:
        total = sum(map(len, self.batches))
        try:
            while number := self.numbers.recv(1):
                for request in self.batches[number[0]]:
                    store.trace(request)
                progress(sum(map(len, self.batches[: number[0]])), total)
        except Exception:  # it comes up again when the facts are asked for in order, as with one process
            self.numbers.recv(_MOST_BATCHES)
        progress(total, total)


def _batches(requests: Sequence[Request], jobs: int) -> Iterator[Sequence[Request]]:
    """Large at first, since neighbours need the same facts, and small at last, so that all end together."""
    start, least = 0, -(-len(requests) // _MOST_BATCHES)
    while start < len(requests):
        size = max(least, (len(requests) - start) // (16 * jobs))
        yield requests[start : start + size]
        start += size


class Workers:
    def __init__(self, store: Store, requests: Sequence[Request], jobs: int, niceness: int) -> None:
        self._store = store
        self._queue = _Queue(requests, jobs)
        self._processes: dict[Connection, BaseProcess] = {}
        for _ in range(min(jobs, len(self._queue.batches)) - 1):
            ours, theirs = Pipe(duplex=False)
            with theirs:
                self._processes[ours] = processes.start(
                    _serve, store, self._queue, theirs, os.getpid(), niceness
                )

    def are_busy(self) -> bool:
        return not wait(list(self._processes), 0)

    def finish(self, progress: Progress) -> None:
        """Help with what is left, and take over the results."""
        self._queue.work_off(self._store, progress)
        for pipe in self._processes:
            try:
                _adopt(self._store, msgspec.msgpack.decode(pipe.recv_bytes(), type=_Result))
            except (EOFError, OSError) as error:
                raise Failure("a worker process died", "Run again with --jobs 1 to see the cause.") from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *details: object) -> None:
        self._queue.numbers.close()
        for pipe, process in self._processes.items():
            pipe.close()
            if error:
                process.kill()
                process.join()


def _serve(store: Store, queue: _Queue, pipe: Connection, parent: int, niceness: int) -> None:
    for ending in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, signal.SIG_DFL)  # the parent says what happened
    if os.name == "posix":
        # A worker that outlived a killed parent would hold its caller's pipes open.
        signal.signal(signal.SIGALRM, lambda number, frame: os.getppid() == parent or os._exit(1))
        signal.setitimer(signal.ITIMER_REAL, 0.5, 0.5)
        os.nice(niceness)
    store.scheduler = alone = Scheduler(1)
    for each in store.opened_siblings().values():
        each.scheduler = alone
    start = _Start(store)
    queue.work_off(store, alone.progress)
    with contextlib.suppress(BrokenPipeError):
        pipe.send_bytes(msgspec.msgpack.encode(start.result(store)))
    if os.name == "posix":
        signal.setitimer(signal.ITIMER_REAL, 0)


class _Start:
    """In a worker: what a store held before the work. Without a store, nothing."""

    def __init__(self, store: Store | None = None) -> None:
        self._digests = len(store.tree.digests) if store else 0
        self._settled = len(store.settled) if store else 0
        self._siblings = (
            {name: _Start(each) for name, each in store.opened_siblings().items()} if store else {}
        )
        if store:
            store.derived, store.tree.learnt = {}, Seen()

    def result(self, store: Store) -> _Result:
        """What the work has added."""
        digests = dict(islice(store.tree.digests.items(), self._digests, None))
        derived = Graph().absorb(store.graph, store.derived)
        traces = islice(store.settled.values(), self._settled, None)
        settled = [derived.number_from(store.graph, trace) for trace in traces]
        busy = {name: each for name, each in store.opened_siblings().items() if each.derived}
        siblings = {name: self._siblings.get(name, _Start()).result(each) for name, each in busy.items()}
        return _Result(derived, settled, store.tree.learnt, digests, store.tree.disturbed, siblings)


def _adopt(store: Store, result: _Result) -> None:
    for name, of_sibling in result.siblings.items():
        _adopt(store.sibling(name), of_sibling)
    tree = store.tree
    for path, found in result.digests.items():
        tree.disturbed |= tree.digests.setdefault(path, found) != found
    tree.disturbed |= result.disturbed
    tree.learnt.digests.update(result.learnt.digests)
    tree.learnt.listings.update(result.learnt.listings)
    store.adopt(result.derived, result.settled)
