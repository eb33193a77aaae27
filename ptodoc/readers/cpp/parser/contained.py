"""Runs clang in a child process, so that a hang, a crash or a runaway costs only that answer.

One child serves for as long as it lives. A thread in it watches the limits, which works on every system.
"""

import contextlib
import faulthandler
import multiprocessing
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from multiprocessing.connection import Connection, wait
from typing import Any, NoReturn, TypeVar

from ptodoc.model.failure import Failure
from ptodoc.workspace import processes

A = TypeVar("A")
R = TypeVar("R")

MEMORY_MIB = 1024  # on top of what the child starts with
IDLE_SECONDS = 10  # without any progress, as when a header includes a pipe
_DEEPEST = 3000  # calls: a walk takes a few for each of clang's 256 levels of brackets
_TICK = 0.05
_LINGER_SECONDS = 0.2
_OUT_OF_TIME, _OUT_OF_MEMORY, _BLOCKED, _CRASHED = range(70, 74)  # exit codes


class Stopped(Failure):
    """The child crashed or passed a limit. `problem` says which."""


def run_contained(function: Callable[[A], R], argument: A, seconds: float) -> R:
    """Call a top-level function in the child, which may use `seconds` of processor time for it."""
    result: R = _CHILD.ask((function, argument, seconds, IDLE_SECONDS, MEMORY_MIB))
    return result


def give_up() -> NoReturn:
    """Ends the child as a crash does, because clang's state can no longer be trusted."""
    os._exit(_CRASHED)


_Request = tuple[Callable[[Any], Any], Any, float, float, int]


class _Child:
    def __init__(self) -> None:
        self._owner = 0  # a forked worker inherits this object, and needs a child of its own

    def ask(self, request: _Request) -> Any:
        used = self._owner == os.getpid()
        if not used:
            self._start()
        try:
            self._pipe.send(request)
            answer, error = self._pipe.recv()
        except (EOFError, OSError):
            code = self._stop()
            if used and code not in (_OUT_OF_TIME, _BLOCKED):
                return self.ask(request)  # what earlier requests left behind must not decide this one
            raise Stopped(_why(code, *request[2:])) from None
        except BaseException:
            self._process.kill()
            self._stop()
            raise
        if error:
            raise error
        return answer

    def _start(self) -> None:
        # A worker is large by now, and its forked child keeps a copy of each page that the worker changes.
        is_costly = multiprocessing.parent_process() and processes.can_fork()
        self._pipe, theirs = multiprocessing.Pipe()
        with theirs:
            self._process = processes.start(
                _serve, theirs, _LINGER_SECONDS if is_costly else None, daemon=True
            )
        self._owner = os.getpid()

    def _stop(self) -> int:
        self._owner = 0
        self._pipe.close()
        self._process.join()
        return self._process.exitcode or 0


_CHILD = _Child()


def _why(code: int, seconds: float, idle_seconds: float, memory: int) -> str:
    return {
        _OUT_OF_TIME: f"clang needed more than {seconds:g} seconds",
        _OUT_OF_MEMORY: f"clang needed more than {memory} MiB of memory",
        _BLOCKED: f"clang waited {idle_seconds:g} seconds for a file",
    }.get(code, "clang crashed")


def _serve(pipe: Connection, linger: float | None) -> None:
    """It ends once no further request has come for `linger` seconds. The next one starts another child."""
    _shut_in()
    watch = _Watch()
    threading.Thread(target=watch.run, daemon=True).start()
    with contextlib.suppress(EOFError, OSError):
        while True:
            function, argument, *limits = pipe.recv()
            with watch.limited(*limits):
                try:
                    answer: tuple[Any, Exception | None] = function(argument), None
                except Failure as failure:
                    answer = None, failure
                except MemoryError:
                    os._exit(_OUT_OF_MEMORY)
                except RecursionError:
                    give_up()
                except Exception:
                    answer = None, RuntimeError(traceback.format_exc())
            pipe.send(answer)
            if not pipe.poll(linger):
                return


def _shut_in() -> None:
    faulthandler.disable()
    sys.setrecursionlimit(_DEEPEST)
    nothing = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):  # pragmas can print, and /dev/stdin can be included
        os.dup2(nothing, stream)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent gets it too, and ends this process
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    with contextlib.suppress(ImportError):  # Windows has no core files
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


class _Watch:
    """Ends the child when it passes a limit or loses its parent. It runs while libclang does."""

    def __init__(self) -> None:
        import psutil

        self._process = psutil.Process()
        self._memory_at_start = self._process.memory_info().rss
        self._limits: tuple[float, float, int] | None = None

    @contextlib.contextmanager
    def limited(self, seconds: float, idle_seconds: float, memory: int) -> Iterator[None]:
        self._limits = time.process_time() + seconds, idle_seconds, self._memory_at_start + memory * 2**20
        try:
            yield
        finally:
            self._limits = None

    def run(self) -> None:
        parent = multiprocessing.parent_process()
        assert parent
        worked, idle = 0.0, 0.0
        while not wait([parent.sentinel], _TICK):
            before, worked = worked, time.process_time() - time.thread_time()
            limits = self._limits
            idle = idle + _TICK if limits and worked - before < _TICK / 1000 else 0.0
            if limits is None:
                continue
            deadline, idle_seconds, memory = limits
            if time.process_time() > deadline:
                os._exit(_OUT_OF_TIME)
            if self._process.memory_info().rss > memory:
                os._exit(_OUT_OF_MEMORY)
            if idle > idle_seconds:
                os._exit(_BLOCKED)
        give_up()
