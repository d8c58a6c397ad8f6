"""Every way to split a column of categories at a node, tallied for many lanes at once."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from dtree_core.data.dataset import Bools, Floats, Ints
from dtree_core.trees.algorithm import Categories
from dtree_core.trees.criteria import TINY
from dtree_core.trees.cuts import SIDES, Cuts, prefixes
from dtree_core.trees.lanes import CACHE_CELLS, Lanes
from dtree_core.trees.splits import BySubset, ByValue, Split


class Values(NamedTuple):
    """The values present in each lane, in the table's order."""

    tallies: Floats  # [class, lane, value]
    codes: Ints  # [lane, value]
    counts: Ints  # [lane]
    columns: Ints

    def subset(self, lane: int, left: Bools) -> BySubset:
        codes = self.codes[lane, : self.counts[lane]]
        groups = tuple(codes[left].tolist()), tuple(codes[~left].tolist())
        return BySubset(int(self.columns[lane]), groups)


def present_values(lanes: Lanes) -> Values:
    first = np.ones(lanes.ranks.shape, bool)
    first[:, 1:] = lanes.ranks[:, 1:] != lanes.ranks[:, :-1]
    starts = np.flatnonzero(first)
    sums = np.add.reduceat(lanes.tallies.reshape(len(lanes.tallies), -1), starts, axis=1)
    code = lanes.ranks.ravel()[starts]
    known = code != lanes.source.gap
    counts = np.bincount(starts[known] // len(first[0]), minlength=len(first))
    present = np.arange(max(1, counts.max())) < counts[:, None]
    tallies, codes = np.zeros((len(sums), *present.shape)), np.zeros(present.shape, np.intp)
    tallies[:, present], codes[present] = sums[:, known], code[known]
    return Values(tallies, codes, counts, lanes.columns)


def _each(split: Callable[[int, int], Split]) -> Callable[[Ints, Ints], list[Split]]:
    return lambda lanes, cuts: list(map(split, lanes.tolist(), cuts.tolist()))


def category_cuts(lanes: Lanes) -> Iterator[Cuts]:
    values = present_values(lanes)
    match lanes.source.algorithm.categories:
        case Categories.VALUES:
            yield _by_value(lanes, values)
        case Categories.SUBSETS:
            yield from _subsets(lanes, values)
        case kind:
            yield _one_against_the_rest(lanes, values, kind is Categories.ONE_HOT)


def _by_value(lanes: Lanes, values: Values) -> Cuts:
    """One cut, with a branch for each value. Only the branches that get rows are tallied."""

    def split(lane: int, cut: int) -> Split:
        column = int(lanes.columns[lane])
        return ByValue(column, len(lanes.source.data.features[column].labels or ()))

    tally = values.tallies.transpose(0, 2, 1)[..., None]
    return Cuts(lanes.ids, tally, (values.counts > 1)[:, None], _each(split))


def _one_against_the_rest(lanes: Lanes, values: Values, with_gaps: bool) -> Cuts:
    rest = values.tallies.sum(-1, keepdims=True) - values.tallies
    groups = values.counts
    if with_gaps and lanes.gaps is not None:
        rest += lanes.gaps[..., None]
        groups = groups + (lanes.n_known < lanes.lengths)
    n_cuts = np.where(groups > 2, values.counts, groups - 1)  # two groups part in only one way
    slots = np.arange(len(values.codes[0]))

    def split(lane: int, cut: int) -> Split:
        subset = values.subset(lane, slots[: values.counts[lane]] == cut)
        return subset._replace(rest=True, fallback=SIDES[1] if with_gaps else None)

    return Cuts(
        lanes.ids, np.stack([values.tallies, rest], 1), slots < n_cuts[:, None], _each(split)
    )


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
        return np.asarray(shares[0 if n_classes else 1])
    shares -= (tallies[:n_classes].sum(-1) / weight.sum(-1))[..., None]
    shares = shares.transpose(1, 0, 2)
    axis = np.linalg.eigh((shares * weight[:, None]) @ shares.transpose(0, 2, 1))[1][..., -1]
    return np.asarray(np.einsum("lk,lkv->lv", axis, shares))


def _subsets(lanes: Lanes, values: Values) -> Iterator[Cuts]:
    """Two groups of values: all such cuts for a few values, and prefixes of an order for many."""
    tallies, counts = values.tallies, values.counts
    n_classes, rules = len(lanes.source.data.classes), lanes.source.algorithm.rules
    most = rules.all_subsets if n_classes > 2 else rules.all_subsets_if_order_is_exact

    def exhaustive(which: Ints, n: int) -> Cuts:
        sides = _partitions(n)
        tally = tallies[:, None, which, :n] @ sides
        splits = _each(lambda i, cut: values.subset(which[i], sides[0, :, cut] > 0))
        return Cuts(lanes.ids[which], tally, np.ones(tally.shape[2:], bool), splits)

    def ordered(which: Ints) -> Cuts:
        slots = np.arange(tallies.shape[-1])
        key = _sort_key(tallies[:, which], n_classes)
        order = np.where(slots < counts[which, None], key, np.inf).argsort(kind="stable")
        tally = prefixes(tallies[:, which[:, None], order])

        def split(i: int, cut: int) -> Split:
            return values.subset(which[i], order[i, : counts[which[i]]].argsort() <= cut)

        return Cuts(lanes.ids[which], tally, slots < counts[which, None] - 1, _each(split))

    for n in np.unique(counts[(counts > 1) & (counts <= most)]).tolist():
        alike = np.flatnonzero(counts == n)
        size = max(1, (CACHE_CELLS >> (n - 1)) // len(tallies))
        for start in range(0, len(alike), size):
            yield exhaustive(alike[start : start + size], n)
    if (counts > most).any():
        yield ordered(np.flatnonzero(counts > most))
