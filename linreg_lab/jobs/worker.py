"""A visitor's long work, on a thread of its own, so that the page can show its progress. Jobs take
turns and leave their results in caches, where the next run finds them."""

import math
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from threading import Event
from typing import TypeVar

from linreg_lab.jobs import waiting

T = TypeVar("T")
GRACE = 0.5  # seconds between one run of the page and the next, beyond which the tab has closed


class Deserted(waiting.Abandoned):
    """No run of the page has waited for a while."""


class Worker:
    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1)
        self._waiting: list[object] = []
        self._left_at = time.monotonic()
        self.done = 0.0  # the share of the current job

    @contextmanager
    def waited_for(self) -> Iterator[None]:
        mark = object()
        self._waiting.append(mark)
        try:
            yield
        finally:
            self._left_at = time.monotonic()
            self._waiting.remove(mark)

    def _hear(self, done: float) -> None:
        self.done = self.done if math.isnan(done) else min(done, 1.0)
        if not self._waiting and time.monotonic() - self._left_at > GRACE:
            raise Deserted

    def submit(self, job: Callable[[], T], unwanted: Event) -> Future[T]:
        """The job stops at its next report once it is `unwanted`, or nobody waits for any."""

        def watched() -> T:
            waiting.listener.set(self._hear)
            with waiting.until(unwanted):
                waiting.report(0)
                return job()

        self._left_at = time.monotonic()
        return self._thread.submit(copy_context().run, watched)  # the context has the language
