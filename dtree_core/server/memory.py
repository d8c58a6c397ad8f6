"""The bounds on memory, for the server with its workers and for each visitor."""

import gc
import os
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache, lru_cache

import psutil

from dtree_core.data.notes import Note, Refusal
from dtree_core.server import garbage, visitors
from dtree_core.server.caches import SharedCache
from dtree_core.server.scheduling import holding
from dtree_core.server.settings import MEMORY
from dtree_core.server.visitors import Visitor

MEGABYTE = 2**20
MACHINE_SHARE = 1 / 2  # the default bound
# Shares of the bound:
VISITOR_SHARE = 1 / 3
SHARED_CACHE_SHARE, MAX_SHARED_CACHE = 1 / 8, 512 * MEGABYTE
ROOMS_SHARE = 1 / 8
LARGE_WORK_SHARE, SMALL_WORK_SHARE = 0.85, 0.95
LARGE_REQUEST_SHARE = 0.005  # work that asks for more at once is large
SMALL, LARGE_SHARED_VALUE = 4 * MEGABYTE, 16 * MEGABYTE
PROMISE_SECONDS = 0.5  # until memory that was granted shows as used
FREEING_SECONDS = 10  # at least, between two attempts to free memory, which hold everyone up

_lock = threading.Lock()
_promises: list[tuple[float, float]] = []  # when, and how many bytes
_last_freed = 0.0
first_to_free: list[Callable[[], None]] = []  # each frees memory that costs nobody their work


@cache
def bound() -> int:
    if megabytes := os.environ.get(MEMORY):
        return int(megabytes) * MEGABYTE
    return int(psutil.virtual_memory().total * MACHINE_SHARE)


def visitor_bound() -> int:
    return int(bound() * VISITOR_SHARE)


def rooms_bound() -> int:
    return int(bound() * ROOMS_SHARE)


@cache
def shared_cache() -> SharedCache:
    return SharedCache(min(int(bound() * SHARED_CACHE_SHARE), MAX_SHARED_CACHE))


@lru_cache(maxsize=1)
def _processes(period: float) -> list[psutil.Process]:
    """The server and its children. Finding them is slow, so it is done every two seconds."""
    server = psutil.Process()
    return [server, *server.children(recursive=True)]


def used() -> int:
    """The resident memory of the server and its workers."""
    total = 0
    for process in _processes(time.monotonic() // 2):
        with suppress(psutil.NoSuchProcess):
            total += process.memory_info().rss
    return total


def freeze_modules() -> None:
    """Let the garbage collector skip all that is loaded, unless a visitor's data is among it."""
    if not visitors.everyone:
        gc.freeze()


def is_lack_of_memory(note: Note) -> bool:
    return note.key.startswith("memory.")


def make_room(n_bytes: float) -> None:
    """Before the current visitor takes so much more: drop what can be made again, or refuse."""
    if n_bytes > SMALL:
        check_visitor(visitors.current_visitor(), n_bytes)
        if n_bytes > bound() * LARGE_REQUEST_SHARE:
            check_server(n_bytes)
        else:
            check_small_work()


def check_visitor(visitor: Visitor | None, n_bytes: float) -> None:
    held = visitor.size() if visitor else 0
    if visitor and n_bytes <= visitor_bound() < held + n_bytes:
        visitor.cache.clear()
        garbage.collect_all()
        held = visitor.size()
    if held + n_bytes > visitor_bound():
        needed, most = (held + n_bytes) / MEGABYTE, visitor_bound() / MEGABYTE
        raise Refusal("memory.visitor", needed=int(needed) + 1, most=int(most))


def check_server(n_bytes: float = 0) -> None:
    """Refuse large work that would take the server too near its bound."""
    if not _fits(n_bytes):
        with holding(_lock):
            _free_until_it_fits(n_bytes)
        if not _fits(n_bytes):
            raise Refusal("memory.server", most=bound() // MEGABYTE)
    if n_bytes:
        now = time.monotonic()
        _promises[:] = [each for each in _promises if each[0] > now - PROMISE_SECONDS]
        _promises.append((now, n_bytes))


def check_small_work() -> None:
    """Small work is refused only when the bound itself is near."""
    if used() > bound() * SMALL_WORK_SHARE:
        check_server()


def _fits(n_bytes: float) -> bool:
    """With no bytes asked for, only what is already used counts."""
    since = time.monotonic() - PROMISE_SECONDS
    promised = sum(n for when, n in _promises if when > since) if n_bytes else 0
    return used() + promised + n_bytes <= bound() * LARGE_WORK_SHARE


def _free_until_it_fits(n_bytes: float) -> None:
    """First idle workers, then the visitors' own caches, and last the large shared values."""
    global _last_freed
    if time.monotonic() < _last_freed + FREEING_SECONDS:
        return
    for free in first_to_free:
        free()
    if not _fits(n_bytes):
        for visitor in list(visitors.everyone.values()):
            visitor.cache.clear()
        garbage.collect_all()
    # The small trees stay. They take little, and the whole class would wait for them again.
    if not _fits(n_bytes) and shared_cache().drop_larger_than(LARGE_SHARED_VALUE):
        garbage.collect_all()
    _last_freed = time.monotonic()
