"""Target leakage: a column that alone determines the target may have been filled in afterwards."""

import numpy as np

from dtree_core.data.dataset import Column, Floats

MIN_ROWS = 8  # among fewer, a perfect column is no surprise
MIN_KNOWN = 0.9  # the share of rows that must have a value
QUICK_ROWS = 200  # checked first, since they clear almost every column


def gives_away(column: Column, target: Column) -> bool:
    x, y = column.values, target.values
    if len(y) < MIN_ROWS or not _determines(x[:QUICK_ROWS], y[:QUICK_ROWS], column, target):
        return False
    known = ~np.isnan(x)
    if known.mean() < MIN_KNOWN or y[known].min() == y[known].max():
        return False
    # So would any column of categories that seldom repeat.
    return 2 * len(column.labels or ()) <= len(y) and _determines(x, y, column, target)


def _determines(x: Floats, y: Floats, column: Column, target: Column) -> bool:
    """Whether each x has one y. Along a numeric x, classes must form runs, or y be monotonic."""
    order = x.argsort()[: np.count_nonzero(~np.isnan(x))]
    steps = np.diff(y[order])
    if steps[np.diff(x[order]) == 0].any():
        return False
    if not column.numeric:
        return True
    if target.numeric:
        return bool((steps >= 0).all() or (steps <= 0).all()) and len(y) > 2 * MIN_ROWS
    n_classes = len(np.unique(y[order]))
    enough_rows = len(y) == QUICK_ROWS or 2 * n_classes <= len(y)
    return enough_rows and bool(np.count_nonzero(steps) < n_classes)
