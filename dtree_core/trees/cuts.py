"""Every way to split a column at a node, tallied for many lanes at once."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import combinations

import numpy as np

from dtree_core.data.dataset import Bools, Dataset, Floats, Ints
from dtree_core.trees.criteria import TINY
from dtree_core.trees.lanes import CACHE_CELLS, Lanes
from dtree_core.trees.splits import BySubset, ByThreshold, ByValue, Split, midpoint

# Up to this many values at a node, every subset is tried; beyond it, the values are put in order.
# With two classes or a numeric target that order is exact, so only a book's few are all listed.
ALL_SUBSETS = 12
ALL_SUBSETS_WHEN_ORDER_IS_EXACT = 4


@dataclass(frozen=True)
class Cuts:
    """The cuts of some lanes. Those that are not `real` only fill the arrays."""

    ids: Ints
    tally: Floats  # [class, branch, lane, cut]
    real: Bools  # [lane, cut]
    split: Callable[[int, int], Split]  # makes the record of (lane, cut), when someone looks


def _prefixes(tallies: Floats) -> Floats:
    """For each i, the tally of items 0…i, and that of the rest."""
    both = np.empty((len(tallies), 2, *tallies.shape[1:]))
    left = np.cumsum(tallies, axis=-1, out=both[:, 0])
    np.subtract(left[..., -1:], left, out=both[:, 1])
    return both


def thresholds(lanes: Lanes) -> Iterator[Cuts]:
    """A cut between each pair of neighbouring values that differ."""
    ranks = lanes.ranks
    real = np.zeros(ranks.shape, bool)
    real[:, :-1] = (ranks[:, :-1] != ranks[:, 1:]) & (ranks[:, 1:] != lanes.source.gap)

    def split(lane: int, cut: int) -> Split:
        below, above = lanes.level(lane, ranks[lane, cut]), lanes.level(lane, ranks[lane, cut + 1])
        return ByThreshold(int(lanes.columns[lane]), midpoint(below, above), below, above)

    yield Cuts(lanes.ids, _prefixes(lanes.tallies), real, split)


def _values(lanes: Lanes) -> tuple[Floats, Ints, Ints]:
    """The values present in each lane: their tallies, their ranks, and how many there are."""
    first = np.ones(lanes.ranks.shape, bool)
    first[:, 1:] = lanes.ranks[:, 1:] != lanes.ranks[:, :-1]
    starts = np.flatnonzero(first)
    sums = np.add.reduceat(lanes.tallies.reshape(len(lanes.tallies), -1), starts, axis=1)
    rank = lanes.ranks.ravel()[starts]
    known = rank != lanes.source.gap
    counts = np.bincount(starts[known] // len(first[0]), minlength=len(first))
    present = np.arange(max(1, counts.max())) < counts[:, None]
    tallies, ranks = np.zeros((len(sums), *present.shape)), np.zeros(present.shape, np.intp)
    tallies[:, present], ranks[present] = sums[:, known], rank[known]
    return tallies, ranks, counts


def by_value(lanes: Lanes, data: Dataset) -> Iterator[Cuts]:
    """One cut, with a branch for each value. Only the branches that get rows are tallied."""
    tallies, _, counts = _values(lanes)

    def split(lane: int, cut: int) -> Split:
        column = int(lanes.columns[lane])
        return ByValue(column, len(data.features[column].labels or ()))

    yield Cuts(lanes.ids, tallies.transpose(0, 2, 1)[..., None], (counts > 1)[:, None], split)


@cache
def _partitions(n: int) -> Floats:
    """The 2ⁿ⁻¹ − 1 ways to part n values, as [branch, value, cut], the smallest groups first."""
    groups = [
        group
        for size in range(1, n // 2 + 1)
        for group in combinations(range(n), size)
        if 2 * size < n or 0 in group
    ]
    left = np.array([[value in group for group in groups] for value in range(n)], np.float64)
    return np.stack([left, 1 - left])


def _sort_key(tallies: Floats, n_classes: int) -> Floats:
    """What orders a lane's values so that a good subset is a prefix.

    The mean (Fisher, 1958) and the share of one of two classes (Breiman and others, 1984) give
    the best subset. For more classes, the first principal component of the class shares is a
    heuristic (Coppersmith, Hong and Hosking, 1999).
    """
    weight = tallies[:n_classes].sum(0) if n_classes else tallies[0]
    shares = tallies[: n_classes or 2] / np.maximum(weight, TINY)
    if n_classes <= 2:
        key: Floats = shares[0 if n_classes else 1]
        return key
    shares -= (tallies[:n_classes].sum(-1) / weight.sum(-1))[..., None]
    shares = shares.transpose(1, 0, 2)
    axis = np.linalg.eigh((shares * weight[:, None]) @ shares.transpose(0, 2, 1))[1][..., -1]
    return np.asarray(np.einsum("lk,lkv->lv", axis, shares))


def subsets(lanes: Lanes, data: Dataset) -> Iterator[Cuts]:
    """Two groups of values: all such cuts for a few values, and prefixes of an order for many."""
    tallies, ranks, counts = _values(lanes)
    most = ALL_SUBSETS if len(data.classes) > 2 else ALL_SUBSETS_WHEN_ORDER_IS_EXACT

    def subset(lane: int, left: Bools) -> Split:
        codes = lanes.source.levels[lanes.columns[lane]][ranks[lane, : counts[lane]]].astype(int)
        groups = tuple(codes[left].tolist()), tuple(codes[~left].tolist())
        return BySubset(int(lanes.columns[lane]), groups)

    def exhaustive(which: Ints, n: int) -> Cuts:
        sides = _partitions(n)
        tally = tallies[:, None, which, :n] @ sides
        real = np.ones(tally.shape[2:], bool)
        return Cuts(
            lanes.ids[which], tally, real, lambda i, cut: subset(which[i], sides[0, :, cut] > 0)
        )

    def ordered(which: Ints) -> Cuts:
        slots = np.arange(tallies.shape[-1])
        key = _sort_key(tallies[:, which], len(data.classes))
        order = np.where(slots < counts[which, None], key, np.inf).argsort(kind="stable")
        tally = _prefixes(tallies[:, which[:, None], order])

        def split(i: int, cut: int) -> Split:
            return subset(which[i], order[i, : counts[which[i]]].argsort() <= cut)

        return Cuts(lanes.ids[which], tally, slots < counts[which, None] - 1, split)

    for n in np.unique(counts[(counts > 1) & (counts <= most)]).tolist():
        alike = np.flatnonzero(counts == n)
        size = max(1, (CACHE_CELLS >> (n - 1)) // len(tallies))
        for start in range(0, len(alike), size):
            yield exhaustive(alike[start : start + size], n)
    if (counts > most).any():
        yield ordered(np.flatnonzero(counts > most))
