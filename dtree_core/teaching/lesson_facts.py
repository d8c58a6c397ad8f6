"""The facts of a step that a lesson may print or claim, and the check of its claims."""

import math
import operator
import re
import tomllib
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from dtree_core.data.dataset import Dataset
from dtree_core.data.notes import Refusal
from dtree_core.draw.panels.rows import cell
from dtree_core.explain import numbers
from dtree_core.explain.ensembles import EnsembleExplainer
from dtree_core.explain.names import Names
from dtree_core.explain.splits import branch_fractions
from dtree_core.explain.steps import Explanation, StepExplainer
from dtree_core.explain.summary import Metric, alpha_text, rare_class
from dtree_core.explain.translator import Translator
from dtree_core.explain.workings import node_impurity
from dtree_core.training.ensemble import EnsembleTraining, bootstrap_counts
from dtree_core.training.timeline import Timeline
from dtree_core.trees.conventions import TIE
from dtree_core.trees.nodes import Node
from dtree_core.trees.splits import ByThreshold
from dtree_core.trees.steps import StepKind, TreeStep
from dtree_core.trees.tree import Tree

_PLACEHOLDER = re.compile(r"\{([\w.]+)\}")
_CLAIM = re.compile(r"\s*(\S+)\s+(==|!=|<=|>=|<|>)\s+(\S.*?)\s*")
_SIGNS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class Fact(NamedTuple):
    value: Any  # for claims
    text: str  # for sentences


Facts = dict[str, Fact]


def _counts(**values: float) -> Facts:
    return {name: Fact(x, numbers.count(x)) for name, x in values.items()}


def _texts(**values: object) -> Facts:
    return {name: Fact(x, str(x)) for name, x in values.items()}


def _of_node(names: Names, node: Node) -> Facts:
    impurity, classes = names.tree.algorithm.criterion.impurity, names.data.classes
    mixed = float(impurity(node.tally) if classes else impurity.total(node.tally))
    return {
        **_counts(rows=node.size, depth=node.depth),
        **_texts(where=names.node(node), prediction=names.prediction(node)),
        **(_texts(mix=names.mix(node.tally)) if classes else {}),
        "impurity": Fact(mixed, node_impurity(impurity, node.tally)),
    }


def _of_split(names: Names, explanation: Explanation) -> Facts:
    candidate, scores = explanation.candidate, explanation.scores
    assert candidate and scores
    split, board = candidate.split, scores.board
    sizes = [x for x in scores.criterion.impurity.weight(candidate.tally).tolist() if x]
    facts = {
        **{name: Fact(x, scores(candidate, name)) for name, x in candidate.measures.items()},
        **_texts(column=names.column(split), split=names.split(split)),
        **_texts(allowed=candidate.allowed and bool(board.feature_scores.allowed[split.column])),
        **_counts(cuts=len(board.alternatives(board.columns.index(split.column)))),
        **_counts(branches=len(sizes), known=sum(sizes), gaps=scores.missing_weight(candidate)),
    }
    facts |= _texts(shares=names.tr.join(branch_fractions(scores.criterion, candidate)))
    if isinstance(split, ByThreshold):
        facts["threshold"] = Fact(split.threshold, names.threshold(split)[0])
        for branch, side in enumerate(("left", "right") if names.data.classes else ()):
            tally = candidate.tally[:, branch]
            counts = {f"{side}_rows": float(tally.sum()), f"{side}_classes": int((tally > 0).sum())}
            facts |= _counts(**counts) | _texts(**{f"{side}_mix": names.mix(tally)})
    return facts


def _of_tree(timeline: Timeline, step: TreeStep, tr: Translator) -> Facts:
    training = timeline.training
    tree = training.tree_at(step)
    data = tree.data
    metric = Metric.of(data, training.algorithm, tr)

    def scored(loss: float) -> Fact:
        return Fact(float(metric.score(loss)), metric.text(loss))

    facts = _counts(rows=len(data), leaves=tree.n_leaves, depth=tree.depth)
    facts |= {role: scored(tree.mean_loss(rows)) for role, rows in training.grown.roles.items()}
    if training.chosen_stage is not None and (curve := training.alpha_path.curve):
        stage = training.chosen_stage if step.kind is StepKind.DONE else 0
        alpha = alpha_text(training.alpha_path.stages, stage)
        facts |= {"cross_validated": scored(curve.mean[stage]), "alpha": Fact(float(alpha), alpha)}
    if data.classes:
        counts = rare_class(tree)._asdict()
        facts |= _texts(rare=counts.pop("label")) | _counts(**counts)
    if split := tree.root.split:
        tied = split.column in {tie.split.column for tie in timeline.root_ties}
        facts |= _texts(root=Names(tree, tr).column(split), root_tied=tied)
    return facts


def step_facts(timeline: Timeline, step: TreeStep, tr: Translator) -> Facts:
    facts = _texts(kind=str(step.kind))
    if step.is_whole_tree:
        return facts | _of_tree(timeline, step, tr)
    explainer = StepExplainer(timeline.training, tr)
    explanation = explainer.explain(step)
    facts |= _of_node(explainer.names, step.node)
    return facts | _of_split(explainer.names, explanation) if explanation.candidate else facts


def row_facts(tree: Tree, data: Dataset, row: int, tr: Translator) -> Facts:
    """Of one row of `data`, and of what a finished tree predicts for it."""
    one, names = data.take(np.array([row])), Names(tree, tr)
    ends = [node for node, _, ends in tree.visit(one.features) if ends]
    facts = _counts(row=int(one.row_numbers[0]), leaves=tree.n_leaves)
    facts |= _texts(cells=tr.join(f"{x.name} = {cell(x, 0)}" for x in one.features))
    facts |= _texts(prediction=names.predicted(tree.predict(one.features)[0]))
    if len(ends) == 1:  # a missing value may divide the row
        path = tr.join(map(names.node, ends[0].path()[1:]))
        facts |= _counts(depth=ends[0].depth) | _texts(path=path)
    return facts | _texts(truth=cell(one.target, 0))


def round_facts(training: EnsembleTraining, step: int, row: int, tr: Translator) -> Facts:
    """Of a forest or a boosted ensemble after `step` rounds, and of the row that is followed."""
    explainer, ensemble = EnsembleExplainer(training, tr), training.ensemble
    data, settings = explainer.data, ensemble.settings
    facts = _counts(trees=step, rows=len(data), features=len(data.features))
    for role, curve in training.curves.items():
        if not math.isnan(curve[step]):
            facts[f"{role}_loss"] = Fact(float(curve[step]), explainer.loss(curve[step]))
    if settings.kind == "forest":
        facts |= _counts(offered=settings.max_features or 0, scored=training.n_out_of_bag[step])
        if step:
            drawn = int(np.count_nonzero(bootstrap_counts(ensemble.rounds[step - 1][0])))
            facts |= _counts(drawn=drawn, left_out=len(data) - drawn)
        return facts
    facts["rate"] = Fact(settings.learning_rate, numbers.value(settings.learning_rate))
    if not data.classes:
        role, place = training.find(row)
        one = training.roles[role].take(np.array([place]))
        sums = [ensemble.start[0], *(each[0, 0] for each in ensemble.staged(one.features))]
        truth, total = float(one.target.values[0]), float(sums[step])
        facts |= _counts(row=int(one.row_numbers[0])) | {"truth": Fact(truth, cell(one.target, 0))}
        for name, x in {"prediction": total, "residual": truth - total}.items():
            facts[name] = Fact(x, explainer.names.mean(x))
    return facts


def look_up(reference: str, steps: Mapping[str, Facts]) -> Fact:
    step, _, name = reference.partition(".")
    if step not in steps:
        raise Refusal("lesson.no_step", reference=reference, known=list(steps))
    if name not in steps[step]:
        raise Refusal("lesson.no_fact", reference=reference, known=list(steps[step]))
    return steps[step][name]


def filled(text: str, steps: Mapping[str, Facts]) -> str:
    """A lesson's text, with each `{step.fact}` replaced."""
    return _PLACEHOLDER.sub(lambda match: look_up(match[1], steps).text, text)


def _compare(claim: str, steps: Mapping[str, Facts]) -> tuple[bool, Any, Any]:
    """Whether a claim such as `day.gain > outlook.gain` is true, and its two sides."""
    if not (match := _CLAIM.fullmatch(claim)):
        raise Refusal("lesson.bad_claim", claim=claim)

    def side(text: str) -> Any:
        try:
            return tomllib.loads(f"value = {text}")["value"]
        except tomllib.TOMLDecodeError:
            return look_up(text, steps).value

    left, right = side(match[1]), side(match[3])
    numeric = [isinstance(x, int | float) for x in (left, right)]
    if not all(numeric) and (any(numeric) or match[2] not in ("==", "!=")):
        raise Refusal("lesson.bad_claim", claim=claim)
    tied = all(numeric) and math.isclose(left, right, rel_tol=TIE, abs_tol=TIE)
    return bool(_SIGNS[match[2]](left, left if tied else right)), left, right


def holds(claim: str, steps: Mapping[str, Facts]) -> bool:
    return _compare(claim, steps)[0]


def check(claim: str, steps: Mapping[str, Facts]) -> None:
    """Refuse a claim that is false."""
    is_true, left, right = _compare(claim, steps)
    if not is_true:
        raise Refusal("lesson.false_claim", claim=claim, left=left, right=right)
