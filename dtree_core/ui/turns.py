"""All visitors share one interpreter. Long work gives way, and ends when nobody wants it."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from streamlit.runtime.scriptrunner_utils.script_run_context import get_run_yield_check

HEAD_START, SLICE = 0.25, 0.01  # seconds of a run's own work: before its first pause, and between
PATIENCE = 4  # a pause lasts at most this many times the work before it, for each run that rests
NAP = 0.003
_RUN = "ScriptRunner.scriptThread"  # what Streamlit calls the thread of a run

_resting: set[threading.Thread] = set()
_own = threading.local()


def give_way() -> None:
    """A checkpoint. Streamlit ends a run here after a later click, or when its visitor leaves."""
    worked = time.thread_time() - getattr(_own, "resumed", HEAD_START)
    if worked < SLICE or not (end_if_unwanted := get_run_yield_check()):
        return
    with _rest():
        began = time.monotonic()
        end_if_unwanted()
        while _others_work() and time.monotonic() < began + PATIENCE * SLICE * len(_resting):
            time.sleep(NAP * len(_resting))
    _own.resumed = time.thread_time()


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
