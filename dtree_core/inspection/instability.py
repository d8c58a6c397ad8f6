"""Instability: how much a tree depends on single rows."""

from dataclasses import replace
from functools import partial

import numpy as np

from dtree_core.data.dataset import Dataset, Floats, Ints
from dtree_core.data.notes import Refusal
from dtree_core.inspection.causes import limited_to_depth
from dtree_core.training.refit import refit
from dtree_core.trees.algorithm import Algorithm
from dtree_core.trees.cancellation import Progress, no_progress
from dtree_core.trees.driver import estimate_work
from dtree_core.trees.parallel import in_parallel
from dtree_core.trees.splits import columns_of
from dtree_core.trees.tree import Tree

CHANGES = ("flip", "drop", "blank", "resample")
MAX_TRIALS, MIN_TRIALS = 200, 10
CELLS = 20_000_000  # read for all the trials together, which is a few seconds' work


def resampled(n: int, seed: int) -> Ints:
    return np.sort(np.random.default_rng(seed).integers(0, n, n))


def with_feature_values(data: Dataset, column: int, values: Floats) -> Dataset:
    features = list(data.features)
    features[column] = replace(features[column], values=values)
    return replace(data, features=tuple(features))


def perturbed(data: Dataset, change: str, row: int, column: int = 0) -> Dataset:
    """The table after one of the `CHANGES`. For a resample, `row` is the seed."""
    n = len(data)
    if change == "resample":
        return data.take(resampled(n, row))
    if change == "drop":
        if n < 2:
            raise Refusal("prune.too_few", n=n)
        return data.take(np.delete(np.arange(n), row))
    if change == "blank":
        values = data.features[column].values.copy()
        values[row] = np.nan
        return with_feature_values(data, column, values)
    y = data.target.values.copy()
    if data.classes:
        y[row] = (y[row] + 1) % len(data.classes)
    else:  # to the far end of its range
        y[row] = y.max() if y[row] < y.mean() else y.min()
    return replace(data, target=replace(data.target, values=y))


def root_column(tree: Tree) -> str | None:
    if not (split := tree.root.split):
        return None
    return " + ".join(tree.data.features[i].name for i in columns_of(split))


def root_winners(
    data: Dataset,
    algorithm: Algorithm,
    change: str,
    column: int = 0,
    progress: Progress = no_progress,
) -> dict[int, str | None]:
    """The root's column, before any pruning, after the change to each row in turn.

    Of many rows, evenly spaced ones are tried.
    """
    most = int(np.clip(CELLS // (len(data) * len(data.features)), MIN_TRIALS, MAX_TRIALS))
    trials = np.arange(most)
    if change != "resample":
        trials = np.unique(np.linspace(0, len(data) - 1, min(most, len(data))).round().astype(int))
    stump = replace(limited_to_depth(algorithm, 1), forces=())

    def trial(row: int) -> str | None:
        return root_column(refit(perturbed(data, change, row, column), stump))

    jobs = [partial(trial, row) for row in trials.tolist()]
    winners = in_parallel(jobs, len(jobs) * estimate_work(data, stump), progress)
    return dict(zip(trials.tolist(), winners, strict=True))
