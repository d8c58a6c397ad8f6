"""Sharing one interpreter. Short runs go first, and long work takes turns in the time left over.

A thread does its work inside `running`. It is a short run until it has used `HEAD_START`. After
that it waits for a turn at each checkpoint, as the threads of a parallel job do from the start.
Short runs start one after another, since many threads that contend for the GIL waste half of it.
"""

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from dtree_core.server import internals
from dtree_core.trees.cancellation import checkpoint

# In seconds of a thread's own work:
HEAD_START = 0.25
VERY_LONG = 2.0  # work that has taken more goes after work that has taken less
TURN = 0.01
# In seconds of the clock:
QUIET = 0.3  # with no short run for so long, nobody takes turns
PATIENCE = 0.15  # by which each short run puts off the next turn, up to four of them
POLL = 0.004
HEAD_WAIT = 0.2  # a short run waits at most this for the one before it

_lock = threading.Lock()
_short_runs: set[threading.Thread] = set()
_queue: dict[threading.Thread, tuple[bool, float]] = {}  # whether it is very long; when it came
_line = threading.Lock()  # held by the short run that is next to start
_latest_is_over = threading.Event()
_latest_is_over.set()
_last_short_run = _next_turn = -math.inf


class _Clock(threading.local):
    started: float | None = None  # None outside `running`
    resumed = 0.0
    let_next_start: Callable[[], None] = staticmethod(lambda: None)


_clock = _Clock()


@contextmanager
def running() -> Iterator[None]:
    global _last_short_run, _latest_is_over
    if _clock.started is not None:  # a fragment, within a whole run
        yield
        return
    thread, is_over = threading.current_thread(), threading.Event()
    _short_runs.add(thread)
    with _line:
        _latest_is_over.wait(HEAD_WAIT)
        _latest_is_over = is_over
    _clock.let_next_start = is_over.set
    _clock.started = time.thread_time()
    _clock.resumed = _clock.started + HEAD_START
    try:
        yield
    finally:
        _clock.started = None
        is_over.set()
        if thread in _short_runs:
            _short_runs.remove(thread)
            _last_short_run = time.monotonic()


def is_quiet() -> bool:
    return not _short_runs and time.monotonic() > _last_short_run + QUIET


def turn_is_over() -> bool:
    return time.thread_time() - _clock.resumed > TURN


def wait_for_turn() -> None:
    """While there are short runs, long work has one core for at most half of the time."""
    thread, now = threading.current_thread(), time.thread_time()
    is_very_long = _clock.started is None or now - _clock.started > VERY_LONG
    _short_runs.discard(thread)
    _clock.let_next_start()
    with _lock:
        _queue[thread] = is_very_long, time.monotonic()
    try:
        while pause := _pause_before_turn(thread, min(now - _clock.resumed, PATIENCE)):
            internals.end_run_if_stale()
            time.sleep(pause)
    finally:
        with _lock:
            del _queue[thread]
        _clock.resumed = time.thread_time()


def _pause_before_turn(thread: threading.Thread, length: float) -> float:
    """How long to wait before asking again, or 0 if the thread may now work for `length`."""
    global _next_turn
    with _lock:
        now = time.monotonic()
        if is_quiet():
            return 0
        n_ahead = sum(place < _queue[thread] for place in _queue.values())
        if n_ahead or now < _next_turn + PATIENCE * min(len(_short_runs), 4):
            return POLL + n_ahead * TURN
        _next_turn = now + 2 * length
        return 0


@contextmanager
def waiting() -> Iterator[None]:
    """Wraps a wait for another thread or process, during which nobody waits for this run."""
    thread = threading.current_thread()
    was_short = thread in _short_runs
    _short_runs.discard(thread)
    _clock.let_next_start()
    try:
        internals.end_run_if_stale()
        yield
    finally:
        if was_short:
            _short_runs.add(thread)


@contextmanager
def holding(lock: "threading.Lock | threading.Semaphore") -> Iterator[None]:
    """Hold a lock. The wait for it can be cancelled."""
    is_held = lock.acquire(blocking=False)
    while not is_held:
        checkpoint()
        with waiting():
            is_held = lock.acquire(timeout=0.1)
    try:
        yield
    finally:
        lock.release()
