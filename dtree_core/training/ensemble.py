"""An ensemble learned round by round, with its losses along the way; and beside a plain tree."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from dtree_core.data.dataset import Column, Dataset, Floats, Ints
from dtree_core.evaluation.cross_validation import FoldLosses, cross_validate
from dtree_core.evaluation.holdout import VALIDATION, assign_roles, split_rows, with_class_weights
from dtree_core.evaluation.metrics import refit
from dtree_core.evaluation.stage_losses import row_losses
from dtree_core.trees.algorithm import Algorithm
from dtree_core.trees.bagging import bootstrap
from dtree_core.trees.cancellation import Progress
from dtree_core.trees.criteria import TINY
from dtree_core.trees.ensembles import Ensemble, EnsembleSettings, Round, start_ensemble
from dtree_core.trees.tree import Tree

Predict = Callable[[Sequence[Column]], Floats]


def bootstrap_counts(tree: Tree) -> Ints:
    """How often each row is in the bootstrap sample of a forest's tree."""
    assert tree.algorithm.bag
    return bootstrap(len(tree.data), tree.algorithm.bag)


class EnsembleTraining:
    """`curves` has, for each role of rows, the loss a row before the first round and after each.

    A forest's loss is the error rate and boosting's the log loss; for numbers, the squared error.
    """

    def __init__(self, data: Dataset, algorithm: Algorithm, settings: EnsembleSettings) -> None:
        train, *held = split_rows(data, algorithm.holdout)
        self.ensemble, self._rounds = start_ensemble(train, algorithm, settings)
        self.train, self.roles = train, {"training": self.ensemble.base.data}
        self.roles |= {
            role: with_class_weights(rows, train, algorithm)
            for role, rows in zip(("validation", "test"), held, strict=True)
            if rows
        }
        self._validating = assign_roles(data, algorithm.holdout) == VALIDATION
        self.judged = [0]  # how many rows have been out of some bag
        self.curves = {"out_of_bag": [np.nan]}
        if settings.kind == "boosting":
            self._sums = {
                role: np.tile(self.ensemble.start, (len(x), 1)) for role, x in self.roles.items()
            }
            self.curves = {role: [self._loss(role)] for role in self.roles}

    def find(self, row: int) -> tuple[str, int]:
        """A row's role, and its place among those rows, if all the others are training rows."""
        held = self._validating
        return "validation" if held[row] else "training", int((held[:row] == held[row]).sum())

    def finish(self) -> Ensemble:
        """With nobody watching, and so with no curves."""
        deque(self._rounds, maxlen=0)
        return self.ensemble

    def steps(self) -> Iterator[Round]:
        return self._forest() if self.ensemble.settings.kind == "forest" else self._boosting()

    def _forest(self) -> Iterator[Round]:
        """A row is judged by the trees that did not draw it."""
        base, data = self.ensemble.base, self.ensemble.base.data
        votes, n_votes = np.zeros((len(data), len(data.classes) or 1)), np.zeros(len(data))
        curve = self.curves["out_of_bag"]
        for (tree,) in self._rounds:
            if len(out := np.flatnonzero(bootstrap_counts(tree) == 0)):
                votes[out] += tree.predict([column.take(out) for column in data.features])
                n_votes[out] += 1
            at = np.flatnonzero(n_votes)
            weight = len(at) if data.weights is None else data.weights[at].sum()
            wrong = (
                row_losses(base, votes[at] / n_votes[at, None], data, at).sum() if len(at) else 0
            )
            curve.append(float(wrong / weight) if weight else np.nan)
            self.judged.append(len(at))
            yield (tree,)

    def _boosting(self) -> Iterator[Round]:
        ensemble = self.ensemble
        for trees in self._rounds:
            for role, rows in self.roles.items():
                self._sums[role] += ensemble.settings.learning_rate * ensemble.said(
                    trees, rows.features
                )
                self.curves[role].append(self._loss(role))
            yield trees

    def _loss(self, role: str) -> float:
        data, predicted = self.roles[role], self.ensemble.link(self._sums[role])
        y = data.target.values
        if not data.classes:
            return float(np.average((predicted[:, 0] - y) ** 2, weights=data.weights))
        right = predicted[np.arange(len(y)), y.astype(np.intp)]
        return float(np.average(-np.log(right + TINY), weights=data.weights))


def fit_predictor(
    data: Dataset, algorithm: Algorithm, settings: EnsembleSettings | None
) -> tuple[Tree, Predict]:
    """One tree or many: something that knows the classes, and the predictions."""
    if not settings:
        return (tree := refit(data, algorithm)), tree.predict
    ensemble = EnsembleTraining(data, algorithm, settings).finish()
    return ensemble.base, ensemble.predict


def compare_on_same_folds(
    data: Dataset,
    ways: Sequence[tuple[Algorithm, EnsembleSettings | None]],
    progress: Progress | None = None,
) -> FoldLosses:
    def each(train: Dataset, held: Dataset) -> Floats:
        learned = (fit_predictor(train, *way) for way in ways)
        wrong = [row_losses(tree, predict(held.features), held).sum() for tree, predict in learned]
        return np.asarray(np.divide(wrong, held.weight))

    n_trees = sum(settings.trees if settings else 1 for _, settings in ways)
    return cross_validate(data, ways[0][0], each, progress, n_trees)
