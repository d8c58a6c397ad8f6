"""Explains a pruning step: a headline, remarks and the arithmetic, for each type of verdict."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import singledispatch
from typing import NamedTuple

import numpy as np

from dtree_core.data.dataset import Dataset
from dtree_core.evaluation.metrics import loss_to_score
from dtree_core.explain import numbers
from dtree_core.explain.formulas import (
    Atom,
    Term,
    equals,
    number,
    series,
    sign,
    square_root,
    symbol,
)
from dtree_core.explain.names import Names
from dtree_core.explain.summary import Metric
from dtree_core.explain.translator import Translator
from dtree_core.explain.workings import FormulaLine
from dtree_core.training.single_tree import Training
from dtree_core.trees.conventions import TIE, WEKA
from dtree_core.trees.nodes import Node, count_nodes
from dtree_core.trees.pruning.collapse import CollapseVerdict
from dtree_core.trees.pruning.cost_complexity import CostComplexity, LinkVerdict
from dtree_core.trees.pruning.error_estimates import Confidence, upper_bound
from dtree_core.trees.pruning.pessimistic import (
    SLACK,
    Pessimistic,
    PessimisticVerdict,
    misclassified,
)
from dtree_core.trees.pruning.pruned_tree import PrunedTree
from dtree_core.trees.pruning.pruner import Verdict
from dtree_core.trees.pruning.reduced_error import J48ReducedError, ValidationVerdict
from dtree_core.trees.pruning.rpart_cp import CpVerdict
from dtree_core.trees.steps import StepKind, TreeStep


class VerdictText(NamedTuple):
    headline: str
    remarks: list[str]
    lines: list[FormulaLine]  # the last is the one that decides


@dataclass(frozen=True)
class VerdictContext:
    """A pruning step and the training that it belongs to, with helpers for its text."""

    names: Names
    training: Training
    step: TreeStep

    @property
    def tr(self) -> Translator:
        return self.names.tr

    def headline(self, verdict: Verdict, ending: str = "", **facts: object) -> str:
        """The catalogue's `METHOD.KIND`. It may also use `{n}` leaves and the `{prediction}`."""
        assert self.step.pruner
        facts |= {"n": verdict.leaves, "prediction": self.names.prediction(verdict.node)}
        return self.tr(f"{self.step.pruner.name}.{verdict.kind}{ending}", **facts)

    def line(
        self, key: str, terms: Sequence[Term], result: str, strong: bool = False
    ) -> FormulaLine:
        """`terms = result`, under the catalogue's label `side.KEY`."""
        assert self.step.verdict
        ending = equals(result, strong) if terms else equals(result, strong)[1:]
        label = self.tr(f"side.{key}", n=self.step.verdict.leaves)
        return FormulaLine(label, [*terms, ending], strong=strong)

    @property
    def leaves(self) -> Sequence[Node]:
        return kept_leaves(self.training.pruned, self.step)


def kept_leaves(pruned: PrunedTree, step: TreeStep) -> Sequence[Node]:
    """The leaves under a pruning step's node, if the node is not made a leaf itself."""
    if step.pruner and step.pruner.top_down:
        return step.node.children
    return pruned.before(step.number).leaves(step.node)


def raised_leaves(verdict: Verdict) -> list[Node]:
    """The leaves of the branch that is raised, with all the node's rows in them."""
    return [node for node in verdict.raised.walk() if not node.children] if verdict.raised else []


def link_digits(strength: float, as_leaf: float) -> int:
    """Decimals for three significant digits of a link's strength, unless it is rounding error."""
    return numbers.decimals(strength if strength > 1e-9 * as_leaf else as_leaf)


def _sum(texts: Iterable[str]) -> list[Term]:
    return series([[number(text)] for text in texts], "+")


def deciding_last(choices: Iterable[FormulaLine]) -> list[FormulaLine]:
    """A line for each choice, such as keeping and cutting, with the strong one last."""
    lines = [replace(line, is_choice=True) for line in choices]
    return sorted(lines, key=lambda line: line.strong)


@singledispatch
def explain_verdict(verdict: Verdict, context: VerdictContext) -> VerdictText:
    """Each type of verdict registers its own function below."""
    raise NotImplementedError(f"{__name__} does not explain a {type(verdict).__name__}")


@explain_verdict.register
def _collapse(verdict: CollapseVerdict, context: VerdictContext) -> VerdictText:
    kept = numbers.count(verdict.as_subtree)
    errors = numbers.counts([context.names.tree.risk(leaf) for leaf in context.leaves], sum, kept)
    lines = [
        context.line("keep_errors", _sum(errors), kept),
        context.line("cut_errors", [], numbers.count(verdict.as_leaf), strong=True),
    ]
    return VerdictText(context.headline(verdict), [], lines)


@explain_verdict.register
def _cp(verdict: CpVerdict, context: VerdictContext) -> VerdictText:
    n_splits, cp = verdict.leaves - 1, context.training.algorithm.limits.cp or 0
    root_errors = context.names.tree.risk(context.names.tree.root)
    saved = (verdict.as_leaf - verdict.as_subtree) / n_splits
    least_digits = numbers.decimals(root_errors)
    digits = numbers.digits_to_differ([saved, verdict.alpha], TIE * root_errors, least_digits)
    saving, alpha = numbers.fixed(saved, digits), numbers.fixed(verdict.alpha, digits)
    costs = [verdict.as_leaf, verdict.as_subtree]
    leaf, subtree = numbers.counts(costs, lambda x: (x[0] - x[1]) / n_splits, saving)
    (root,) = numbers.counts([root_errors], lambda x: cp * x[0], alpha)
    per_split = Atom("fraction", f"{leaf} − {subtree}", str(n_splits))
    lines = [
        context.line("cut_errors", [], leaf),
        context.line("keep_errors", [], subtree),
        context.line("cp_bar", [[number(numbers.value(cp)), sign("×"), number(root)]], alpha),
        context.line("saving", [[per_split]], saving, strong=True),
    ]
    has_weak_children = verdict.leaves < count_nodes(context.leaves)
    remarks = [context.tr("cp.weak_children")] if has_weak_children else []
    return VerdictText(context.headline(verdict, saving=saving, bar=alpha), remarks, lines)


@explain_verdict.register
def _weakest_link(verdict: LinkVerdict, context: VerdictContext) -> VerdictText:
    pruner = context.step.pruner
    assert isinstance(pruner, CostComplexity)
    digits = link_digits(verdict.strength, verdict.as_leaf)
    costs = [verdict.as_leaf, verdict.as_subtree]
    leaf, subtree = numbers.operands(costs, lambda x: (x[0] - x[1]) / (verdict.leaves - 1), digits)
    g = numbers.result(verdict.strength, digits)
    slope = Atom("fraction", f"{leaf} − {subtree}", f"{verdict.leaves} − 1")
    lines = [
        context.line("cut_cost", [[symbol("R(t)")]], leaf),
        context.line("keep_cost", [[symbol("R(Tₜ)")]], subtree),
        context.line("link", [[symbol("g(t)"), sign("="), slope]], g, strong=True),
    ]
    headline = context.headline(verdict, g=g, alpha=numbers.value(pruner.ccp_alpha or 0))
    return VerdictText(headline, [context.tr(f"cost-complexity.{pruner.cost}")], lines)


def _validation_score(loss: float, held: Dataset, digits: int) -> tuple[str, Term]:
    """The accuracy or RMSE that a total loss gives, and its formula."""
    score = float(loss_to_score(loss / held.weight, bool(held.classes)))
    if held.classes:
        text = numbers.percent(score, digits)
        right = [held.weight - loss, held.weight]
        counts = numbers.counts(right, lambda x: 100 * x[0] / x[1], text.removesuffix("%"))
        return text, [Atom("fraction", *counts)]
    text = numbers.fixed(score, digits)
    counts = numbers.counts([loss, held.weight], lambda x: (x[0] / x[1]) ** 0.5, text)
    return text, square_root([Atom("fraction", *counts)])


@explain_verdict.register
def _validation(verdict: ValidationVerdict, context: VerdictContext) -> VerdictText:
    tr, held, pruner = context.tr, context.training.grown.rows.validation, context.step.pruner
    assert held and pruner and verdict.node.split
    losses = {"keep": verdict.as_subtree, "cut": verdict.as_leaf}
    scores = loss_to_score(np.array([*losses.values()]) / held.weight, bool(held.classes))
    if held.classes:
        digits = numbers.digits_to_differ((100 * scores).tolist(), 0.0, 1)
    else:
        digits = numbers.digits_to_differ(scores.tolist(), 0.0, numbers.decimals(scores.max()))
    measure = Metric.of(held, context.training.algorithm, tr).name
    facts, lines = {"measure": measure, "split": context.names.split(verdict.node.split)}, []
    for side, loss in losses.items():
        facts[side], formula = _validation_score(loss, held, digits)
        label = f"{side}_pre" if pruner.top_down else f"{side}_post"
        lines.append(context.line(label, [formula], facts[side], strong=verdict.kind == side))

    ending = "_equal" if verdict.as_leaf == verdict.as_subtree else ""
    remarks = [context.headline(verdict, "_equal_why")] if ending else []
    if not verdict.rows.n:
        remarks.append(tr("reduced-error.no_rows"))
    has_gaps = any(np.isnan(column.values).any() for column in held.features)
    if isinstance(pruner, J48ReducedError) and has_gaps:
        remarks.append(tr("reduced-error.fractions"))
    remarks.append(tr("reduced-error.whole_tree", n=len(held), measure=measure))
    return VerdictText(context.headline(verdict, ending, **facts), remarks, deciding_last(lines))


@explain_verdict.register
def _pessimistic(verdict: PessimisticVerdict, context: VerdictContext) -> VerdictText:
    tr, node, kind, pruner = context.tr, verdict.node, verdict.kind, context.step.pruner
    assert isinstance(pruner, Pessimistic)
    confidence = Confidence.of(pruner.confidence)
    costs = {StepKind.CUT: verdict.as_leaf, StepKind.KEEP: verdict.as_subtree}
    if math.isfinite(verdict.as_branch):
        costs[StepKind.RAISE] = verdict.as_branch
    digits = numbers.digits_to_differ(costs.values(), WEKA.tolerance)
    texts = {choice: numbers.fixed(cost, digits) for choice, cost in costs.items()}

    def summed(leaves: Sequence[Node]) -> list[Term]:
        estimates = [upper_bound(leaf.weight, misclassified(leaf), confidence) for leaf in leaves]
        return _sum(numbers.operands(estimates, sum, digits))

    u = verdict.as_leaf / node.weight
    (n,) = numbers.counts([node.weight], lambda x: x[0] * u, texts[StepKind.CUT])
    (bound,) = numbers.operands([u], lambda x: x[0] * float(n), digits)
    formulas = {
        StepKind.CUT: [[number(n), sign("×"), number(bound)]],
        StepKind.KEEP: summed(context.leaves),
        StepKind.RAISE: summed(raised_leaves(verdict)),
    }
    estimates = [context.line(f"{k}_estimate", formulas[k], texts[k], k is kind) for k in costs]

    remarks = []
    if kind is not StepKind.KEEP and costs[kind] > min(costs.values()) + WEKA.tolerance:
        remarks.append(tr("pessimistic.slack", slack=SLACK))
    if kind is StepKind.RAISE:
        remarks.append(tr("pessimistic.raised"))
    bound_lines, bound_remarks = _upper_bound(tr, node, confidence, bound)
    facts = {"leaf": texts[StepKind.CUT], "subtree": texts[StepKind.KEEP]}
    headline = context.headline(verdict, **facts, branch=texts.get(StepKind.RAISE))
    return VerdictText(headline, remarks + bound_remarks, bound_lines + deciding_last(estimates))


def _upper_bound(
    tr: Translator, node: Node, confidence: Confidence, bound: str
) -> tuple[list[FormulaLine], list[str]]:
    """Lines and remarks on U: the highest error rate that could plausibly give E errors in N."""
    n, e = node.weight, misclassified(node)
    label = tr("side.bound", cf=numbers.value(confidence.level))

    def given(errors: str, rows: str) -> list[Term]:
        return [[symbol("E"), *equals(errors), sign(",")], [symbol("N"), *equals(rows), sign(",")]]

    if e < 1 or e + 0.5 >= n:
        terms = [*given(numbers.count(e), numbers.count(n)), [symbol("U"), *equals(bound)]]
        remark = tr("pessimistic.few_errors" if e < 1 else "pessimistic.all_errors")
        return [FormulaLine(label, terms)], [remark]

    def rate(x: Sequence[float]) -> float:
        return upper_bound(x[1], x[0], confidence._replace(z=x[2])) / x[1]

    errors, rows, z = numbers.counts([e, n, confidence.z], rate, bound)
    f = [symbol("f"), sign("="), Atom("fraction", f"{errors} + 0.5", rows), sign(",")]
    wilson = Atom("fraction", "f + z²/2N + z√(f/N − f²/N + z²/4N²)", "1 + z²/N")
    return [
        FormulaLine(tr("side.as_leaf"), [*given(errors, rows), f, [symbol("z"), *equals(z)]]),
        FormulaLine(label, [[symbol("U"), sign("="), wilson], equals(bound)]),
    ], []
