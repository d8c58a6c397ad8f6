"""A numeric column's thresholds or fuzzy sets at a node, tallied for many lanes at once."""

from collections.abc import Callable
from functools import cache
from itertools import repeat
from typing import NamedTuple

import numpy as np

from dtree_core.data.dataset import Bools, Floats, Ints
from dtree_core.trees.conventions import Gaps
from dtree_core.trees.fuzzy import N_SETS
from dtree_core.trees.lanes import SHORT, STRIDE, Lanes
from dtree_core.trees.placement import place
from dtree_core.trees.splits import BySubset, ByThreshold, Fallback, Split, memberships, places

SIDES = Fallback(0), Fallback(1)


class Cuts(NamedTuple):
    """The cuts of some lanes. Those that are not `real` only fill the arrays."""

    ids: Ints
    tally: Floats  # [class, branch, lane, cut]
    real: Bools  # [lane, cut]
    splits: Callable[[Ints, Ints], list[Split]]  # makes the records of (lanes, cuts), when needed
    lanes: Lanes | None = None  # if the cuts are thresholds


@cache
def _triangles(n: int) -> Floats:
    """[branch, item, cut]: 1 where a cut after that item leaves the item in that branch."""
    left = np.triu(np.ones((n, n)))
    return np.stack([left, 1 - left])


def prefixes(tallies: Floats) -> Floats:
    """For each i, the tally of items 0…i, and that of the rest.

    A running sum waits for each addition. A product with a small triangle of ones does not.
    """
    k, n_lanes, length = tallies.shape
    if length <= SHORT:
        return tallies[:, None] @ _triangles(length)
    both = np.empty((k, 2, n_lanes, length))
    left = both[:, 0]
    if length % STRIDE:
        np.cumsum(tallies, axis=-1, out=left)
    else:
        strides = left.reshape(k, -1, STRIDE)
        np.matmul(tallies.reshape(strides.shape), _triangles(STRIDE)[0], out=strides)
        before = np.zeros((k, n_lanes, length // STRIDE))
        np.cumsum(left[..., STRIDE - 1 : -1 : STRIDE], axis=-1, out=before[..., 1:])
        left += before.repeat(STRIDE, axis=-1)
    np.subtract(left[..., -1:].copy(), left, out=both[:, 1])
    return both


def thresholds(lanes: Lanes) -> Cuts:
    """A cut after each value that the next one differs from."""
    source, ranks = lanes.source, lanes.ranks
    rules, length = source.algorithm.rules, len(ranks[0])
    reach = ranks
    if source.reach is not None:
        reach = source.reach.take(
            ranks + source.starts[lanes.columns, None].astype(ranks.dtype), mode="clip"
        )
    real = np.empty(ranks.shape, bool)
    following = ranks.ravel()[1:]
    np.logical_and(following > reach.ravel()[:-1], following != source.gap, out=real.ravel()[:-1])
    real[:, -1] = False
    tally = prefixes(lanes.tallies)
    if source.algorithm.quantiles:
        real = _at_quantiles(real, tally, lanes)

    if rules.gaps is Gaps.SIDE and lanes.gaps is not None:
        # Each cut with the gaps on the right, the gaps alone, then each with them on the left.
        n_known = lanes.n_known
        some = (n_known > 0) & (n_known < lanes.lengths)
        real = np.concatenate([real, real & some[:, None]], axis=1)
        real[some, n_known[some] - 1] = True
        tally = np.concatenate([tally, tally], axis=-1)
        tally[:, 1, :, :length] += lanes.gaps[..., None]
        tally[:, 0, :, length:] += lanes.gaps[..., None]

    def splits(lane: Ints, cut: Ints) -> list[Split]:
        position, columns = cut % length, lanes.columns[lane]
        fallbacks: list[Fallback | None] = [None] * len(lane)
        if rules.gaps is Gaps.SIDE:
            n_known, lengths = lanes.n_known[lane], lanes.lengths[lane]
            # A node that saw no gap sends one to the side with more rows.
            sides = np.where(n_known < lengths, cut < length, 2 * (position + 1) <= lengths)
            fallbacks = [SIDES[side] for side in sides.tolist()]
        fields = (field.tolist() for field in between(lanes, lane, position))
        records = zip(columns.tolist(), *fields, fallbacks, [None] * len(lane), strict=True)
        found: list[Split] = list(map(tuple.__new__, repeat(ByThreshold), records))
        if not source.data.all_numeric:
            middles = (ranks[lane, position].astype(np.intp) + ranks[lane, position + 1]) // 2
            for i, column in enumerate(columns.tolist()):
                if not source.data.features[column].numeric:
                    found[i] = _by_codes(source.of_column(column), middles[i], found[i])
        return found

    return Cuts(lanes.ids, tally, real, splits, lanes)


def between(lanes: Lanes, lane: Ints, position: Ints) -> tuple[Floats, ...]:
    """The fields of the thresholds that follow some rows. After the last value there is ∞."""
    source, columns = lanes.source, lanes.columns[lane]
    following = lanes.ranks[lane, position + 1]
    last = following == source.gap
    below = source.values(columns, lanes.ranks[lane, position])
    above = np.where(last, np.nextafter(below, np.inf), source.values(columns, following))

    def table_value(most: Floats) -> Floats:
        found = np.empty(len(most))
        for column in np.unique(columns):
            levels, which = source.of_column(column), columns == column
            found[which] = levels[levels.searchsorted(most[which], "right") - 1]
        return found

    fields = place(source.algorithm.rules, below, above, table_value)
    return tuple(np.where(last, np.inf, field) for field in fields) if last.any() else fields


def _by_codes(codes: Floats, last: int, split: Split) -> BySubset:
    """A threshold on categories coded in sorted order, named by the values on each side."""
    ordered = codes.astype(int).tolist()
    groups = tuple(ordered[: last + 1]), tuple(ordered[last + 1 :])
    return BySubset(split.column, groups, fallback=split.fallback)


def _at_quantiles(real: Bools, tally: Floats, lanes: Lanes) -> Bools:
    """The first cut at or after each quantile. Heavy ties keep the last cut before them."""
    algorithm = lanes.source.algorithm
    assert algorithm.quantiles
    left = algorithm.criterion.impurity.weight(tally[: len(lanes.source.data.classes) or 1, 0])
    passed = np.floor(algorithm.quantiles * left / np.maximum(left[:, -1:], 1e-300) + 1e-9) * real
    kept: Bools = np.diff(np.maximum.accumulate(passed, axis=1), axis=1, prepend=0) > 0
    bare = np.flatnonzero(real.any(1) & ~kept.any(1))
    kept[bare, len(real[0]) - 1 - real[bare, ::-1].argmax(1)] = True
    return kept


def fuzzy_cuts(lanes: Lanes) -> Cuts:
    """One cut for each lane: every row adds its weight times its membership to every branch."""
    splits = [lanes.source.sets[column] for column in lanes.columns.tolist()]
    values = lanes.source.values(lanes.columns[:, None], lanes.ranks)
    corners = np.array([(*split.corners, np.inf, np.inf)[:4] for split in splits])
    among = places(values, corners.T[..., None])
    tally = np.einsum("klr,blr->kbl", lanes.tallies, memberships(among, N_SETS))[..., None]
    last = np.maximum(lanes.n_known - 1, 0)
    real = among[:, 0] < among[np.arange(len(among)), last]  # some rows belong differently

    def records(which: Ints, cuts: Ints) -> list[Split]:
        return [splits[lane] for lane in which.tolist()]

    return Cuts(lanes.ids, tally, real[:, None], records)
