import threading
import time

import pytest

from dtree_core.server import scheduling
from tests.browser.waiting import wait_until


@pytest.fixture
def long_work(monkeypatch):
    """A thread that waits for one turn, with no limit to its patience."""
    monkeypatch.setattr(scheduling, "PATIENCE", 1000)
    monkeypatch.setattr(scheduling, "_next_turn", time.monotonic())
    return threading.Thread(target=scheduling.wait_for_turn, daemon=True)


def test_long_work_waits_until_a_short_run_is_over(long_work):
    with scheduling.running():
        long_work.start()
        wait_until(lambda: long_work in scheduling._queue, "it to ask for a turn")
        long_work.join(0.1)
        assert long_work.is_alive()
    long_work.join(20)
    assert not long_work.is_alive()


def test_a_run_that_is_itself_waiting_holds_nobody_back(long_work):
    with scheduling.running(), scheduling.waiting():
        long_work.start()
        long_work.join(20)
        assert not long_work.is_alive()


def test_long_work_gets_a_turn_even_if_short_runs_never_stop(long_work, monkeypatch):
    monkeypatch.setattr(scheduling, "PATIENCE", 0.01)
    with scheduling.running():
        long_work.start()
        long_work.join(20)
        assert not long_work.is_alive()
