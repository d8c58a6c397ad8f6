"""`dtree serve`, in which a tree goes on growing for as long as a test wants.

Its argument is the path of a file. While that file exists, a tree whose first column is named
"slow" is grown over and over. So the work and its checkpoints are the real builder's.
"""

import sys
import threading
from pathlib import Path

from dtree_core.cli import main
from dtree_core.trees.driver import TreeBuilder

HOLD = Path(sys.argv[1])
real_finish = TreeBuilder.finish


def report_end(run):
    run.join()
    print("Ended")


def held_finish(builder):
    data, algorithm = builder.tree.data, builder.tree.algorithm
    if HOLD.exists() and data.features[0].name == "slow":
        print("Growing")
        try:
            while HOLD.exists():
                real_finish(TreeBuilder.of(data, algorithm))
        except BaseException:
            print("Cancelled")
            threading.Thread(target=report_end, args=[threading.current_thread()]).start()
            raise
        print("Released")
    return real_finish(builder)


TreeBuilder.finish = held_finish
main(["serve", "--no-browser"])
