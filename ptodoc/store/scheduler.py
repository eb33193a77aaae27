"""Decides whether facts are derived in this process or shared with workers."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from ptodoc.store.graph import Request
from ptodoc.store.store import Store

if TYPE_CHECKING:
    from ptodoc.store.workers import Workers

Progress = Callable[[int, int], None]  # done, of how many

_WORTH_A_WORKER = 0.1  # seconds of work, if it is forked
_SPAWNING = 10  # times as much, if it has to start afresh


class Scheduler:
    def __init__(self, jobs: int, progress: Progress | None = None) -> None:
        self.jobs = jobs
        self.progress = progress or (lambda done, total: None)
        self._workers: Workers | None = None

    def run(self, store: Store, requests: Sequence[Request], slow: bool) -> None:
        # Starting alone loads the parsers and shared facts once, and shows whether workers would pay.
        took = _WORTH_A_WORKER if slow else 0.0
        for done, request in enumerate(requests):
            left = len(requests) - done
            if left > 1 and self.pays(took * left):
                with self.in_background(store, [r for r in requests[done:] if not store.is_current(r)]):
                    return
            started = time.perf_counter()
            store.trace(request)
            took = time.perf_counter() - started
            self.progress(done + 1, len(requests))

    def pays(self, seconds: float) -> bool:
        """Whether so much work is worth starting workers for."""
        # While the queue holds work, further workers would only derive the same facts twice.
        if self.jobs < 2 or seconds <= _WORTH_A_WORKER or (self._workers and self._workers.are_busy()):
            return False
        from ptodoc.workspace.processes import can_fork

        return can_fork() or seconds > _SPAWNING * _WORTH_A_WORKER

    @contextmanager
    def in_background(self, store: Store, requests: Sequence[Request], niceness: int = 0) -> Iterator[None]:
        """Workers start on the requests at once. When the block ends, this process helps with the rest."""
        if self.jobs < 2 or len(requests) < 2:
            yield
            return
        from ptodoc.store.workers import Workers

        outer, jobs = self._workers, self.jobs
        try:
            with Workers(store, requests, jobs, niceness) as self._workers:
                yield
                self.jobs = 1
                self._workers.finish(self.progress)
        finally:
            self._workers, self.jobs = outer, jobs

    def __reduce__(self) -> tuple[object, ...]:
        """A spawned worker works alone, and shows no progress."""
        return Scheduler, (1,)
