"""Forced splits that follow a tree from scikit-learn, and the rows for which they hold."""

import zlib

import numpy as np

from dtree_core.data.dataset import Dataset, drop_missing
from dtree_core.trees.algorithm import Algorithm, ForcedSplit
from dtree_core.trees.rows import Rows
from dtree_core.trees.search.placement import last_to_round_to
from dtree_core.trees.splits import ByThreshold, Fallback


def fingerprint(data: Dataset, algorithm: Algorithm) -> int:
    """A checksum of the prepared rows, and of the settings that decide a split.

    Saved trees store it, so it must stay the same from one release to the next.
    """
    limits = vars(algorithm.limits) | {"max_depth": None, "quantiles": algorithm.quantiles}
    settings = sorted(f"{name}={float(x)}" for name, x in limits.items() if x is not None)
    settings += [algorithm.convention.name, algorithm.criterion.name]
    checksum = zlib.crc32(" ".join(settings).encode())
    arrays = [column.values for column in (*data.features, data.target)]
    if data.weights is not None:
        arrays.append(data.weights)
    for values in arrays:
        plain = np.where(np.isnan(values), np.inf, values + 0.0)  # one NaN, and one zero
        checksum = zlib.crc32(plain.astype("<f8").tobytes(), checksum)
    return checksum


def forces_for(data: Dataset, algorithm: Algorithm) -> list[ForcedSplit]:
    """The forced splits that hold. Imported ones would tell a fold about its held-out rows."""
    if not any(force.imported for force in algorithm.forces):
        return list(algorithm.forces)
    own = fingerprint(data, algorithm)
    return [x for x in algorithm.forces if not x.imported or x.imported.fingerprint == own]


def imported_split(force: ForcedSplit, data: Dataset, rows: Rows) -> ByThreshold | None:
    """A split at scikit-learn's very threshold, if it divides these rows."""
    assert force.imported
    column = data.features[force.column]
    if not (column.numeric and isinstance(force.cut, float)):
        return None
    values, fallback = column.values[rows.indices], Fallback(force.imported.missing_branch)
    known = drop_missing(values).astype(np.float32).astype(np.float64)
    low, high = known[known <= force.cut], known[known > force.cut]
    has_missing_alone = len(known) < len(values) and fallback.branch == 1
    if not (len(low) and (len(high) or has_missing_alone)):
        return None
    if force.cut > float(np.finfo(np.float32).max):  # it stands for ∞
        return ByThreshold(force.column, np.inf, np.inf, np.inf, np.inf, fallback)
    below, limit = last_to_round_to(low.max()), last_to_round_to(force.cut)
    above = last_to_round_to(np.nextafter(high.min(), -np.inf)) if len(high) else np.inf
    return ByThreshold(force.column, force.cut, limit, below, above, fallback)
