"""The result of cross-validation, and whose folds it used."""

import math
from collections.abc import Iterator

import numpy as np

from dtree_core.evaluation.holdout import make_folds
from dtree_core.evaluation.metrics import Evaluation
from dtree_core.explain import numbers
from dtree_core.explain.names import Names
from dtree_core.explain.translator import Translator
from dtree_core.trees.algorithm import Sampling
from dtree_core.trees.pruning.cost_complexity import CostComplexity, cross_validates
from dtree_core.trees.pruning.pruner import NoPruning, Pruner

WEKA_DECIMALS = 4  # of the percentage in "Correctly Classified Instances"


def _is_pruned_as_in_sklearn(pruner: Pruner) -> bool:
    if isinstance(pruner, CostComplexity):
        return pruner.ccp_alpha is not None and pruner.cost == "impurity"
    return isinstance(pruner, NoPruning)


def folds_text(evaluation: Evaluation, tr: Translator) -> str:
    """Which call of which program uses these folds; nothing if they are our own."""
    holdout, data = evaluation.tree.algorithm.holdout, evaluation.data
    facts = {"folds": min(holdout.folds, len(data)), "seed": holdout.seed}
    if holdout.xval:
        return tr("folds.xval")
    if holdout.sampling is Sampling.WEKA:
        has_gaps = any(np.isnan(column.values).any() for column in data.features)
        n_tied = int(evaluation.tied.sum()) if has_gaps else 0  # whole rows tie exactly
        return tr("folds.weka", **facts) + (tr("folds.weka_ties", n=n_tied) if n_tied else "")
    if holdout.sampling is Sampling.SKLEARN:
        rows = "X_train, y_train" if holdout.test else "X, y"
        if not _is_pruned_as_in_sklearn(evaluation.tree.algorithm.pruner):
            return tr("folds.sklearn_pruned", rows=rows, **facts)
        key = "folds.sklearn" if data.classes else "folds.sklearn_numbers"
        return tr(key, rows=rows, **facts) + tr("folds.sklearn_ties")
    return ""


def decimal_text(score: float) -> str:
    """A dash stands for an R² whose rows all have one target."""
    return "–" if math.isnan(score) else numbers.fixed(score)


def correct_text(evaluation: Evaluation, tr: Translator) -> str:
    right, n = int(evaluation.confusion.trace()), len(evaluation.data)
    percent = round(100 * right / n, WEKA_DECIMALS)
    return tr("folds.correct", right=right, rows=n, share=f"{percent:.10g}%")


def _confusion_lines(evaluation: Evaluation, tr: Translator) -> Iterator[str]:
    """Classes are numbered across the top, since their names may be long."""
    order, classes = evaluation.tree.class_order.tolist(), evaluation.data.classes
    width = len(str(max(evaluation.confusion.max(), len(classes)))) + 3
    yield tr("folds.confusion")
    yield "".join(f"({number})".rjust(width) for number in range(1, len(order) + 1))
    for number, true in enumerate(order, 1):
        counts = "".join(f"{n:{width}}" for n in evaluation.confusion[true, order].tolist())
        yield f"{counts}   ({number}) {classes[true]}"


def cross_validation_lines(evaluation: Evaluation, tr: Translator) -> Iterator[str]:
    data, scores = evaluation.data, evaluation.scores()
    n_folds = len(make_folds(data, evaluation.tree.algorithm.holdout))
    facts = {"folds": n_folds, "rows": len(data)}
    if data.classes:
        yield tr("folds.accuracy", accuracy=numbers.percent(scores["accuracy"]), **facts)
    else:
        rmse = Names(evaluation.tree, tr).mean(scores["rmse"])
        yield tr("folds.error", rmse=rmse, r2=decimal_text(scores["r2"]), **facts)
    if whose := folds_text(evaluation, tr):
        yield whose
    if cross_validates(evaluation.tree.algorithm.pruner):
        yield tr("caveat.folds")
    if evaluation.folds:
        name = "accuracy" if data.classes else "r2"
        each = [decimal_text(evaluation.scores_on(rows)[name]) for rows in evaluation.folds]
        yield tr(f"folds.each_{name}", scores=each)
    elif data.classes:
        yield correct_text(evaluation, tr)
    if data.classes:
        yield from _confusion_lines(evaluation, tr)
