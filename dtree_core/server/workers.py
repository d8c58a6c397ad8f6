"""Worker processes, for work that holds the GIL or has no checkpoints.

Each worker is a pool of its own, so that stopping it, or its death, ends only one job. It runs at
a low priority, and exits when it has been idle for a while, which returns its memory.
"""

import os
import pickle
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future, wait
from contextlib import contextmanager, suppress
from multiprocessing import Pipe
from typing import Any, TypeVar, cast

import loky
import psutil

from dtree_core import worker
from dtree_core.data.notes import Refusal
from dtree_core.server import memory, scheduling, visitors
from dtree_core.trees.cancellation import Progress, checkpoint, no_progress

T = TypeVar("T")
N_WORKERS = min(max(os.cpu_count() or 1, 2), 8)
LARGE_FILE = memory.MEGABYTE  # a smaller one is read sooner than a worker could start
IDLE_SECONDS = 20
POLL_SECONDS = 0.05
ANSWER_SECONDS = 10  # for the answer of a worker that has exited, as it does after a large job
WORKER_BYTES = 150 * memory.MEGABYTE  # before any work


class _Worker:
    def __init__(self) -> None:
        self._reports, sender = Pipe(duplex=False)
        self._pool = loky.ProcessPoolExecutor(
            1, timeout=IDLE_SECONDS, initializer=worker.start, initargs=(sender,)
        )
        self._pid = 0
        self._last_seen = time.monotonic()
        self.done = 0.0  # the share of its job

    def submit(self, function: Callable[..., Any], *args: object) -> "Future[Any]":
        self._read_reports()
        self._pid, self.done = 0, 0.0
        return cast("Future[Any]", self._pool.submit(function, *args))

    def job_bytes(self) -> int:
        """The memory that its job has taken. Raises BrokenExecutor if it died in mid-answer."""
        self._read_reports()
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(self._pid) if self._pid else None
            if not process or process.status() != psutil.STATUS_ZOMBIE:
                self._last_seen = time.monotonic()
                return max(process.memory_info().rss - WORKER_BYTES, 0) if process else 0
        if time.monotonic() > self._last_seen + ANSWER_SECONDS:  # the pool would wait for ever
            raise BrokenExecutor
        return 0

    def kill(self, wait: bool = False) -> None:
        self._pool.shutdown(wait=wait, kill_workers=True)

    def _read_reports(self) -> None:
        while self._reports.poll():
            self._pid, self.done = self._reports.recv()


_places = threading.Semaphore(N_WORKERS)
_lock = threading.Lock()
_idle: list[_Worker] = []


def _take_idle() -> _Worker:
    with _lock:
        return _idle.pop() if _idle else _Worker()


def _end_idle() -> None:
    with _lock:
        idle, _idle[:] = list(_idle), []
    for each in idle:
        each.kill(wait=True)


memory.first_to_free.append(_end_idle)


def _wait_for(future: "Future[T]", meanwhile: Callable[[], None] = lambda: None) -> T:
    while not future.done():
        with scheduling.waiting():
            wait([future], POLL_SECONDS)
        checkpoint()
        meanwhile()
    return future.result()


@contextmanager
def _free_worker() -> Iterator[_Worker]:
    """Wait for a worker. If the block raises, the worker is killed."""
    with scheduling.holding(_places):
        free = _take_idle()
        try:
            try:
                _wait_for(free.submit(os.getpid))
            except BrokenExecutor:  # it died while it was idle
                free = _Worker()
            yield free
        except BaseException:
            free.kill()
            raise
        _idle.append(free)


def start_one() -> None:
    """Start a worker for a job that is expected soon, unless all are busy."""
    if _places.acquire(blocking=False):
        free = _take_idle()
        with suppress(BrokenExecutor):
            free.submit(os.getpid)
            _idle.append(free)
        _places.release()


def in_worker(job: Callable[[Progress], T], report: Progress = no_progress) -> T:
    """Return `job(progress)` from another process. Cancelling this thread's work kills it."""
    visitor = visitors.current_visitor()
    allowed = memory.visitor_bound() - (visitor.size() if visitor else 0)

    def watch() -> None:
        if free.job_bytes() > allowed:
            raise Refusal("memory.stopped", most=memory.visitor_bound() // memory.MEGABYTE)
        memory.check_server()
        report(free.done)

    try:
        with _free_worker() as free:
            pickled = pickle.dumps(job, pickle.HIGHEST_PROTOCOL)
            memory.check_server(2 * len(pickled))
            result = _wait_for(free.submit(worker.run, pickled), watch)
    except (BrokenExecutor, MemoryError):
        raise Refusal("memory.worker_died") from None
    if isinstance(result, Refusal):
        raise result
    memory.make_room(len(result))
    return cast(T, pickle.loads(result))
