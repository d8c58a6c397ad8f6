"""Surrogate splits, as rpart's manual describes them (Therneau and Atkinson, section 5.2).

A surrogate is the split of another column that best predicts which branch a row takes. It is
kept if it beats sending every row to the larger branch.
"""

from collections.abc import Sequence

import numpy as np

from dtree_core.data.dataset import Bools, Floats, Ints
from dtree_core.trees.category_cuts import present_values
from dtree_core.trees.conventions import TIE
from dtree_core.trees.cuts import thresholds
from dtree_core.trees.lanes import Block, Lanes, Ranks
from dtree_core.trees.rows import Parts, Rows, larger, route_all
from dtree_core.trees.splits import BySubset, Fallback, Split, Surrogate

MOST = 5  # rpart's maxsurrogate
LEAST_ROWS = 2  # that a threshold sends each way; and, oddly, that a subset must get wrong


def with_surrogates(ranks: Ranks, splits: Sequence[Split], parts: Parts) -> list[Split]:
    data, block = ranks.data, Block(ranks, parts)
    branch = route_all(splits, data.features, parts)
    w = Rows(block.rows.at, block.rows.weights(data.weights)).shares
    # A row adds its weight to the branch that it takes and, if that may differ, its count.
    sums: list[Floats] = [(branch == 0) * w, (branch == 1) * w]
    starts = block.lengths.cumsum() - block.lengths
    sizes = np.add.reduceat(sums, starts, axis=1)
    means = np.add.reduceat(sums * data.target.values.take(block.rows.at), starts, axis=1)
    first_is_higher = means[0] * sizes[1] > means[1] * sizes[0]
    if data.weights is not None:
        sums += [1.0 * (branch == 0), 1.0 * (branch == 1)]
    others = np.arange(len(data.features)) != np.array([[split.column] for split in splits])
    nodes, columns = np.nonzero(others)
    tallies = block.pad(sums)

    def search(nodes: Ints, columns: Ints, keep: bool) -> tuple[Floats, dict[int, Surrogate]]:
        agreement, kept = np.zeros(len(nodes)), {}
        for ordered in (True, False):
            ids = np.flatnonzero(ranks.ordered[columns] == ordered)
            for lanes in block.lanes(tallies, ids, nodes, columns):
                at = nodes[lanes.ids]
                if ordered:
                    agreed, found = _by_threshold(lanes, keep)
                else:
                    agreed, found = _by_subset(lanes, keep, first_is_higher[at])
                agreement[lanes.ids] = agreed = agreed / sizes.sum(0)[at]
                for i, (split, flipped) in enumerate(found):
                    kept[int(lanes.ids[i])] = Surrogate(split, flipped, float(agreed[i]))
        return agreement, kept

    agreement = np.zeros(others.shape)
    agreement[others] = search(nodes, columns, keep=False)[0]
    order = np.argsort(-agreement, axis=1, kind="stable")[:, :MOST]
    blind = sizes.max(0) / sizes.sum(0)
    nodes, places = np.nonzero(np.take_along_axis(agreement, order, 1) > blind[:, None] + TIE)
    kept = search(nodes, order[nodes, places], keep=True)[1]
    lists: list[list[Surrogate]] = [[] for _ in splits]
    for i, node in enumerate(nodes.tolist()):
        lists[node].append(kept[i])
    return [
        split._replace(fallback=Fallback(larger(*pair), tuple(found), larger=True))
        if split.n_branches == 2
        else split
        for split, found, pair in zip(splits, lists, sizes.T.tolist(), strict=True)
    ]


def _by_threshold(lanes: Lanes, keep: bool) -> tuple[Floats, list[tuple[Split, bool]]]:
    cuts = thresholds(lanes)
    (first_low, first_high), (second_low, second_high) = cuts.tally[:2]
    rows = cuts.tally[-2] + cuts.tally[-1]
    same, flipped = first_low + second_high, first_high + second_low
    agreed = np.maximum(same, flipped) * (cuts.real & (rows >= LEAST_ROWS).all(0))
    at = np.arange(len(agreed)), agreed.argmax(1)
    if not keep:
        return agreed[at], []
    return agreed[at], list(zip(cuts.splits(*at), (flipped[at] > same[at]).tolist(), strict=True))


def _by_subset(
    lanes: Lanes, keep: bool, first_is_higher: Bools
) -> tuple[Floats, list[tuple[Split, bool]]]:
    """Each value goes where most of its rows go.

    On a tie, where most of the column's rows go; failing that, to the branch of the higher mean.
    """
    values = present_values(lanes)
    (first, second), rows = values.tallies[:2], values.tallies[-2:]
    lead = first.sum(1) - second.sum(1)
    usual = np.where(lead == 0, first_is_higher, lead > 0)
    left = np.where(first == second, usual[:, None], first > second)
    enough = np.where(left, rows[1], rows[0]).sum(1) >= LEAST_ROWS
    found: list[tuple[Split, bool]] = []
    for lane in range(len(left) if keep else 0):
        seen = rows[:, lane].any(0)
        sides = (values.codes[lane, seen & side] for side in (left[lane], ~left[lane]))
        low, high = (tuple(codes.tolist()) for codes in sides)
        found.append((BySubset(int(lanes.columns[lane]), (low, high)), False))
    return np.maximum(first, second).sum(1) * enough, found
