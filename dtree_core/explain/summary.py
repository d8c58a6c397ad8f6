"""A whole tree in a few words: how it was made, how large it is, and how it does."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dtree_core.data.dataset import Dataset, Floats
from dtree_core.evaluation.stage_losses import loss_to_score, row_losses
from dtree_core.explain import numbers
from dtree_core.explain.names import Names
from dtree_core.explain.translator import Translator
from dtree_core.training.single_tree import Training
from dtree_core.trees.algorithm import Algorithm
from dtree_core.trees.arrays import NONE
from dtree_core.trees.pruning.cost_complexity import Stage
from dtree_core.trees.tree import Tree


def describe(tree: Tree, tr: Translator) -> str:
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
    return " · ".join(map(tr, parts))


def size(tree: Tree, tr: Translator) -> str:
    drawn = int((tree.nodes.arrays.nodes["split"] == NONE).sum())
    key = "done.size" if drawn == tree.n_leaves else "done.size_merged"
    return tr(key, n=tree.n_leaves, drawn=drawn, depth=tree.depth)


def preparation(names: Names) -> list[str]:
    """What was done to the rows before growing."""
    data, tr, said = names.data, names.tr, []
    if data.dropped:
        key = "dropped" if names.tree.algorithm.gaps == "drop" else "dropped_blank"
        said.append(tr(f"prepared.{key}", n=data.dropped))
    if data.filled:
        fills = [
            f"{data.features[i].name} = {names.cell(i, fill)}"
            for i, fill in enumerate(data.fills or ())
            if i in data.filled
        ]
        said.append(tr("prepared.filled", fills=names.some(fills, 4)))
    if bag := names.tree.algorithm.bag:
        n = len(data.features) + (names.tree.algorithm.splits == "oblique")
        said.append(
            tr(
                "prepared.bagged",
                member=bag.member,
                offered=bag.offered(n, bool(data.classes)),
                columns=n,
            )
        )
    if data.weights is not None:
        said.append(tr("prepared.weighted"))
    if quantiles := names.tree.algorithm.quantiles:
        said.append(tr("prepared.quantiles", n=quantiles))
    return said


def scored(names: Names, data: Dataset, rows: str, predicted: Floats | None = None) -> str:
    """How the tree does on some rows, which the sentence names; or how some predictions do."""
    predicted = names.tree.predict(data.features) if predicted is None else predicted
    loss, tr = float(row_losses(names.tree, predicted, data).sum()) / data.weight, names.tr
    result = float(loss_to_score(loss, bool(data.classes)))
    facts = {"n": len(data), "rows": tr(f"role.{rows}")}
    if not data.classes:
        return tr("done.rmse", rmse=names.mean(result), **facts)
    if uneven(data):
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
    truth = tree.data.target.values.astype(np.intp)
    said = tree.majority(tree.predict(tree.data.features))
    present, counts = np.unique(truth, return_counts=True)
    rare = present[counts.argmin()]
    return RareClass(
        tree.data.classes[rare],
        rare_rows=int(counts.min()),
        found=int((said[truth == rare] == rare).sum()),
        false_alarms=int((said[truth != rare] == rare).sum()),
        right=int((said == truth).sum()),
    )


def _row_by_row(names: Names) -> str:
    """What class weights buy and cost, which an accuracy by weight hides."""
    return names.tr("done.row_by_row", **rare_class(names.tree)._asdict())


def uneven(data: Dataset) -> bool:
    """Whether some rows weigh more than others."""
    return data.weights is not None and bool(np.ptp(data.weights))


class Metric(NamedTuple):
    """What trees are scored by: accuracy or RMSE, by rows or by weight."""

    name: str
    classes: bool
    weighted: bool

    @classmethod
    def of(cls, data: Dataset, algorithm: Algorithm, tr: Translator) -> "Metric":
        name = tr("score.accuracy" if data.classes else "score.rmse")
        weighted = uneven(data) or bool(algorithm.class_weight)
        name = tr("score.weighted", measure=name) if weighted else name
        return cls(name, bool(data.classes), weighted)

    @property
    def title(self) -> str:
        return self.name[0].upper() + self.name[1:]

    def text(self, loss: float) -> str:
        x = float(loss_to_score(loss, self.classes))
        return numbers.percent(x) if self.classes else numbers.fixed(x, numbers.decimals(x))


def alpha_text(path: Sequence[Stage], stage: int) -> str:
    """A short α that gives this stage: rounded up, and below the next stage's."""
    if not stage:
        return "0"
    following = path[stage + 1].alpha if path[stage + 1 :] else math.inf
    return numbers.at_least(path[stage].alpha or min(following / 10, 1e-9), following)


def _choice_of_alpha(names: Names, training: Training) -> list[str]:
    if training.chosen is None or not (curve := training.path.curve):
        return []
    metric = Metric.of(names.data, training.algorithm, names.tr)
    return [
        names.tr(
            f"done.alpha_{training.algorithm.pruning.rule}",
            folds=len(curve.by_fold),
            alpha=alpha_text(training.path.stages, training.chosen),
            measure=metric.name,
            score=metric.text(curve.mean[training.chosen]),
        )
    ]


def outcome(names: Names, training: Training, finished: bool) -> list[str]:
    """Each score with its rows. Rows that chose a cut are never passed off as a test."""
    grown, tr = training.grown, names.tr
    said = [scored(names, names.data, "training")]
    if training.algorithm.class_weight:
        said.append(_row_by_row(names))
    if grown.validation:
        said.append(scored(names, grown.validation, "validation"))
    if not finished:
        if held := sum(len(rows or ()) for rows in (grown.validation, grown.test)):
            said.insert(0, tr("done.regrown", n=len(grown.train), held=held))
        said += [tr(f"plan.{name}") for name in training.passes]
        pruning = training.algorithm.pruning
        if pruning.method == "cost-complexity" and pruning.alpha is None:
            said.append(tr("plan.cross_validation"))
        return said
    if grown.validation:
        said[-1] += tr("done.validation_chose")
    said = [*_choice_of_alpha(names, training), *said]
    if grown.test:
        return [*said, scored(names, grown.test, "test") + tr("done.test_unseen")]
    if not grown.validation and training.chosen is None:
        said += [tr("done.unseen"), tr(f"done.gaps_{_gap_rule(names.tree)}")]
    return said


def _gap_rule(tree: Tree) -> str:
    return "fill" if tree.algorithm.gaps == "fill" else tree.algorithm.convention.gaps
