"""All visitors share one interpreter. Long work gives way, and ends when nobody wants it."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

from streamlit.runtime.scriptrunner_utils.script_run_context import get_run_yield_check

from dtree_core.trees.cancellation import Host, Progress

HEAD_START, SLICE = 0.25, 0.01  # seconds of a run's own work: before its first pause, and between
PATIENCE = 4  # a pause lasts at most this many times the work before it, for each run that rests
NAP = 0.003
_RUN = "ScriptRunner.scriptThread"  # what Streamlit calls the thread of a run

_resting: set[threading.Thread] = set()
_own = threading.local()


class AppHost(Host):
    """Streamlit ends a run in any of these, after a later click or when its visitor leaves."""

    def __init__(self, compiling_notice: Callable[[], AbstractContextManager[Progress]]) -> None:
        self._compiling_notice = compiling_notice

    def checkpoint(self) -> None:
        if time.thread_time() - getattr(_own, "resumed", HEAD_START) < SLICE:
            return
        with self.waiting():
            began = time.monotonic()
            while _others_work() and time.monotonic() < began + PATIENCE * SLICE * len(_resting):
                time.sleep(NAP * len(_resting))
        _own.resumed = time.thread_time()

    @contextmanager
    def waiting(self) -> Iterator[None]:
        with _rest():
            if end_if_unwanted := get_run_yield_check():
                end_if_unwanted()
            yield

    @contextmanager
    def compiling(self) -> Iterator[Progress]:
        if not get_run_yield_check():  # there is no screen, as when a download is made
            yield lambda done: None
            return
        with _rest(), self._compiling_notice() as report:
            yield report


@contextmanager
def holding(lock: "threading.Lock") -> Iterator[None]:
    """Wait for another run's work, for as long as this run is wanted."""
    with _rest():
        while not lock.acquire(timeout=0.1):
            if end_if_unwanted := get_run_yield_check():
                end_if_unwanted()
    try:
        yield
    finally:
        lock.release()


@contextmanager
def _rest() -> Iterator[None]:
    _resting.add(me := threading.current_thread())
    try:
        yield
    finally:
        _resting.discard(me)


def _others_work() -> bool:
    return any(run.name == _RUN and run not in _resting for run in threading.enumerate())
