"""How good a tree is on some rows, and which columns that rests on."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from dtree_core.data.dataset import Dataset, Floats, Ints
from dtree_core.evaluation.cross_validation import over_folds
from dtree_core.evaluation.holdout import fold_numbers
from dtree_core.evaluation.stage_losses import mean_loss, row_losses
from dtree_core.training.single_tree import GrownTree, Training
from dtree_core.trees.algorithm import Algorithm
from dtree_core.trees.cancellation import Progress
from dtree_core.trees.compilation.compiler import prepare_for
from dtree_core.trees.options import VALIDATION_SHARE
from dtree_core.trees.tree import Tree

SHUFFLES = 5


def refit(data: Dataset, algorithm: Algorithm) -> Tree:
    """The same settings on other rows, of which none are picked by hand or kept for a test."""
    held = algorithm.holdout.validation
    holdout = replace(
        algorithm.holdout,
        test=None,
        validation=VALIDATION_SHARE if isinstance(held, tuple) else held,
    )
    algorithm = replace(algorithm, holdout=holdout)
    return Training(GrownTree(data, algorithm), algorithm).finish()


def trees_per_fit(algorithm: Algorithm) -> int:
    """How many `regrow` grows."""
    pruning = algorithm.pruning
    chooses_alpha = pruning.method == "cost-complexity" and pruning.alpha is None
    return 1 + algorithm.holdout.folds if chooses_alpha else 1


def out_of_fold(
    data: Dataset,
    algorithm: Algorithm,
    progress: Progress | None = None,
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
    for number, own in enumerate(results):
        predicted[fold == number] = own
        if show_first and number == 0:
            show_first(data.take(np.flatnonzero(fold == 0)), own)
    return predicted


def permutation_importance(tree: Tree, data: Dataset, seed: int = 0) -> Floats:
    """[column, shuffle]: how much the loss a row rises when a raw column is shuffled."""
    data = replace(data, weights=None)  # every row counts once, as in a Judgement
    random, loss = np.random.default_rng(seed), mean_loss(tree, data)
    rises = np.zeros((len(data.features), SHUFFLES))
    columns, n = sorted({tree.data.sources[used][0] for used in tree.columns}), len(data)
    prepare_for(len(columns) * SHUFFLES * tree.work(n))
    for column in columns:
        for shuffle in range(SHUFFLES):
            features = list(data.features)
            features[column] = data.features[column].take(random.permutation(n))
            rises[column, shuffle] = row_losses(tree, tree.predict(features), data).mean() - loss
    return rises


def class_counts(tree: Tree) -> Floats:
    """The training rows of each class, whatever they weigh; without the rows, their weights."""
    if not len(tree.data):
        return tree.root.tally
    y = tree.data.target.values.astype(np.intp)
    return np.bincount(y, minlength=len(tree.data.classes)).astype(np.float64)


def _ratio(top: Floats, bottom: Floats) -> Floats:
    return np.asarray(np.divide(top, bottom, out=np.full(len(top), np.nan), where=bottom > 0))


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Predictions beside the truth. Every row counts once, whatever its weight in training."""

    tree: Tree
    data: Dataset
    predicted: Floats  # [row, class], or [row, 1]
    positive: int = 0
    threshold: float | None = None  # the positive class is called from this probability up

    @property
    def labels(self) -> Ints:
        if self.threshold is None:
            return self.tree.majority(self.predicted)
        others = np.where(np.arange(len(self.data.classes)) == self.positive, -1.0, self.predicted)
        called = self.predicted[:, self.positive] >= self.threshold - 1e-12
        return np.where(called, self.positive, self.tree.majority(others))

    @property
    def commonest(self) -> int:
        return int(self.tree.majority(class_counts(self.tree)))

    @property
    def confusion(self) -> Ints:
        """[true class, predicted class]."""
        k = len(self.data.classes)
        cells = self.data.target.values.astype(np.intp) * k + self.labels
        return np.bincount(cells, minlength=k * k).reshape(k, k)

    def by_class(self) -> dict[str, Floats]:
        """NaN where there is nothing to divide by."""
        confusion = self.confusion.astype(float)
        right, called, there = confusion.diagonal(), confusion.sum(0), confusion.sum(1)
        return {
            "precision": _ratio(right, called),
            "recall": _ratio(right, there),
            "f1": _ratio(2 * right, called + there),
        }

    def scores(self) -> dict[str, float]:
        """The baseline always guesses the training rows' commonest class, or their mean."""
        y, root = self.data.target.values, self.tree.root
        if self.data.classes:
            return {
                "accuracy": float(np.mean(self.labels == y)),
                "baseline": float(np.mean(y == self.commonest)),
            }
        error = np.mean((y - self.predicted[:, 0]) ** 2)
        return {
            "rmse": float(np.sqrt(error)),
            "r2": float(1 - error / y.var()) if y.var() else np.nan,
            "baseline": float(np.sqrt(np.mean((y - root.mean) ** 2))),
        }

    def curves(self) -> dict[str, tuple[Floats, Floats, float]]:
        """ROC and precision-recall for the positive class, each as x, y and its area."""
        from sklearn import metrics  # slow to import, and needed nowhere else

        truth, p = (
            self.data.target.values == self.positive,
            self.predicted[:, self.positive].round(12),
        )
        if truth.all() or not truth.any():
            return {}
        false, true, _ = metrics.roc_curve(truth, p)
        precision, recall, _ = metrics.precision_recall_curve(truth, p)
        return {
            "roc": (false, true, float(metrics.auc(false, true))),
            "pr": (recall, precision, float(metrics.average_precision_score(truth, p))),
        }
