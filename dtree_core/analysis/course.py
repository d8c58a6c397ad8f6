"""An ensemble learned round by round, with its losses along the way; and beside a plain tree."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from dtree_core.analysis.cross_validation import Curve, cross_validate
from dtree_core.analysis.ensembles import Ensemble, Plan, Round, begin
from dtree_core.analysis.holdout import VALIDATION, assign, split_rows, weighed_like
from dtree_core.analysis.quality import regrow
from dtree_core.analysis.scores import losses
from dtree_core.data.dataset import Column, Dataset, Floats, Ints
from dtree_core.trees.algorithm import Algorithm
from dtree_core.trees.bagging import bootstrap
from dtree_core.trees.criteria import TINY
from dtree_core.trees.pacing import Progress
from dtree_core.trees.tree import Tree

Predict = Callable[[Sequence[Column]], Floats]


def draws(tree: Tree) -> Ints:
    """How often each row is in the bootstrap sample of a forest's tree."""
    assert tree.algorithm.bag
    return bootstrap(len(tree.data), tree.algorithm.bag)


class Course:
    """`curves` has, for each role of rows, the loss a row before the first round and after each.

    A forest's loss is the error rate and boosting's the log loss; for numbers, the squared error.
    """

    def __init__(self, data: Dataset, algorithm: Algorithm, plan: Plan) -> None:
        training, *held = split_rows(data, algorithm.holdout)
        self.ensemble, self._rounds = begin(training, algorithm, plan)
        self.training, self.roles = training, {"training": self.ensemble.base.data}
        self.roles |= {
            role: weighed_like(rows, training, algorithm)
            for role, rows in zip(("validation", "test"), held, strict=True)
            if rows
        }
        self._validating = assign(data, algorithm.holdout) == VALIDATION
        self.judged = [0]  # how many rows have been out of some bag
        self.curves = {"out_of_bag": [np.nan]}
        if plan.kind == "boosting":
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
        return self._forest() if self.ensemble.plan.kind == "forest" else self._boosting()

    def _forest(self) -> Iterator[Round]:
        """A row is judged by the trees that did not draw it."""
        base, data = self.ensemble.base, self.ensemble.base.data
        votes, n_votes = np.zeros((len(data), len(data.classes) or 1)), np.zeros(len(data))
        curve = self.curves["out_of_bag"]
        for (tree,) in self._rounds:
            if len(out := np.flatnonzero(draws(tree) == 0)):
                votes[out] += tree.predict([column.take(out) for column in data.features])
                n_votes[out] += 1
            at = np.flatnonzero(n_votes)
            weight = len(at) if data.weights is None else data.weights[at].sum()
            wrong = losses(base, votes[at] / n_votes[at, None], data, at).sum() if len(at) else 0
            curve.append(float(wrong / weight) if weight else np.nan)
            self.judged.append(len(at))
            yield (tree,)

    def _boosting(self) -> Iterator[Round]:
        ensemble = self.ensemble
        for trees in self._rounds:
            for role, rows in self.roles.items():
                self._sums[role] += ensemble.plan.learning_rate * ensemble.said(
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


def learner(data: Dataset, algorithm: Algorithm, plan: Plan | None) -> tuple[Tree, Predict]:
    """One tree or many: something that knows the classes, and the predictions."""
    if not plan:
        return (tree := regrow(data, algorithm)), tree.predict
    ensemble = Course(data, algorithm, plan).finish()
    return ensemble.base, ensemble.predict


def on_the_same_folds(
    data: Dataset, ways: Sequence[tuple[Algorithm, Plan | None]], progress: Progress | None = None
) -> Curve:
    def each(training: Dataset, held: Dataset) -> Floats:
        learned = (learner(training, *way) for way in ways)
        wrong = [losses(tree, predict(held.features), held).sum() for tree, predict in learned]
        return np.asarray(np.divide(wrong, held.weight))

    n_trees = sum(plan.trees if plan else 1 for _, plan in ways)
    return cross_validate(data, ways[0][0], each, progress, n_trees)
