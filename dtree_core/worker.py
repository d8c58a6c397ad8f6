"""The code of the server's worker processes. It loads neither Streamlit nor the app."""

import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Callable
from functools import partial
from importlib import import_module
from multiprocessing.connection import Connection
from typing import TypeVar

import psutil

from dtree_core.data.notes import Refusal
from dtree_core.trees.cancellation import Progress

T = TypeVar("T")
REPORT_SECONDS = 0.1
_reports: Connection


def start(reports: Connection) -> None:
    global _reports
    _reports = reports
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server, which ends us
    if sys.platform == "win32":
        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(5)  # any lower, and a busy computer would starve it
    threading.Thread(target=_exit_after, args=[psutil.Process().parent()], daemon=True).start()
    import_module("dtree_core.data.reading.reader")


def _exit_after(server: psutil.Process) -> None:
    """A server that is killed cannot end its workers."""
    server.wait()
    os._exit(0)


def run(pickled_job: bytes) -> bytes | Refusal:
    """Return the job's result, pickled, or its refusal."""
    due = 0.0

    def report(done: float) -> None:
        nonlocal due
        if time.monotonic() > due:
            _reports.send((os.getpid(), done))
            due = time.monotonic() + REPORT_SECONDS

    report(0.0)
    try:
        return pickle.dumps(pickle.loads(pickled_job)(report), pickle.HIGHEST_PROTOCOL)
    except Refusal as refusal:
        return refusal


def unwatched(function: Callable[..., T], *args: object) -> Callable[[Progress], T]:
    """A job that calls a function which cannot report its progress."""
    return partial(_call, function, args)


def _call(function: Callable[..., T], args: tuple[object, ...], progress: Progress) -> T:
    return function(*args)
