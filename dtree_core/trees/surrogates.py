"""Surrogate splits, as rpart's manual describes them (Therneau and Atkinson, section 5.2).

A surrogate is the split of another column that best predicts which branch a row takes. It is
kept if it beats sending every row to the larger branch.
"""

from collections.abc import Sequence

import numpy as np

from dtree_core.data.dataset import Floats, Ints
from dtree_core.trees.category_cuts import present_values
from dtree_core.trees.conventions import TIE
from dtree_core.trees.cuts import thresholds
from dtree_core.trees.lanes import Block, Lanes, Ranks
from dtree_core.trees.rows import Rows, larger, route
from dtree_core.trees.splits import BySubset, Fallback, Split, Surrogate

MOST = 5  # rpart's maxsurrogate
LEAST_ROWS = 2  # that a surrogate sends each way


def with_surrogates(ranks: Ranks, splits: Sequence[Split], parts: Sequence[Rows]) -> list[Split]:
    data, block = ranks.data, Block(ranks, parts)
    branch = np.concatenate(
        [route(split, data.features, part.at) for split, part in zip(splits, parts, strict=True)]
    )
    w = Rows(block.rows.at, block.rows.weights(data.weights)).shares
    # A row adds its weight to the branch that it takes, and counts as one row.
    sums: list[Floats] = [(branch == 0) * w, (branch == 1) * w, (branch < 2).astype(np.float64)]
    sizes = np.add.reduceat(sums[:2], block.lengths.cumsum() - block.lengths, axis=1)
    others = np.arange(len(data.features)) != np.array([[split.column] for split in splits])
    nodes, columns = np.nonzero(others)
    tallies = block.pad(sums)

    def search(nodes: Ints, columns: Ints, keep: bool) -> tuple[Floats, dict[int, Surrogate]]:
        agreement, kept = np.zeros(len(nodes)), {}
        for ordered, best in ((True, _by_threshold), (False, _by_subset)):
            ids = np.flatnonzero(ranks.ordered[columns] == ordered)
            for lanes in block.lanes(tallies, ids, nodes, columns):
                agreed, found = best(lanes, keep)
                agreement[lanes.ids] = agreed = agreed / sizes.sum(0)[nodes[lanes.ids]]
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
        for split, found, pair in zip(splits, lists, sizes.T.tolist(), strict=True)
    ]


def _by_threshold(lanes: Lanes, keep: bool) -> tuple[Floats, list[tuple[Split, bool]]]:
    cuts = thresholds(lanes)
    (first_low, first_high), (second_low, second_high), rows = cuts.tally
    same, flipped = first_low + second_high, first_high + second_low
    agreed = np.maximum(same, flipped) * (cuts.real & (rows >= LEAST_ROWS).all(0))
    at = np.arange(len(agreed)), agreed.argmax(1)
    if not keep:
        return agreed[at], []
    return agreed[at], list(zip(cuts.splits(*at), (flipped[at] > same[at]).tolist(), strict=True))


def _by_subset(lanes: Lanes, keep: bool) -> tuple[Floats, list[tuple[Split, bool]]]:
    """Each value goes where most of its rows go; on a tie, where most of all the rows go."""
    values = present_values(lanes)
    first, second, rows = values.tallies
    left = np.where(first == second, (first.sum(1) > second.sum(1))[:, None], first > second)
    enough = ((rows * left).sum(1) >= LEAST_ROWS) & ((rows * ~left).sum(1) >= LEAST_ROWS)
    found: list[tuple[Split, bool]] = []
    for lane in range(len(left) if keep else 0):
        seen = rows[lane] > 0
        sides = (values.codes[lane, seen & side] for side in (left[lane], ~left[lane]))
        low, high = (tuple(codes.tolist()) for codes in sides)
        found.append((BySubset(int(lanes.columns[lane]), (low, high)), False))
    return np.maximum(first, second).sum(1) * enough, found
