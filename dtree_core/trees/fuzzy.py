"""Where the fuzzy sets of a column begin and end."""

import math
from collections.abc import Sequence

import numpy as np

from dtree_core.data.dataset import Column, Dataset
from dtree_core.data.preprocessing.preprocessors import Bins
from dtree_core.trees.algorithm import Algorithm
from dtree_core.trees.splits import ByMembership

N_SETS = 3  # low, middle and high


def default_corners(column: Column, overlap: float) -> tuple[float, ...]:
    """Corners around the edges of three equally full bins. At an overlap of 1 they meet."""
    levels = np.unique(column.known_values)
    if len(levels) < 2:
        return 0.0, 0.0
    edges = Bins("frequency", (N_SETS,)).edges(column.known_values)
    if len(edges) == N_SETS - 1:
        reach = (edges[1] - edges[0]) / 2
    else:  # so many rows share a value that there are only two sets, which meet between values
        above = int(levels.searchsorted(edges[0], "right")) if len(edges) else len(levels) - 1
        neighbours = levels[max(above, 1) - 1 :][:2]
        edges, reach = neighbours.mean(keepdims=True), (neighbours[1] - neighbours[0]) / 2
    half = overlap * float(reach)
    if not half:
        return tuple(edges.repeat(2).tolist())
    decimals = 1 - math.floor(math.log10(2 * half))  # an overlap's width has two digits
    corners = [round(edge + side * half, decimals) for edge in edges.tolist() for side in (-1, 1)]
    return tuple(sorted(corners))


def dragged_to(
    column: Column, corners: Sequence[float], ends: Sequence[float]
) -> tuple[float, ...]:
    """The corners after the user drags the nearest overlap to the range between two ends.

    The ends keep three digits of the column's spread, and two of their own distance.
    """
    known = column.known_values
    sizes = [float(np.ptp(known)) if len(known) else 0.0, 10 * abs(ends[1] - ends[0])]
    decimals = 2 - math.floor(math.log10(min(filter(None, sizes), default=1.0)))
    low, high = sorted(round(float(end), decimals) for end in ends)
    i = 2 * int(abs(np.reshape(corners, (-1, 2)).mean(1) - (low + high) / 2).argmin())
    before = [min(x, low) for x in corners[:i]]
    after = [max(x, high) for x in corners[i + 2 :]]
    return (*before, low, high, *after)


def fuzzy_splits(data: Dataset, algorithm: Algorithm) -> dict[int, ByMembership]:
    """The fuzzy split of each numeric column. Ordered categories keep their thresholds."""
    typed = dict(algorithm.sets)
    return {
        i: ByMembership(i, typed.get(i) or default_corners(column, algorithm.overlap))
        for i, column in enumerate(data.features)
        if column.numeric and not column.levels
    }
