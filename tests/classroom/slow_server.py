"""`dtree serve`, in which a tree goes on growing for as long as a test wants.

Its argument is the path of a file. While that file exists, a tree whose first column is named
"slow" is grown over and over. So the work and its checkpoints are the real builder's.
"""

import sys
import threading
from pathlib import Path

from dtree_core.cli import main
from dtree_core.trees.builder import Growth

HOLD = Path(sys.argv[1])
real_steps = Growth.steps


def report_end(run):
    run.join()
    print("Ended")


def held_steps(growth, *args):
    data, algorithm = growth.tree.data, growth.tree.algorithm
    if HOLD.exists() and data.features[0].name == "slow":
        print("Growing")
        try:
            while HOLD.exists():
                list(real_steps(Growth.of(data, algorithm, look_ahead=True)))
        except BaseException:
            print("Cancelled")
            threading.Thread(target=report_end, args=[threading.current_thread()]).start()
            raise
        print("Released")
    yield from real_steps(growth, *args)


Growth.steps = held_steps
main(["serve", "--no-browser"])
