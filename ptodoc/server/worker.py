"""The one thread that uses the store. It answers the editor first, and checks while the editor is quiet."""

import logging
import queue
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from typing import TypeVar

from ptodoc.model.failure import Failure
from ptodoc.server.session import Session, Step

T = TypeVar("T")

_LOOK_EVERY = 3.0  # seconds; not every editor reports what changes on disk

log = logging.getLogger(__name__)


class _Outdated(BaseException):
    """The editor has said something since this check began. The facts derived so far are kept."""


class Worker:
    def __init__(
        self,
        root: str,
        sources: Mapping[str, str],
        compiling: bool,
        publish: Callable[[Session], None],
        complain: Callable[[str], None],
    ) -> None:
        self._session = Session(root, sources, compiling, self._stop_if_outdated)
        self._publish = publish
        self._complain = complain
        self._problem = ""
        self._jobs: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._steps: list[Step] = self._session.steps_after()
        self._is_checking = False
        threading.Thread(target=self._work, daemon=True).start()

    def ask(self, question: Callable[[Session], T]) -> "Future[T | None]":
        """Queues a question. Its answer is None if the project cannot be read. The checks say why."""
        answer: Future[T | None] = Future()

        def job() -> None:
            if answer.set_running_or_notify_cancel():
                try:
                    answer.set_result(question(self._session))
                except Failure:
                    answer.set_result(None)
                except Exception as error:
                    answer.set_exception(error)

        self._jobs.put(job)
        return answer

    def edit(self, path: str, text: str) -> None:
        def job() -> None:
            self._steps = self._session.steps_after(path)
            self._session.edit(path, text)

        self._jobs.put(job)

    def discard(self, path: str) -> None:
        self._jobs.put(lambda: self._session.discard(path))
        self.look_again()

    def look_again(self) -> None:
        self._jobs.put(self._look_again)

    def close(self) -> "Future[None]":
        self._jobs.put(lambda: self._steps.clear())
        return self.ask(Session.close)

    def _look_again(self) -> None:
        self._steps = self._session.steps_after()
        self._session.look_again()

    def _work(self) -> None:
        while True:
            try:
                job = self._jobs.get(timeout=self._steps[0].pause if self._steps else _LOOK_EVERY)
            except queue.Empty:
                job = self._check if self._steps else self._look_when_idle
            try:
                job()
            except _Outdated:
                continue
            except Failure as failure:
                self._fail(f"{failure.problem}. {failure.remedy}")
            except Exception as error:  # the next edit may well mend it, so the server lives on
                log.exception("internal error")
                self._fail(f"internal error: {error!r}")

    def _look_when_idle(self) -> None:
        self._look_again()
        del self._steps[:-1]  # nobody is waiting, so only the whole check is needed

    def _check(self) -> None:
        self._is_checking = True
        try:
            self._session.check(self._steps[0])
        finally:
            self._is_checking = False
        del self._steps[0]
        if not self._steps:
            self._problem = ""
        self._publish(self._session)

    def _stop_if_outdated(self) -> None:
        if self._is_checking and not self._jobs.empty():
            raise _Outdated

    def _fail(self, problem: str) -> None:
        """Nothing is known now, and the user is told once."""
        self._steps, self._session.findings = [], {}
        self._publish(self._session)
        if problem != self._problem:
            self._problem = problem
            self._complain(problem)
