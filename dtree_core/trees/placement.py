"""Where each program puts a threshold, and which values it then sends left."""

from collections.abc import Callable

import numpy as np

from dtree_core.data.dataset import Floats
from dtree_core.trees.conventions import Convention, Placement

PAPER_DIGITS = 15  # all that a float keeps of a decimal number


def _halfway(below: Floats, above: Floats) -> Floats:
    middle = below / 2 + above / 2
    return np.where(middle < above, middle, below)  # adjacent floats have nothing between them


def _on_paper(below: Floats, above: Floats) -> Floats:
    """0.15 between 0.1 and 0.2, where binary fractions give 0.15000000000000002."""
    middle, size = _halfway(below, above), np.maximum(abs(below), abs(above))
    scale = 10.0 ** np.clip(PAPER_DIGITS - 1 - np.floor(np.log10(size)), 0, 300)
    short = np.rint(middle * scale) / scale
    return np.where((below < short) & (short < above) & (scale > 1), short, middle)


def _last_to_round_to(single: Floats) -> Floats:
    """The highest number that single precision rounds to no more than each of these."""
    low = single.astype(np.float32)
    low = np.where(low > single, np.nextafter(low, -np.inf), low)
    edge = low.astype(np.float64) / 2 + np.nextafter(low, np.inf).astype(np.float64) / 2
    return np.where(edge.astype(np.float32) == low, edge, np.nextafter(edge, -np.inf))


def place(
    rules: Convention, below: Floats, above: Floats, table_value: Callable[[Floats], Floats]
) -> tuple[Floats, Floats, Floats, Floats]:
    """The fields of `ByThreshold` for cuts between neighbouring values.

    `table_value` gives the highest value in each cut's column that is no more than its argument.
    """
    match rules.placement:
        case Placement.MIDPOINT:
            threshold = limit = _on_paper(below, above)
        case Placement.TABLE_VALUE:
            threshold = table_value(_halfway(below, above) + rules.tolerance)
            limit = np.minimum(threshold + rules.tolerance, np.nextafter(above, -np.inf))
        case Placement.OPEN_MIDPOINT:
            threshold = np.maximum(_halfway(below, above), np.nextafter(below, np.inf))
            limit = np.nextafter(threshold, -np.inf)
        case Placement.FLOAT32:
            threshold = _halfway(below, above)
            limit = _last_to_round_to(threshold)
            # The table's own values are anywhere among those that round to these two.
            below, above = _last_to_round_to(below), _last_to_round_to(np.nextafter(above, -np.inf))
    return threshold, limit, below, above
