from threading import Event, current_thread

import pytest

from linreg_lab.jobs import waiting, worker
from linreg_lab.text import i18n


def report_for_ever():
    while True:
        waiting.report(0.5)


def test_jobs_run_in_turn_on_another_thread_in_the_visitors_language():
    own, done = worker.Worker(), []
    token = i18n.language.set("zh")
    with own.waited_for():
        for number in range(5):
            own.submit(lambda number=number: done.append(number), Event())
        thread, language = own.submit(
            lambda: (current_thread(), i18n.language.get()), Event()
        ).result()
    i18n.language.reset(token)
    assert done == [0, 1, 2, 3, 4]
    assert thread is not current_thread()
    assert language == "zh"


def test_an_unwanted_job_stops_and_the_next_one_runs():
    own, unwanted, has_begun = worker.Worker(), Event(), Event()

    def job():
        waiting.report(0.5)
        has_begun.set()
        report_for_ever()

    with own.waited_for():
        endless = own.submit(job, unwanted)
        has_begun.wait()
        assert own.done == 0.5
        unwanted.set()
        assert type(endless.exception()) is waiting.Abandoned
        assert own.submit(lambda: 7, Event()).result() == 7


def test_a_job_that_nobody_waits_for_stops(monkeypatch):
    monkeypatch.setattr(worker, "GRACE", 0.01)
    with pytest.raises(worker.Deserted):
        worker.Worker().submit(report_for_ever, Event()).result()
