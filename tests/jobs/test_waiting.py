"""Uploads that come at once take turns."""

from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from linreg_lab.jobs import waiting


def test_jobs_never_overlap_within_their_turns():
    turns, log = waiting.Turns(seconds=600), []

    def job(name):
        with turns.taken():
            log.append(name)
            Event().wait(0.01)
            log.append(name)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(job, range(8)))
    assert (log[::2], sorted(log[::2])) == (log[1::2], [*range(8)])


def test_a_long_job_holds_nobody_up():
    turns = waiting.Turns(seconds=0.01)

    def job():
        with turns.taken():
            return "done"

    with ThreadPoolExecutor(1) as pool, turns.taken():
        assert pool.submit(job).result(timeout=60) == "done"


def test_a_job_that_fails_gives_up_its_turn():
    turns = waiting.Turns(seconds=600)

    def job(n):
        with turns.taken():
            return 1 / n

    with pytest.raises(ZeroDivisionError):
        job(0)
    assert ThreadPoolExecutor(1).submit(job, 2).result(timeout=60) == 0.5
