"""Trains with the same settings on other rows: for folds, comparisons and drift."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from dtree_core.data.dataset import Dataset, Floats
from dtree_core.evaluation.cross_validation import over_folds
from dtree_core.evaluation.holdout import fold_numbers
from dtree_core.training.single_tree import Training
from dtree_core.trees.algorithm import Algorithm
from dtree_core.trees.cancellation import Progress, no_progress
from dtree_core.trees.options import VALIDATION_SHARE
from dtree_core.trees.pruning.cost_complexity import cross_validates
from dtree_core.trees.tree import Tree


def refit(data: Dataset, algorithm: Algorithm) -> Tree:
    """No rows are kept for a test. Validation rows that were named become a share of the rows."""
    validation = algorithm.holdout.validation
    if isinstance(validation, tuple):
        validation = VALIDATION_SHARE
    holdout = replace(algorithm.holdout, test=None, validation=validation)
    return Training.of(data, replace(algorithm, holdout=holdout)).finish()


def trees_per_fit(algorithm: Algorithm) -> int:
    """How many trees `refit` grows."""
    return 1 + algorithm.holdout.folds if cross_validates(algorithm.pruner) else 1


def out_of_fold(
    data: Dataset,
    algorithm: Algorithm,
    progress: Progress = no_progress,
    show_first: Callable[[Dataset, Floats], None] | None = None,
) -> Floats:
    """Each row's prediction by a tree that was grown and pruned without it.

    `show_first` gets the first fold's rows and predictions while the others are worked out.
    """

    def job(train: Dataset, held: Dataset) -> Floats:
        return refit(train, algorithm).predict(held.features)

    fold = fold_numbers(data, algorithm.holdout)
    predicted = np.empty((len(data), len(data.classes) or 1))
    results = over_folds(data, algorithm, job, progress, trees_per_fit(algorithm))
    for number, of_fold in enumerate(results):
        predicted[fold == number] = of_fold
        if show_first and number == 0:
            show_first(data.take(np.flatnonzero(fold == 0)), of_fold)
    return predicted
