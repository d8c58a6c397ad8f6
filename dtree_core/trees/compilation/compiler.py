"""Chooses between running the engine's functions as plain Python and compiled by Numba.

A small job runs as plain Python, and Numba is not even imported. A larger one loads the compiled
code from Numba's cache. The first after an install fills that cache in other processes, since
compiling would hold up every thread of this one.
"""

import atexit
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from functools import cache
from typing import Any, cast

import numpy as np

from dtree_core.trees import cancellation
from dtree_core.trees.compilation.compilable import Function

# Work is counted in cells, each of which takes plain Python some five microseconds.
WORTH_LOADING = 60_000
WORTH_WAITING = 1_000_000
SETTING = "DTREE_COMPILER"  # "off" never compiles, and "on" always does
PARTS = ("builder", "rest")  # of the cache

_lock = threading.Lock()
_loaded = False


def is_loaded() -> bool:
    return _loaded and os.environ.get(SETTING) != "off"


def fastest(function: Function, work: float = 0) -> Function:
    """An entry point: compiled, if so much work is worth it or compiled code is loaded already."""
    prepare_for(work)
    return cast(Function, _compiled(function) if is_loaded() else uncompiled(function))


def prepare_for(work: float) -> None:
    """Load the compiled code if a job is worth it. Call it before a job of many small parts."""
    global _loaded
    setting = os.environ.get(SETTING)
    if _loaded or setting == "off" or (work < WORTH_LOADING and setting != "on"):
        return
    from dtree_core.trees.compilation import jit

    if not all(map(jit.is_ready, PARTS)):
        with _lock:
            compilation = _compilation()
        if compilation.running and work < WORTH_WAITING and setting != "on":
            return
        compilation.wait()
    _loaded = True


@cache
def uncompiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """The plain function, in which overflow and division by zero are silent, as when compiled."""
    return np.errstate(all="ignore")(function)


@cache
def _compiled(function: Callable[..., Any]) -> Any:
    from dtree_core.trees.compilation import jit

    return jit.compiled(function)


class _Compilation:
    """The processes that fill the cache. Each prints how much of its part it has done."""

    def __init__(self) -> None:
        self._done = dict.fromkeys(PARTS, 0.0)
        self._processes = [self._start(part) for part in PARTS]

    def _start(self, part: str) -> "subprocess.Popen[bytes]":
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "dtree_core.fill_cache", part],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        )

        def listen() -> None:
            with process:
                for line in process.stdout or ():
                    self._done[part] = float(line)

        atexit.register(process.terminate)
        threading.Thread(target=listen, daemon=True).start()
        return process

    @property
    def running(self) -> bool:
        return any(process.poll() is None for process in self._processes)

    def wait(self) -> None:
        if self.running:
            with cancellation.host.compiling() as report:
                while self.running:
                    report(sum(self._done.values()) / len(PARTS))
                    time.sleep(0.2)


_compilation = cache(_Compilation)
