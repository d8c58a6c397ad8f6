"""The app, which tells whenever it opens a file to write, and when asked, what it holds.

Its argument is a path. Creating that file asks how many objects hold the text of an upload.
"""

import gc
import os
import sys
import threading
import time
from pathlib import Path

from dtree_core.cli import main
from dtree_core.server import garbage

QUESTION = Path(sys.argv[1])
MARK = "Secret"  # followed by "Class" in the upload, and in no constant here


def audit(event, args):
    """A number is a pipe to a worker. Python and Numba keep compiled code in __pycache__."""
    writes = event == "open" and args[2] & (os.O_WRONLY | os.O_RDWR)
    if writes and not isinstance(args[0], int) and "__pycache__" not in str(args[0]):
        print("Writing", args[0])


def n_held():
    seen, level, n = set(), gc.get_objects(), 0
    while level:  # the collector does not list strings, or containers that hold only strings
        level = [x for x in gc.get_referents(*level) if not gc.is_tracked(x) and id(x) not in seen]
        seen.update(map(id, level))
        n += sum(isinstance(x, str) and f"{MARK}Class" in x for x in level)
        n += sum(isinstance(x, bytes) and f"{MARK}Class".encode() in x for x in level)
    return n


def collect_all():
    """Counting refers to every object, so a collection at that moment would free nothing."""
    with counting:
        own_collect_all()


def answer():
    while True:
        if QUESTION.exists():
            with counting:
                print("Held:", n_held())
            QUESTION.unlink()
        time.sleep(0.05)


counting, own_collect_all, garbage.collect_all = threading.Lock(), garbage.collect_all, collect_all
sys.addaudithook(audit)
threading.Thread(target=answer, daemon=True).start()
main(["serve", "--no-browser", "--allow-host", "Trees.School.test"])
