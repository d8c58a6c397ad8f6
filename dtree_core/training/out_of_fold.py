"""Cross-validates a whole training: each row is predicted by a model that was made without it."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from dtree_core.data.dataset import Dataset, Floats
from dtree_core.evaluation.cross_validation import over_folds
from dtree_core.evaluation.holdout import make_folds
from dtree_core.evaluation.metrics import Evaluation
from dtree_core.training.ensemble import fit_predictor
from dtree_core.training.refit import trees_per_fit
from dtree_core.trees.algorithm import Algorithm, Sampling
from dtree_core.trees.cancellation import Progress, no_progress
from dtree_core.trees.ensembles import EnsembleSettings
from dtree_core.trees.tree import Tree


def out_of_fold(
    data: Dataset,
    algorithm: Algorithm,
    progress: Progress = no_progress,
    show_first: Callable[[Dataset, Floats], None] | None = None,
    ensemble: EnsembleSettings | None = None,
) -> Floats:
    """Each row's prediction by a tree, or an ensemble, that was grown and pruned without it.

    `show_first` gets the first fold's rows and predictions while the others are worked out.
    """
    without_test = replace(algorithm, holdout=replace(algorithm.holdout, test=None))

    def job(train: Dataset, held: Dataset) -> Floats:
        _, predict = fit_predictor(train, without_test, ensemble)
        return predict(held.features)

    folds = make_folds(data, algorithm.holdout)
    n_trees = ensemble.trees if ensemble else trees_per_fit(algorithm)
    predicted = np.empty((len(data), len(data.classes) or 1))
    results = over_folds(data, algorithm, folds, job, progress, n_trees)
    for fold, of_fold in zip(folds, results, strict=True):
        predicted[fold.held] = of_fold
        if show_first and fold is folds[0]:
            show_first(data.take(fold.held), of_fold)
    return predicted


def cross_validation(
    tree: Tree,
    data: Dataset,
    progress: Progress = no_progress,
    show_first: Callable[[Dataset, Floats], None] | None = None,
    ensemble: EnsembleSettings | None = None,
) -> Evaluation:
    """Of the tree's settings. scikit-learn averages its folds' scores, and others pool the rows."""
    holdout = tree.algorithm.holdout
    predicted = out_of_fold(data, tree.algorithm, progress, show_first, ensemble)
    if holdout.sampling is not Sampling.SKLEARN:
        return Evaluation(tree, data, predicted)
    return Evaluation(tree, data, predicted, folds=[x.held for x in make_folds(data, holdout)])
