"""Jobs for the tests of workers, which import this module."""

import os
import time

from dtree_core.data.notes import Refusal


def own_pid(progress):
    return os.getpid()


def refuse(progress):
    raise Refusal("refusal.empty")


def die(progress):
    os._exit(1)


def hold_the_gil(progress):
    time.sleep(0.2)
    progress(1 / os.getpid())
    return sum(range(10**12))


def wait_for(path, progress):
    while not path.exists():
        progress(0.5)
        time.sleep(0.01)
    return "finished"


def take_memory(progress):
    taken = []
    for _ in range(100):
        taken.append(b"x" * 10_000_000)
        time.sleep(0.01)
