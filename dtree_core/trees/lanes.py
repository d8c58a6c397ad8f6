"""Rows sorted by a column, for many nodes and columns at once.

A *lane* is one column at one node. Lanes of like length lie side by side in one array, so that
NumPy's cost for each call is shared by thousands of small nodes. No lane affects another: a node
gets the same scores whatever it is searched with.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dtree_core.data.dataset import Dataset, Floats, Ints
from dtree_core.trees.splits import Rows
from dtree_core.trees.tree import Node

CACHE_CELLS = 1 << 16  # lanes are scored in groups of about this many numbers, which stay in cache


class Ranks:
    """Every value replaced by its place among its column's values: sorted once, for all nodes."""

    def __init__(self, data: Dataset) -> None:
        self.gap = len(data) + max(len(column.labels or ()) for column in data.features)
        # One more row, all gaps, pads the lanes of smaller nodes.
        self.table = np.full((len(data.features), len(data) + 1), self.gap, np.uint32)
        self.levels: list[Floats] = []
        self.has_gaps = False
        for ranks, column in zip(self.table, data.features, strict=True):
            known = ~np.isnan(column.values)
            self.has_gaps |= not known.all()
            levels, ranks[:-1][known] = np.unique(column.values[known], return_inverse=True)
            self.levels.append(levels)


@dataclass(frozen=True)
class Lanes:
    """Each lane's rows in ascending order. Gaps and padding come last, and tally nothing."""

    ids: Ints  # which of the lanes asked for these are
    columns: Ints
    ranks: NDArray[np.unsignedinteger]  # [lane, row]
    tallies: Floats  # [class, lane, row]
    source: Ranks

    def level(self, lane: int, rank: int) -> float:
        return float(self.source.levels[self.columns[lane]][rank])


class Block:
    """Some nodes' rows, padded to one length, with each row's own tally."""

    def __init__(self, data: Dataset, ranks: Ranks, nodes: Sequence[Node], rows: Sequence[Rows]):
        self.ranks = ranks
        lengths = np.array([len(part.at) for part in rows])
        filled = np.arange(lengths.max()) < lengths[:, None]
        self.at = np.full(filled.shape, len(data))
        self.at[filled] = np.concatenate([part.at for part in rows])
        weight = filled.astype(np.float64)
        if ranks.has_gaps:
            weight[filled] = np.concatenate([part.shares for part in rows])
        y = data.target.values.take(self.at, mode="clip")
        if data.classes:
            tallies = (y == np.arange(len(data.classes))[:, None, None]) * weight
        else:
            y -= np.array([node.mean for node in nodes])[:, None]
            tallies = np.stack([weight, weight * y, weight * y * y])
        self.tallies: Floats = tallies.reshape(len(tallies), -1)

    def lanes(self, ids: Ints, nodes: Ints, columns: Ints) -> Iterator[Lanes]:
        """Sort the lanes (nodes[i], columns[i]), for each i in ids."""
        length = len(self.at[0])
        # A rank and a position packed into one integer sort several times faster than argsort.
        bits = length.bit_length()
        narrow = self.ranks.gap.bit_length() + bits <= 32
        key_type: type[np.unsignedinteger] = np.uint32 if narrow else np.uint64
        positions = np.arange(length, dtype=key_type)
        size = max(1, CACHE_CELLS // (length * len(self.tallies)))
        for start in range(0, len(ids), size):
            group = ids[start : start + size]
            cells = self.at.take(nodes[group], axis=0)
            cells += (columns[group] * self.ranks.table.shape[1])[:, None]
            keys: NDArray[np.unsignedinteger] = self.ranks.table.take(cells)
            keys = keys.astype(key_type, copy=False)
            keys <<= bits
            keys |= positions
            keys.sort()
            cells[:] = keys & ((1 << bits) - 1)
            cells += (nodes[group] * length)[:, None]
            keys >>= bits
            tallies = self.tallies.take(cells, axis=1)
            if self.ranks.has_gaps:
                tallies *= keys != self.ranks.gap
            yield Lanes(group, columns[group], keys, tallies, self.ranks)
