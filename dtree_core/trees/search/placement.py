"""Where each program puts a threshold, and which values it then sends left."""

import numpy as np

from dtree_core.data.dataset import Floats
from dtree_core.trees.arrays import Record, RowNumbers
from dtree_core.trees.compilation.compilable import compilable, inlined
from dtree_core.trees.conventions import Placement
from dtree_core.trees.search.rules import PLACEMENTS

PAPER_DIGITS = 15  # all that a float keeps of a decimal number
MIDPOINT = PLACEMENTS.index(Placement.MIDPOINT)
TABLE_VALUE = PLACEMENTS.index(Placement.TABLE_VALUE)
OPEN_MIDPOINT = PLACEMENTS.index(Placement.OPEN_MIDPOINT)
FLOAT32 = PLACEMENTS.index(Placement.FLOAT32)


@inlined
def _halfway(below: float, above: float) -> float:
    middle = below / 2 + above / 2
    return middle if middle < above else below  # adjacent floats have nothing between them


@inlined
def _on_paper(below: float, above: float) -> float:
    """0.15 between 0.1 and 0.2, where binary fractions give 0.15000000000000002."""
    middle, size = _halfway(below, above), max(abs(below), abs(above))
    scale = 10.0 ** min(max(PAPER_DIGITS - 1 - np.floor(np.log10(size)), 0.0), 300.0)
    short: float = np.rint(middle * scale) / scale
    return short if below < short < above and scale > 1 else middle


@compilable
def last_to_round_to(single: float) -> float:
    """The highest number that single precision rounds to no more than this one."""
    low = np.float32(single)
    if np.float64(low) > single:
        low = np.nextafter(low, np.float32(-np.inf))
    edge = np.float64(low) / 2 + np.float64(np.nextafter(low, np.float32(np.inf))) / 2
    return float(edge if np.float32(edge) == low else np.nextafter(edge, -np.inf))


@inlined
def _table_value(values: Floats, known: RowNumbers, most: float) -> float:
    """The highest value in the whole table that is no more than `most`."""
    low, high = 0, len(known)
    while low < high:
        middle = (low + high) // 2
        if values[known[middle]] <= most:
            low = middle + 1
        else:
            high = middle
    return float(values[known[low - 1]])


@inlined
def _highest_up_to(ascending: Floats, most: float) -> float:
    """Of some sorted values, with any missing ones last; or −∞."""
    low, high = 0, len(ascending)
    while low < high:
        middle = (low + high) // 2
        if ascending[middle] <= most:
            low = middle + 1
        else:
            high = middle
    return float(ascending[low - 1]) if low else -np.inf


@compilable
def place_threshold(
    split: Record,
    placement: int,
    tolerance: float,
    values: Floats,
    known: RowNumbers,
    others: Floats,
) -> None:
    """Between the split's `below` and `above`.

    `known` is the training rows in sorted order, and `others` the table's other values, sorted.
    """
    below, above = split["below"], split["above"]
    if placement == MIDPOINT:
        split["threshold"] = split["limit"] = _on_paper(below, above)
    elif placement == TABLE_VALUE:
        most = _halfway(below, above) + tolerance
        split["threshold"] = max(_table_value(values, known, most), _highest_up_to(others, most))
        split["limit"] = min(split["threshold"] + tolerance, np.nextafter(above, -np.inf))
    elif placement == OPEN_MIDPOINT:
        split["threshold"] = max(_halfway(below, above), np.nextafter(below, np.inf))
        split["limit"] = np.nextafter(split["threshold"], -np.inf)
    else:
        below, above = np.float64(np.float32(below)), np.float64(np.float32(above))
        split["threshold"] = _halfway(below, above)
        split["limit"] = last_to_round_to(split["threshold"])
        # The table's own values are anywhere among those that round to these two.
        split["below"] = last_to_round_to(below)
        split["above"] = last_to_round_to(np.nextafter(above, -np.inf))
