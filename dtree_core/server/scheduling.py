"""Sharing one interpreter: long work pauses for other visitors, and ends when it is stale."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

from streamlit.runtime.scriptrunner_utils.script_run_context import get_run_yield_check

from dtree_core.trees.cancellation import Host, Progress, no_progress

HEAD_START, SLICE = 0.25, 0.01  # seconds of a run's own work: before its first pause, and between
PAUSE_FACTOR = 4  # a pause lasts at most this many times the work before it, for each paused run
POLL_SECONDS = 0.003
_RUN = "ScriptRunner.scriptThread"  # what Streamlit calls the thread of a run

_paused: set[threading.Thread] = set()
_thread = threading.local()


class AppHost(Host):
    """The engine's hooks. In each, Streamlit can end the run of a visitor who has moved on."""

    def __init__(self, compiling_notice: Callable[[], AbstractContextManager[Progress]]) -> None:
        self._compiling_notice = compiling_notice

    def checkpoint(self) -> None:
        if time.thread_time() - getattr(_thread, "resumed", HEAD_START) < SLICE:
            return
        with self.waiting():
            began = time.monotonic()
            while _others_work() and time.monotonic() < began + PAUSE_FACTOR * SLICE * len(_paused):
                time.sleep(POLL_SECONDS * len(_paused))
        _thread.resumed = time.thread_time()

    @contextmanager
    def waiting(self) -> Iterator[None]:
        with _pause():
            if end_if_unwanted := get_run_yield_check():
                end_if_unwanted()
            yield

    @contextmanager
    def compiling(self) -> Iterator[Progress]:
        if not get_run_yield_check():  # there is no screen, as when a download is made
            yield no_progress
            return
        with _pause(), self._compiling_notice() as report:
            yield report


@contextmanager
def holding(lock: "threading.Lock") -> Iterator[None]:
    """Hold a lock. While it waits for the lock, the run counts as paused and can be ended."""
    with _pause():
        while not lock.acquire(timeout=0.1):
            if end_if_unwanted := get_run_yield_check():
                end_if_unwanted()
    try:
        yield
    finally:
        lock.release()


@contextmanager
def _pause() -> Iterator[None]:
    thread = threading.current_thread()
    _paused.add(thread)
    try:
        yield
    finally:
        _paused.discard(thread)


def _others_work() -> bool:
    return any(run.name == _RUN and run not in _paused for run in threading.enumerate())
