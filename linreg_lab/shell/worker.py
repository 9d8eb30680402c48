"""A visitor's long work, on a thread of its own, so that a click or a change of page cannot cut it
short. Jobs take turns and leave their results in caches, where the next run finds them."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from typing import TypeVar

from linreg_lab import waiting

T = TypeVar("T")


class Worker:
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1)
        self.done = 0.0  # the share of the current job

    def _report(self, done: float) -> None:
        self.done = min(done, 1.0)

    def submit(self, job: Callable[[], T]) -> Future[T]:
        def watched() -> T:
            self.done = 0.0
            waiting.listener.set(self._report)
            return job()

        return self._thread.submit(copy_context().run, watched)  # the context has the language
