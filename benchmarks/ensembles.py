"""A hundred trees, beside scikit-learn's on one thread. See docs/speed.md."""

from functools import partial

from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier

from benchmarks._tables import table
from benchmarks._timing import one_thread, report, seconds
from dtree_core import fit

PEERS = {"forest": RandomForestClassifier, "boosting": GradientBoostingClassifier}

if __name__ == "__main__":
    print("Ours, theirs, and how many times as fast. One thread; the least of three runs.")
    with one_thread():
        for rows, columns, target in ((1_000, 10, 2), (10_000, 20, 2)):
            whole = table(rows, columns)
            x, y = whole.iloc[:, :-1], whole.y.cat.codes
            for kind, peer in PEERS.items():
                ours = seconds(partial(fit, whole, ensemble=kind))
                report(
                    f"{kind}, {rows:,} × {columns}",
                    ours,
                    seconds(partial(peer().fit, x, y)),
                    target,
                )
