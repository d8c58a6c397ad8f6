"""Scores of predictions. scikit-learn is slow to import, so a method that needs it imports it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from dtree_core.data.dataset import Bools, Dataset, Floats, Ints
from dtree_core.trees.conventions import TIE
from dtree_core.trees.tree import Tree


def loss_to_score(loss: Floats | float, classes: bool) -> Floats:
    """Accuracy from the error rate, or RMSE from the mean squared error."""
    mean = np.maximum(loss, 0.0)
    return np.asarray(1 - mean if classes else np.sqrt(mean))


def class_counts(tree: Tree) -> Floats:
    """The training rows of each class, whatever they weigh. Without the rows, their weights."""
    return tree.data.class_counts() if len(tree.data) else tree.root.tally


class CurvePoints(NamedTuple):
    """An ROC or a precision-recall curve."""

    x: Floats
    y: Floats
    area: float


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Predictions beside the truth. Every row counts once, whatever its weight in training."""

    tree: Tree
    data: Dataset
    predicted: Floats  # [row, class], or [row, 1]
    positive: int = 0
    threshold: float | None = None  # the positive class is predicted from this probability up
    folds: Sequence[Ints] = ()  # if given, a score is the mean of its values on these rows

    @cached_property
    def labels(self) -> Ints:
        """The predicted class of each row."""
        if self.threshold is None:
            return self.tree.majority(self.predicted)
        others = self.predicted.copy()
        others[:, self.positive] = -1.0
        is_positive = self.predicted[:, self.positive] >= self.threshold - TIE
        return np.where(is_positive, self.positive, self.tree.majority(others))

    @property
    def tied(self) -> Bools:
        """The rows whose highest probability belongs to several classes."""
        least = self.predicted.max(1, keepdims=True) - self.tree.algorithm.convention.tolerance
        return np.asarray((self.predicted >= least).sum(1) > 1)

    @property
    def commonest(self) -> int:
        """The class that most training rows have."""
        return int(self.tree.majority(class_counts(self.tree)))

    @property
    def residuals(self) -> Floats:
        return self.data.target.values - self.predicted[:, 0]

    @cached_property
    def confusion(self) -> Ints:
        """[true class, predicted class]."""
        n = len(self.data.classes)
        return np.bincount(self.data.class_codes * n + self.labels, minlength=n * n).reshape(n, n)

    def by_class(self) -> dict[str, Floats]:
        """Each class's precision, recall and F1. NaN where there is nothing to divide by."""
        from sklearn.metrics import precision_recall_fscore_support

        y, codes = self.data.class_codes, self.data.target.codes()
        found = precision_recall_fscore_support(y, self.labels, labels=codes, zero_division=np.nan)
        return {"precision": found[0], "recall": found[1], "f1": found[2]}

    def scores(self) -> dict[str, float]:
        """The baseline always predicts the training rows' commonest class, or their mean."""
        parts = [self.scores_on(rows) for rows in self.folds or [np.arange(len(self.data))]]
        return {name: float(np.mean([part[name] for part in parts])) for name in parts[0]}

    def scores_on(self, rows: Ints) -> dict[str, float]:
        """The scores on some of the rows."""
        y = self.data.target.values[rows]
        if self.data.classes:
            return {
                "accuracy": float(np.mean(y == self.labels[rows])),
                "baseline": float(np.mean(y == self.commonest)),
            }
        squared_error = float(np.mean((y - self.predicted[rows, 0]) ** 2))
        return {
            "rmse": math.sqrt(squared_error),
            "r2": 1 - squared_error / float(y.var()) if y.var() else math.nan,
            "baseline": math.sqrt(np.mean((y - self.tree.root.mean) ** 2)),
        }

    def curves(self) -> dict[str, CurvePoints]:
        """`roc` and `pr` for the positive class; neither if all rows, or none, are positive."""
        from sklearn.metrics import auc, average_precision_score, precision_recall_curve, roc_curve

        is_positive = self.data.class_codes == self.positive
        if is_positive.all() or not is_positive.any():
            return {}
        p = self.predicted[:, self.positive].round(12)  # so that equal probabilities tie
        false_rate, true_rate, _ = roc_curve(is_positive, p)
        precision, recall, _ = precision_recall_curve(is_positive, p)
        return {
            "roc": CurvePoints(false_rate, true_rate, float(auc(false_rate, true_rate))),
            "pr": CurvePoints(recall, precision, float(average_precision_score(is_positive, p))),
        }
