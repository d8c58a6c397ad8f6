"""Trains with the same settings on other rows: for folds, comparisons and drift."""

from dataclasses import replace

from dtree_core.data.dataset import Dataset
from dtree_core.training.single_tree import Training
from dtree_core.trees.algorithm import Algorithm
from dtree_core.trees.options import VALIDATION_SHARE
from dtree_core.trees.pruning.cost_complexity import cross_validates
from dtree_core.trees.tree import Tree


def refit(data: Dataset, algorithm: Algorithm) -> Tree:
    """No rows are kept for a test. Validation rows that were named become a share of the rows."""
    validation = algorithm.holdout.validation
    if isinstance(validation, tuple):
        validation = VALIDATION_SHARE
    holdout = replace(algorithm.holdout, test=None, validation=validation, xval=())
    return Training.of(data, replace(algorithm, holdout=holdout)).finish()


def trees_per_fit(algorithm: Algorithm) -> int:
    """How many trees `refit` grows."""
    return 1 + algorithm.holdout.folds if cross_validates(algorithm.pruner) else 1
