import os
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import psutil
import pytest

from dtree_core.data.notes import Refusal
from dtree_core.server import memory
from dtree_core.server.workers import in_worker
from tests.browser.waiting import wait_until
from tests.server import jobs


def refusal_of(job):
    with pytest.raises(Refusal) as raised:
        in_worker(job)
    return raised.value.note.key


def test_a_worker_is_another_process_of_lower_priority_and_outlasts_a_refusal():
    pid = in_worker(jobs.own_pid)
    assert pid != os.getpid()
    assert psutil.Process(pid).nice() > psutil.Process().nice()
    assert refusal_of(jobs.refuse) == "refusal.empty"
    assert in_worker(jobs.own_pid) == pid


def test_stopping_ends_a_job_that_holds_the_gil():
    class Stopped(Exception):
        pass

    def stop(done):
        if done:
            raise Stopped(round(1 / done))

    with pytest.raises(Stopped) as raised:
        in_worker(jobs.hold_the_gil, stop)
    wait_until(lambda: not psutil.pid_exists(raised.value.args[0]), "the worker to end")


def test_a_worker_that_dies_costs_one_message_and_no_other_job(tmp_path):
    started = threading.Event()
    with ThreadPoolExecutor() as pool:
        job = partial(jobs.wait_for, tmp_path / "go")
        other = pool.submit(in_worker, job, lambda done: done and started.set())
        assert started.wait(60)
        try:
            assert refusal_of(jobs.die) == "memory.worker_died"
        finally:
            (tmp_path / "go").touch()
        assert other.result() == "finished"
    assert in_worker(jobs.own_pid)


def test_a_worker_that_died_while_idle_costs_nothing():
    pid = in_worker(jobs.own_pid)
    psutil.Process(pid).kill()
    wait_until(lambda: not psutil.pid_exists(pid), "the worker to end")
    assert in_worker(jobs.own_pid) != pid


def test_a_job_is_stopped_at_its_visitors_bound(monkeypatch):
    monkeypatch.setattr(memory, "visitor_bound", lambda: 100 * 2**20)
    assert refusal_of(jobs.take_memory) == "memory.stopped"


def test_a_full_server_ends_its_idle_workers_first(monkeypatch):
    pid = in_worker(jobs.own_pid)
    monkeypatch.setattr(memory, "used", lambda: memory.bound() if psutil.pid_exists(pid) else 0)
    monkeypatch.setattr(memory, "FREEING_SECONDS", 0)
    memory.check_server(2**20)
    assert not psutil.pid_exists(pid)
