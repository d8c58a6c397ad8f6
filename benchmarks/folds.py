"""Cross-validating one tree's settings, beside scikit-learn. See docs/speed.md."""

from functools import partial

import pandas as pd
from sklearn.model_selection import cross_val_score
from sklearn.tree import DecisionTreeClassifier

from benchmarks._tables import table
from benchmarks._timing import one_thread, report, side_by_side
from dtree_core import fit

FOLDS = 10
TARGET = 2  # times faster


def ours(frame: pd.DataFrame) -> float:
    return fit(frame, like="sklearn", folds=FOLDS, cross_validate=True).scores["cross_validated"]


def theirs(frame: pd.DataFrame) -> float:
    x, y = frame.iloc[:, :-1], frame.iloc[:, -1]
    return float(cross_val_score(DecisionTreeClassifier(random_state=0), x, y, cv=FOLDS).mean())


def main() -> None:
    with one_thread():
        for rows, columns in ((150, 4), (2000, 20), (30_000, 20)):
            frame = table(rows, columns)
            times = side_by_side(partial(ours, frame), partial(theirs, frame), runs=3)
            report(f"{FOLDS} folds of {rows:,} x {columns}", *times, TARGET)


if __name__ == "__main__":
    main()
