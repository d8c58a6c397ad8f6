"""How much a tree depends on single rows."""

from dataclasses import replace
from functools import partial

import numpy as np

from dtree_core.data.dataset import Dataset, Ints
from dtree_core.data.notes import Refusal
from dtree_core.evaluation.metrics import refit
from dtree_core.inspection.tree_diff import limited_to_depth
from dtree_core.trees.algorithm import Algorithm
from dtree_core.trees.cancellation import Progress
from dtree_core.trees.driver import estimate_work
from dtree_core.trees.parallel import in_parallel
from dtree_core.trees.splits import columns_of
from dtree_core.trees.tree import Tree

CHANGES = ("flip", "drop", "blank", "resample")
MOST_TRIALS, FEWEST_TRIALS = 200, 10
CELLS = 20_000_000  # read for all the trials together, which is a few seconds' work


def resampled(n: int, seed: int) -> Ints:
    return np.sort(np.random.default_rng(seed).integers(0, n, n))


def perturbed(data: Dataset, change: str, row: int, column: int = 0) -> Dataset:
    """The table after one change. For a resample, `row` is the seed."""
    n = len(data)
    if change == "resample":
        return data.take(resampled(n, row))
    if change == "drop":
        if n < 2:
            raise Refusal("prune.too_few", n=n)
        return data.take(np.delete(np.arange(n), row))
    old = data.features[column] if change == "blank" else data.target
    values = old.values.copy()
    if change == "blank":
        values[row] = np.nan
        features = (
            *data.features[:column],
            replace(old, values=values),
            *data.features[column + 1 :],
        )
        return replace(data, features=features)
    if data.classes:
        values[row] = (values[row] + 1) % len(data.classes)
    else:  # to the far end of its range
        values[row] = values.max() if values[row] < values.mean() else values.min()
    return replace(data, target=replace(old, values=values))


def root_column(tree: Tree) -> str | None:
    if not (split := tree.root.split):
        return None
    return " + ".join(tree.data.features[i].name for i in columns_of(split))


def root_winners(
    data: Dataset,
    algorithm: Algorithm,
    change: str,
    column: int = 0,
    progress: Progress | None = None,
) -> dict[int, str | None]:
    """The root's column, before any pruning, after the change to each row in turn.

    Of many rows, evenly spaced ones are tried.
    """
    most = int(np.clip(CELLS // (len(data) * len(data.features)), FEWEST_TRIALS, MOST_TRIALS))
    trials = np.arange(most)
    if change != "resample":
        trials = np.unique(np.linspace(0, len(data) - 1, min(most, len(data))).round().astype(int))
    shallow, winners = replace(limited_to_depth(algorithm, 1), forces=()), {}

    def trial(row: int) -> str | None:
        return root_column(refit(perturbed(data, change, row, column), shallow))

    jobs = [partial(trial, row) for row in trials.tolist()]
    results = in_parallel(jobs, len(jobs) * estimate_work(data, shallow))
    for row, winner in zip(trials.tolist(), results, strict=True):
        winners[row] = winner
        if progress:
            progress(len(winners) / len(trials))
    return winners
