"""Keeps clang in a process of its own, so that a hang, a crash or a runaway costs only that answer."""

import contextlib
import multiprocessing
import os
import signal
import traceback
from collections.abc import Callable
from multiprocessing.connection import Connection

_MEMORY = 768 * 2**20  # on top of what the process starts with
_PATIENCE = 6  # a blocked read uses no processor time, so the clock has a limit too
_ANSWERED, _RAISED = b"+", b"-"


class Confined:
    """One child serves requests for as long as it lives: a fork for each costs half as much again."""

    def __init__(self, work: Callable[[bytes], bytes]) -> None:
        self._work = work
        self._owner = 0  # a worker inherits this object, and needs a child of its own

    def ask(self, request: bytes, seconds: int) -> bytes | None:
        """What `work` returns, or None if the child did not get that far."""
        used = self._owner == os.getpid()
        if not used:
            self._start()
        try:
            self._pipe.send_bytes(b"%d %b" % (seconds, request))
            answer = self._pipe.recv_bytes()
        except (EOFError, OSError):
            self._stop()
            timed_out = self._child.exitcode in (-signal.SIGPROF, -signal.SIGALRM)
            # Earlier requests may have worn the child out, and must not decide this one's answer.
            return self.ask(request, seconds) if used and not timed_out else None
        except BaseException:
            self._child.kill()
            self._stop()
            raise
        if answer.startswith(_RAISED):
            raise RuntimeError(answer[1:].decode())
        return answer[1:]

    def _start(self) -> None:
        context = multiprocessing.get_context("fork")
        self._pipe, theirs = context.Pipe()
        self._child = context.Process(target=self._serve, args=(theirs,), daemon=True)
        self._child.start()
        self._owner = os.getpid()
        theirs.close()

    def _stop(self) -> None:
        self._owner = 0
        self._pipe.close()
        self._child.join()

    def _serve(self, pipe: Connection) -> None:
        self._pipe.close()
        _shut_in()
        with contextlib.suppress(EOFError, MemoryError):
            while True:
                seconds, _, request = pipe.recv_bytes().partition(b" ")
                _set_timers(int(seconds))
                try:
                    answer = _ANSWERED + self._work(request)
                except MemoryError:
                    raise
                except Exception:
                    answer = _RAISED + traceback.format_exc().encode()
                _set_timers(0)
                pipe.send_bytes(answer)


def _set_timers(seconds: int) -> None:
    signal.setitimer(signal.ITIMER_PROF, seconds)
    signal.setitimer(signal.ITIMER_REAL, seconds * _PATIENCE)


def _shut_in() -> None:
    import resource  # not on Windows, where this module is imported but nothing is compiled

    nothing = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):  # pragmas can print, and /dev/stdin can be included
        os.dup2(nothing, stream)
    for ending in (signal.SIGALRM, signal.SIGPROF, signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, signal.SIG_DFL)
    limits = {resource.RLIMIT_CORE: 0}
    with contextlib.suppress(OSError), open("/proc/self/statm") as sizes:  # only Linux enforces this one
        limits[resource.RLIMIT_AS] = int(sizes.read().split()[0]) * resource.getpagesize() + _MEMORY
    for kind, most in limits.items():
        with contextlib.suppress(ValueError):  # a lower limit is in force
            resource.setrlimit(kind, (most, most))
