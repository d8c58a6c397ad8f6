"""Rows sorted by a column, for many nodes and columns at once.

A *lane* is one column at one node. Lanes of like length lie side by side in one array, so that
NumPy's cost for each call is shared by thousands of small nodes. No lane affects another: a node
gets the same scores whatever it is searched with.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dtree_core.data.dataset import Bools, Dataset, Floats, Ints
from dtree_core.trees.algorithm import Algorithm, Categories
from dtree_core.trees.conventions import Placement
from dtree_core.trees.fuzzy import fuzzy_splits
from dtree_core.trees.rows import Parts

CACHE_CELLS = 1 << 16  # lanes are scored in groups of about this many numbers, which stay in cache
SHORT, STRIDE = 32, 8  # lanes longer than the first are padded to a multiple of the second
Keys = NDArray[np.unsignedinteger]


class Ranks:
    """Every value replaced by its place among its column's values: sorted once, for all nodes."""

    def __init__(self, data: Dataset, algorithm: Algorithm) -> None:
        self.data, self.algorithm, rules = data, algorithm, algorithm.rules
        self.gap = max(len(data), *(len(column.labels or ()) for column in data.features))
        # One more row, all gaps, pads the lanes of smaller nodes.
        self.table = np.full((len(data.features), len(data) + 1), self.gap, np.uint32)
        self.with_gaps: list[int] = []  # the columns that have any
        self.sets = fuzzy_splits(data, algorithm) if algorithm.splits == "fuzzy" else {}
        ordinal = algorithm.categories is Categories.ORDINAL
        self.ordered: Bools = np.array([column.numeric or ordinal for column in data.features])
        single = rules.placement is Placement.FLOAT32
        levels, reach = [], []
        for i, (ranks, column) in enumerate(zip(self.table, data.features, strict=True)):
            gaps = np.isnan(column.values)
            known = ~gaps if gaps.any() else slice(None)
            if not isinstance(known, slice):
                self.with_gaps.append(i)
            values = column.values[known].astype(np.float32 if single else np.float64, copy=False)
            distinct: NDArray[Any]
            if column.numeric:
                distinct, ranks[:-1][known] = np.unique(values, return_inverse=True)
            else:
                distinct = column.sorted_codes() if ordinal else column.codes()
                ranks[:-1][known] = distinct.argsort()[values.astype(np.intp)]
            levels.append(distinct)
            if rules.least_step and column.numeric:
                reach.append(distinct.searchsorted(distinct + rules.least_step, "right") - 1)
            elif rules.least_step:
                reach.append(np.arange(len(distinct)))
        self.has_gaps = bool(self.with_gaps)
        self.starts = np.cumsum([0, *map(len, levels)])
        self.levels: Floats = np.concatenate(levels, dtype=np.float64)
        # The highest rank that is too close to each to be parted from it, if any are.
        crowded = any((far != np.arange(len(far))).any() for far in reach)
        self.reach = np.concatenate(reach, dtype=np.uint32, casting="unsafe") if crowded else None

    @property
    def n_columns(self) -> int:
        """That compete: the table's, and then an oblique tree's line."""
        return len(self.data.features) + (self.algorithm.splits == "oblique")

    @cached_property
    def many_valued(self) -> Bools:
        """The columns that J48 keeps out of the average gain, unless that is all of them."""
        share, data = self.algorithm.rules.many_valued or np.inf, self.data
        counts = np.array([len(column.labels or ()) for column in data.features])
        many = counts >= share * (len(data) + data.unlabelled) - self.algorithm.rules.tolerance
        return np.append(many & ~many.all(), False)[: self.n_columns]

    def values(self, columns: Ints, ranks: Keys | Ints) -> Floats:
        """The numbers, or the categories' codes, that ranks stand for."""
        places: Ints = self.starts[columns] + ranks.astype(np.intp)
        return self.levels.take(places, mode="clip")

    def of_column(self, column: int) -> Floats:
        return self.levels[self.starts[column] : self.starts[column + 1]]


class Lanes(NamedTuple):
    """Each lane's rows in ascending order. Gaps and padding come last, and tally nothing."""

    ids: Ints  # which of the lanes asked for these are
    columns: Ints
    ranks: Keys  # [lane, row]
    tallies: Floats  # [class, lane, row]
    gaps: Floats | None  # [class, lane]: the tally of the gaps, if the table has any
    lengths: Ints  # [lane]: how many rows, with gaps but without padding
    source: Ranks

    @property
    def n_known(self) -> Ints:
        return np.asarray((self.ranks != self.source.gap).sum(1))


class Block:
    """Some nodes' rows, padded to one length."""

    def __init__(self, ranks: Ranks, parts: Parts) -> None:
        self.ranks = ranks
        self.rows, self.lengths = parts
        length = int(self.lengths.max())
        length += -length % STRIDE if length > SHORT else 0
        self._filled = np.arange(length) < self.lengths[:, None]
        self._at = np.full(self._filled.shape, len(ranks.data))
        self._at[self._filled] = self.rows.at

    def lanes(
        self, tallies: Floats, ids: Ints, nodes: Ints, columns: Ints, used: Ints | None = None
    ) -> Iterator[Lanes]:
        """Sort the lanes (nodes[i], columns[i]), for each i in ids. `tallies` is from `pad`.

        If each node has only `used` the first few sums of a tally, the rest may be left out.
        """
        source, length = self.ranks, len(self._at[0])
        # A rank and a position packed into one integer sort several times faster than argsort.
        bits = (length - 1).bit_length()
        key_type: type[np.unsignedinteger] = np.uint32
        if source.gap.bit_length() + bits > 32:
            key_type = np.uint64
        positions = np.arange(length, dtype=key_type)
        if used is not None:
            ids = ids[np.argsort(-used[nodes[ids]], kind="stable")]
        while len(ids):
            if used is not None:
                tallies = tallies[: used[nodes[ids[0]]]]
            size = max(1, CACHE_CELLS // (length * len(tallies)))
            group, ids = ids[:size], ids[size:]
            node, column = nodes[group], columns[group]
            cells = self._at.take(node, axis=0)
            cells += (column * source.table.shape[1])[:, None]
            keys: Keys = source.table.take(cells)
            keys = keys.astype(key_type, copy=False)
            keys <<= bits
            keys |= positions
            keys.sort()
            np.bitwise_and(keys, (1 << bits) - 1, out=cells, casting="unsafe")
            cells += (node * length)[:, None]
            keys >>= bits
            ordered, gaps = tallies.take(cells, axis=1), None
            if source.has_gaps:
                unknown = (keys == source.gap).astype(np.float64)
                gaps = np.einsum("klr,lr->kl", ordered, unknown)
                ordered *= 1 - unknown
            yield Lanes(group, column, keys, ordered, gaps, self.lengths[node], source)

    def pad(self, tallies: Sequence[Floats]) -> Floats:
        """Lay out what each row adds to a tally: one array of `rows` for each of its sums."""
        padded = np.zeros((len(tallies), self._filled.size))
        where = np.flatnonzero(self._filled)
        for sums, values in zip(padded, tallies, strict=True):
            sums[where] = values
        return padded

    def pad_classes(self, labels: Ints, weights: Floats, n_sums: int) -> Floats:
        """The same, where each row adds its weight to its class alone."""
        padded = np.zeros((n_sums, self._filled.size))
        padded[labels, np.flatnonzero(self._filled)] = weights
        return padded
