"""Runs independent jobs through joblib: on every core, or as `joblib.parallel_config` says."""

import queue
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar
from uuid import UUID, uuid4
from weakref import WeakValueDictionary

from dtree_core.trees import cancellation
from dtree_core.trees.cancellation import Progress, no_progress
from dtree_core.trees.compilation.compiler import WORTH_LOADING, is_loaded, prepare_for

Result = TypeVar("Result")
POLL_SECONDS = 0.05  # between two checkpoints of the caller, while it waits

_stops: WeakValueDictionary[UUID, threading.Event] = WeakValueDictionary()


class _Cancelled(Exception):
    """Ends a job whose caller has gone."""


def in_parallel(
    jobs: Sequence[Callable[[], Result]], work: float, progress: Progress = no_progress
) -> Iterator[Result]:
    """Yield the jobs' results in order. `work` is the sum of their `estimate_work`."""
    progress(0.0)
    for n_done, result in enumerate(_start(jobs, work), 1):
        yield result
        progress(n_done / len(jobs))


def _start(jobs: Sequence[Callable[[], Result]], work: float) -> Iterator[Result]:
    import joblib  # slow to import, and the first screen has no use for it

    prepare_for(work)
    backend, n_jobs = joblib.parallel.get_active_backend()
    if cancellation.is_checked():  # this is itself one of many jobs
        n_jobs = 1
    elif n_jobs is None and backend.default_n_jobs != 1:  # a cluster
        n_jobs = backend.default_n_jobs
    elif n_jobs is None:  # only compiled code lets threads run at the same time
        n_jobs = -1 if is_loaded() and work >= WORTH_LOADING else 1
    if n_jobs == 1:
        return (job() for job in jobs)
    token = uuid4()  # an event cannot be sent to a cluster
    stop = _stops[token] = threading.Event()
    calls = (joblib.delayed(_run)(job, token, work) for job in jobs)
    parallel = joblib.Parallel(n_jobs, prefer="threads", return_as="generator")
    return _results(partial(parallel, calls), len(jobs), stop)


def _run(job: Callable[[], Result], token: UUID, work: float) -> Result:
    stop = _stops.get(token)

    def check() -> None:
        if stop and stop.is_set():
            raise _Cancelled

    check()
    prepare_for(work)
    with cancellation.checking(check):
        return job()


def _results(start: Callable[[], Iterator[Any]], n: int, stop: threading.Event) -> Iterator[Any]:
    """Yield joblib's results. Another thread waits for them, so this one can be cancelled."""
    done: queue.SimpleQueue[tuple[Any, BaseException | None]] = queue.SimpleQueue()

    def collect() -> None:
        try:
            for result in start():
                done.put((result, None))
        except BaseException as error:
            done.put((None, error))

    collector = threading.Thread(target=collect, daemon=True)
    collector.start()
    try:
        for _ in range(n):
            result, error = _next(done)
            if error:
                raise error
            yield result
    finally:
        stop.set()
        collector.join()


def _next(done: "queue.SimpleQueue[Result]") -> Result:
    while True:
        with cancellation.host.waiting(), suppress(queue.Empty):
            return done.get(timeout=POLL_SECONDS)
