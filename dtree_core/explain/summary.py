"""A whole tree in a few words: how it was made, how large it is, and how it does."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dtree_core.data.dataset import Dataset, Floats
from dtree_core.evaluation.metrics import loss_to_score
from dtree_core.explain import numbers
from dtree_core.explain.names import MAX_COUNTS, Names
from dtree_core.explain.translator import Translator, capitalised
from dtree_core.training.single_tree import Training
from dtree_core.trees.algorithm import Algorithm
from dtree_core.trees.arrays import NONE
from dtree_core.trees.pruning.cost_complexity import CostComplexity, cross_validates
from dtree_core.trees.pruning.weakest_links import AlphaStage
from dtree_core.trees.tree import Tree

MAX_TASK_LETTERS = 40  # of names that are listed; more are counted


def describe_algorithm(tree: Tree, tr: Translator) -> str:
    """Which algorithm this is, since "CART" means several things in class."""
    algorithm = tree.algorithm
    name = f"algorithm.{algorithm.name}" if tree.data.classes else "algorithm.regression"
    if algorithm.convention.name != "textbook":
        name = f"like.{algorithm.convention.name}"
    parts = [name, f"criterion.{algorithm.criterion.name}"]
    if algorithm.splits != "crisp":
        parts.append(f"splits.{algorithm.splits}")
    elif not tree.data.all_numeric:
        parts.append(f"categories.{algorithm.categories}")
    if algorithm.laplace:
        parts.append("settings.laplace")
    return " · ".join(map(tr, parts))


def size_text(tree: Tree, tr: Translator) -> str:
    drawn = int((tree.nodes.arrays.nodes["split"] == NONE).sum())
    key = "done.size" if drawn == tree.n_leaves else "done.size_merged"
    return tr(key, n=tree.n_leaves, drawn=drawn, depth=tree.depth)


def task_text(names: Names) -> str:
    """What is to be predicted, and from what."""
    data, tr = names.data, names.tr
    features = tr("task.features", n=len(data.features))
    if sum(map(len, data.feature_names)) <= MAX_TASK_LETTERS and data.features:
        features = _with_last(data.feature_names, "task.and", tr)
    if not data.classes:
        return tr("task.number", target=data.target.name, features=features)
    classes = tr("task.classes", n=len(data.classes))
    if sum(map(len, data.classes)) <= MAX_TASK_LETTERS and len(data.classes) <= MAX_COUNTS:
        classes = _with_last(data.classes, "task.or", tr)
    return tr("task.class", target=data.target.name, classes=classes, features=features)


def _with_last(items: Sequence[str], key: str, tr: Translator) -> str:
    return tr(key, others=list(items[:-1]), last=items[-1]) if len(items) > 1 else items[0]


def preparation_lines(names: Names) -> list[str]:
    """What was done to the rows before growing."""
    data, tr, lines = names.data, names.tr, []
    if data.dropped:
        key = "dropped" if names.tree.algorithm.gaps == "drop" else "dropped_blank"
        lines.append(tr(f"prepared.{key}", n=data.dropped))
    if data.filled:
        fills = [
            f"{data.features[i].name} = {names.cell(i, fill)}"
            for i, fill in enumerate(data.fills or ())
            if i in data.filled
        ]
        lines.append(tr("prepared.filled", fills=names.some(fills, 4)))
    if bag := names.tree.algorithm.bag:
        n = len(data.features) + (names.tree.algorithm.splits == "oblique")
        offered = bag.offered(n, bool(data.classes))
        lines.append(tr("prepared.bagged", member=bag.member, offered=offered, columns=n))
    if data.weights is not None:
        lines.append(tr("prepared.weighted"))
    if names.tree.algorithm.laplace:
        lines.append(tr("prepared.laplace"))
    if quantiles := names.tree.algorithm.quantiles:
        lines.append(tr("prepared.quantiles", n=quantiles))
    return lines


def score_text(names: Names, data: Dataset, rows: str, predicted: Floats | None = None) -> str:
    """The score of the tree, or of some predictions, on the rows of one role."""
    loss, tr = names.tree.mean_loss(data, predicted), names.tr
    result = float(loss_to_score(loss, bool(data.classes)))
    facts = {"n": len(data), "rows": tr(f"role.{rows}")}
    if not data.classes:
        return tr("done.rmse", rmse=names.mean(result), **facts)
    if has_unequal_weights(data):
        return tr("done.weighted_accuracy", share=numbers.percent(result), **facts)
    return tr(
        "done.accuracy", right=round(result * len(data)), share=numbers.percent(result), **facts
    )


class RareClass(NamedTuple):
    """Counts of training rows, whatever they weigh."""

    label: str
    rare_rows: int
    found: int
    false_alarms: int
    right: int  # of all classes


def rare_class(tree: Tree) -> RareClass:
    truth = tree.data.class_codes
    lines = tree.majority(tree.predict(tree.data.features))
    present, counts = np.unique(truth, return_counts=True)
    rare = present[counts.argmin()]
    return RareClass(
        tree.data.classes[rare],
        rare_rows=int(counts.min()),
        found=int((lines[truth == rare] == rare).sum()),
        false_alarms=int((lines[truth != rare] == rare).sum()),
        right=int((lines == truth).sum()),
    )


def _row_by_row(names: Names) -> str:
    """Plain counts of rows, which show what class weights buy and cost."""
    return names.tr("done.row_by_row", **rare_class(names.tree)._asdict())


def has_unequal_weights(data: Dataset) -> bool:
    return data.weights is not None and bool(np.ptp(data.weights))


class Metric(NamedTuple):
    """What trees are scored by: accuracy or RMSE, by rows or by weight."""

    name: str
    classes: bool
    weighted: bool

    @classmethod
    def of(cls, data: Dataset, algorithm: Algorithm, tr: Translator) -> "Metric":
        name = tr("score.accuracy" if data.classes else "score.rmse")
        weighted = has_unequal_weights(data) or bool(algorithm.class_weight)
        name = tr("score.weighted", measure=name) if weighted else name
        return cls(name, bool(data.classes), weighted)

    @property
    def title(self) -> str:
        return capitalised(self.name)

    def score(self, loss: Floats | float) -> Floats:
        return loss_to_score(loss, self.classes)

    def text(self, loss: float) -> str:
        score = float(self.score(loss))
        return numbers.percent(score) if self.classes else numbers.amount(score)


def alpha_text(path: Sequence[AlphaStage], stage: int) -> str:
    """A short α that gives this stage: rounded up, and below the next stage's."""
    if not stage:
        return "0"
    following = path[stage + 1].alpha if stage + 1 < len(path) else math.inf
    return numbers.at_least(path[stage].alpha or min(following / 10, 1e-9), following)


def _choice_of_alpha(names: Names, training: Training) -> list[str]:
    pruner, stage = training.algorithm.pruner, training.chosen_stage
    if stage is None or not isinstance(pruner, CostComplexity):
        return []
    path, curve = training.alpha_path
    assert curve
    metric = Metric.of(names.data, training.algorithm, names.tr)
    facts = {"measure": metric.name, "score": metric.text(curve.mean[stage])}
    alpha = alpha_text(path, stage)
    return [names.tr(f"done.alpha_{pruner.rule}", folds=len(curve.by_fold), alpha=alpha, **facts)]


def outcome_lines(names: Names, training: Training, finished: bool) -> list[str]:
    """Each score with its rows. Rows that chose a cut are never called a test."""
    grown, tr = training.grown, names.tr
    lines = [score_text(names, names.data, "training")]
    if training.algorithm.class_weight:
        lines.append(_row_by_row(names))
    if grown.rows.validation:
        lines.append(score_text(names, grown.rows.validation, "validation"))
    if not finished:
        if held := sum(len(rows or ()) for rows in (grown.rows.validation, grown.rows.test)):
            lines.insert(0, tr("done.regrown", n=len(grown.rows.training), held=held))
        lines += [tr(f"plan.{pruner.name}") for pruner in training.pruners]
        if cross_validates(training.algorithm.pruner):
            lines.append(tr("plan.cross_validation"))
        return lines
    if grown.rows.validation:
        lines[-1] += tr("done.validation_chose")
    lines = [*_choice_of_alpha(names, training), *lines]
    if grown.rows.test:
        return [*lines, score_text(names, grown.rows.test, "test") + tr("done.test_unseen")]
    if not grown.rows.validation and training.chosen_stage is None:
        lines += [tr("done.unseen"), tr(f"done.gaps_{_missing_rule(names.tree)}")]
    return lines


def _missing_rule(tree: Tree) -> str:
    return "fill" if tree.algorithm.gaps == "fill" else tree.algorithm.convention.missing
