"""Spreads requests over forked processes, which inherit every fact derived so far."""

import multiprocessing
import os
import signal
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool

import msgspec

from ptodoc.engine.store import Gain, Store
from ptodoc.model.failure import Failure

_SHARES_PER_WORKER = 12  # enough for the workers to finish together

_store: Store


def derive_in_workers(store: Store, requests: Sequence[str]) -> None:
    """Without `fork` this does nothing, and the store derives the facts itself."""
    if len(requests) < 2 or "fork" not in multiprocessing.get_all_start_methods():
        return
    jobs = min(store.jobs, len(requests))
    size = -(-len(requests) // (jobs * _SHARES_PER_WORKER))
    shares = [requests[start : start + size] for start in range(0, len(requests), size)]
    try:
        pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("fork"), _start, (store, os.getpid()))
    except (OSError, NotImplementedError):  # some containers have no /dev/shm for its semaphores
        return
    try:
        for done, gain in enumerate(pool.map(_derive, shares), 1):
            store.adopt(msgspec.msgpack.decode(gain, type=Gain))
            store.progress(min(done * size, len(requests)), len(requests))
    except BrokenProcessPool as error:
        raise Failure("a worker process died", "Run again with --jobs 1 to see the cause.") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _start(store: Store, parent: int) -> None:
    global _store
    _store = store
    store.jobs = 1
    store.progress = lambda done, total: None
    for ending in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, signal.SIG_DFL)  # the parent says what happened
    # A pool's workers outlive a killed parent, and would hold its caller's pipes open for ever.
    signal.signal(signal.SIGALRM, lambda number, frame: os.getppid() == parent or os._exit(1))
    signal.setitimer(signal.ITIMER_REAL, 0.5, 0.5)


def _derive(requests: Sequence[str]) -> bytes:
    return msgspec.msgpack.encode(_store.derive(requests))
