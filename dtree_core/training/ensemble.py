"""Trains a forest or a boosted ensemble round by round, and records its losses along the way."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from dtree_core.data.dataset import Column, Dataset, Floats, Ints
from dtree_core.evaluation.cross_validation import FoldLosses, cross_validate
from dtree_core.evaluation.holdout import VALIDATION, assign_roles, weighted_split
from dtree_core.training.refit import refit
from dtree_core.trees.algorithm import Algorithm
from dtree_core.trees.bagging import bootstrap
from dtree_core.trees.cancellation import Progress, no_progress
from dtree_core.trees.criteria import TINY
from dtree_core.trees.ensembles import (
    Ensemble,
    EnsembleSettings,
    Round,
    predict_round,
    start_ensemble,
)
from dtree_core.trees.tree import Tree

Predict = Callable[[Sequence[Column]], Floats]


def bootstrap_counts(tree: Tree) -> Ints:
    """How often each row is in the bootstrap sample of a forest's tree."""
    assert tree.algorithm.bag
    return bootstrap(len(tree.data), tree.algorithm.bag)


class EnsembleTraining:
    """`curves` has, for each role of rows, the mean loss before the first round and after each.

    A forest's loss is the error rate and boosting's the log loss. For regression, both use the
    squared error.
    """

    def __init__(self, data: Dataset, algorithm: Algorithm, settings: EnsembleSettings) -> None:
        self.data, self.rows = data, weighted_split(data, algorithm)
        self.ensemble, self._rounds = start_ensemble(self.rows.training, algorithm, settings)
        self.roles = self.rows.by_role() | {"training": self.ensemble.base.data}
        self._is_validation = assign_roles(data, algorithm.holdout) == VALIDATION
        self.n_out_of_bag = [0]  # after each round, the rows that some tree has not drawn
        self.curves = {"out_of_bag": [np.nan]}
        if settings.kind == "boosting":
            start = self.ensemble.start
            self._sums = {role: np.tile(start, (len(x), 1)) for role, x in self.roles.items()}
            self.curves = {role: [self._boosting_loss(role)] for role in self.roles}

    def find(self, row: int) -> tuple[str, int]:
        """A row's role, and its place among the rows of that role. There must be no test rows."""
        held = self._is_validation
        return "validation" if held[row] else "training", int((held[:row] == held[row]).sum())

    def finish(self) -> Ensemble:
        """Grow every round, and record no curves."""
        for _ in self._rounds:
            pass
        return self.ensemble

    def steps(self) -> Iterator[Round]:
        return self._forest() if self.ensemble.settings.kind == "forest" else self._boosting()

    def _forest(self) -> Iterator[Round]:
        """Each row is predicted by the trees that did not draw it."""
        base, data = self.ensemble.base, self.ensemble.base.data
        targets = replace(data, features=())
        votes, n_votes = np.zeros((len(data), len(data.classes) or 1)), np.zeros(len(data))
        for (tree,) in self._rounds:
            if len(left_out := np.flatnonzero(bootstrap_counts(tree) == 0)):
                votes[left_out] += tree.predict([column.take(left_out) for column in data.features])
                n_votes[left_out] += 1
            rows = np.flatnonzero(n_votes)
            predicted = votes[rows] / n_votes[rows, None]
            loss = base.mean_loss(targets.take(rows), predicted) if len(rows) else np.nan
            self.curves["out_of_bag"].append(loss)
            self.n_out_of_bag.append(len(rows))
            yield (tree,)

    def _boosting(self) -> Iterator[Round]:
        rate = self.ensemble.settings.learning_rate
        for trees in self._rounds:
            for role, rows in self.roles.items():
                self._sums[role] += rate * predict_round(trees, rows.features)
                self.curves[role].append(self._boosting_loss(role))
            yield trees

    def _boosting_loss(self, role: str) -> float:
        data, predicted = self.roles[role], self.ensemble.link(self._sums[role])
        if not data.classes:
            return self.ensemble.base.mean_loss(data, predicted)
        of_true_class = predicted[np.arange(len(data)), data.class_codes]
        return float(np.average(-np.log(of_true_class + TINY), weights=data.weights))


def fit_predictor(
    data: Dataset, algorithm: Algorithm, settings: EnsembleSettings | None
) -> tuple[Tree, Predict]:
    """Fit one tree or an ensemble. Returns a tree that knows the classes, and the predictor."""
    if not settings:
        tree = refit(data, algorithm)
        return tree, tree.predict
    ensemble = EnsembleTraining(data, algorithm, settings).finish()
    return ensemble.base, ensemble.predict


def compare_on_same_folds(
    data: Dataset,
    learners: Sequence[tuple[Algorithm, EnsembleSettings | None]],
    progress: Progress = no_progress,
) -> FoldLosses:
    def losses(train: Dataset, held: Dataset) -> Floats:
        fitted = (fit_predictor(train, *learner) for learner in learners)
        return np.array([tree.mean_loss(held, predict(held.features)) for tree, predict in fitted])

    n_trees = sum(settings.trees if settings else 1 for _, settings in learners)
    return cross_validate(data, learners[0][0], losses, progress, n_trees)
