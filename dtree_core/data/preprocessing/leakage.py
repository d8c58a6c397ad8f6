"""A column that alone gives away the target may have been filled in after the fact."""

import numpy as np

from dtree_core.data.dataset import Column, Floats

LEAST_ROWS = 8  # among fewer, a perfect column is no surprise
GLANCE = 200  # rows that clear almost every column


def gives_away(column: Column, target: Column) -> bool:
    x, y = column.values, target.values
    if len(y) < LEAST_ROWS or not _determines(x[:GLANCE], y[:GLANCE], column, target):
        return False
    known = ~np.isnan(x)
    if known.mean() < 0.9 or y[known].min() == y[known].max():
        return False
    # So would any column of categories that seldom repeat.
    return 2 * len(column.labels or ()) <= len(y) and _determines(x, y, column, target)


def _determines(x: Floats, y: Floats, column: Column, target: Column) -> bool:
    """Each value has one target. Along a number, each class is one run, or y never turns."""
    order = x.argsort()[: np.count_nonzero(~np.isnan(x))]
    same, steps = np.diff(x[order]) == 0, np.diff(y[order])
    if steps[same].any() or not column.numeric:
        return not steps[same].any()
    if target.numeric:
        return bool((steps >= 0).all() or (steps <= 0).all()) and len(y) > 2 * LEAST_ROWS
    n_classes = len(np.unique(y[order]))
    return bool(np.count_nonzero(steps) < n_classes) and (
        len(y) == GLANCE or 2 * n_classes <= len(y)
    )
