"""When garbage is collected. Everyone waits for that: up to a second, beside large trees."""

import ctypes
import gc
import os
import platform
import sys

YOUNG_OBJECTS = 20_000  # between two collections of them; at Python's 700, a tenth of a run
NEVER = 2**30
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, M_ARENA_MAX = -1, -3, -8  # from malloc.h
MALLOC_OPTIONS = {M_ARENA_MAX: 1, M_MMAP_THRESHOLD: 2 * 2**20, M_TRIM_THRESHOLD: 32 * 2**20}


def hand_back_freed_memory() -> None:
    """Otherwise glibc and Arrow keep a heap for each thread, with large arrays in it."""
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    if platform.libc_ver()[0] == "glibc":
        for option, value in MALLOC_OPTIONS.items():
            ctypes.CDLL(None).mallopt(option, value)


def collect_only_young() -> None:
    """From now on, older objects are collected only by `collect_all`."""
    gc.set_threshold(YOUNG_OBJECTS, NEVER)


def collect_young_if_due() -> None:
    """The engine pauses the collector while it makes nodes, and too many would be left for it."""
    if gc.get_count()[0] > YOUNG_OBJECTS:
        gc.collect(0)


def collect_all() -> None:
    """Free old trees and sessions, which are reference cycles, and hand the memory back."""
    gc.collect()
    if arrow := sys.modules.get("pyarrow"):
        arrow.default_memory_pool().release_unused()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
