"""A visitor's long work, on a thread of its own, so that the page can show its progress. Jobs take
turns and leave their results in caches, where the next run finds them."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from threading import Event
from typing import TypeVar

from linreg_lab import waiting

T = TypeVar("T")


class Worker:
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1)
        self.done = 0.0  # the share of the current job

    def submit(self, job: Callable[[], T], unwanted: Event) -> Future[T]:
        """Once it is `unwanted`, the job stops at its next report."""

        def watched() -> T:
            waiting.listener.set(lambda done: setattr(self, "done", min(done, 1.0)))
            with waiting.until(unwanted):
                waiting.report(0)
                return job()

        return self._thread.submit(copy_context().run, watched)  # the context has the language
