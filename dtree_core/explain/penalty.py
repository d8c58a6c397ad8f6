"""Explains a verdict of pruning by a penalty for each leaf."""

from collections.abc import Sequence

import numpy as np

from dtree_core.explain import numbers
from dtree_core.explain.formulas import Term, number, series, sign, symbol
from dtree_core.explain.pruning import VerdictContext, VerdictText, deciding_last, explain_verdict
from dtree_core.explain.workings import FormulaLine
from dtree_core.trees.conventions import TIE
from dtree_core.trees.nodes import Node
from dtree_core.trees.pruning.penalty import Penalty, PenaltyVerdict
from dtree_core.trees.steps import StepKind


def _cost_terms(leaves: Sequence[Node], costs: list[float], digits: int) -> list[Term]:
    """Nₜ × Hₜ for each leaf."""
    exact = np.divide(costs, [leaf.weight or 1 for leaf in leaves])
    wanted = numbers.fixed(sum(costs), digits)
    weights = numbers.counts([leaf.weight for leaf in leaves], lambda x: float(exact @ x), wanted)
    printed = np.array(weights, np.float64)
    impurities = numbers.operands(exact.tolist(), lambda x: float(printed @ x), digits)
    pairs = zip(weights, impurities, strict=True)
    return series([[number(n), sign("×"), number(x)] for n, x in pairs], "+")


@explain_verdict.register
def _penalty(verdict: PenaltyVerdict, context: VerdictContext) -> VerdictText:
    pruner, tree, tr = context.step.pruner, context.names.tree, context.tr
    assert isinstance(pruner, Penalty)
    alpha, is_counted = pruner.leaf_cost, pruner.cost == "errors" and bool(tree.data.classes)
    losses = {"keep": verdict.as_subtree, "cut": verdict.as_leaf}
    least = numbers.DIGITS if tree.data.classes else numbers.decimals(verdict.as_leaf)
    digits = numbers.digits_to_differ(losses.values(), TIE * verdict.as_subtree, least)

    def text(x: float) -> str:
        return numbers.count(x, digits) if is_counted else numbers.fixed(x, digits)

    local: list[FormulaLine] = []
    whole: list[FormulaLine] = []
    sides = {"keep": (context.leaves, verdict.leaves), "cut": ([verdict.node], 1)}
    for side, (nodes, n_leaves) in sides.items():
        leaves = list(nodes)
        costs = [pruner.node_cost(tree, leaf) for leaf in leaves]
        if tree.data.classes and not is_counted:
            terms = _cost_terms(leaves, costs, digits)
        else:
            parts = numbers.counts(costs, sum, text(sum(costs)))
            terms = series([[number(x)] for x in parts], "+") if len(costs) > 1 else []
        local.append(context.line(f"{side}_cost", terms, text(sum(costs))))

        n = verdict.rest_leaves + n_leaves
        addends = [verdict.rest_cost, sum(costs), alpha * n]
        rest, own, _ = numbers.counts(addends, sum, text(losses[side]))
        loss = [
            [number(rest)],
            [number(own)],
            [number(numbers.value(alpha)), sign("×"), number(str(n))],
        ]
        terms = [[symbol("C(T) + α|T|"), sign("=")], *series(loss, "+")]
        whole.append(context.line(f"{side}_loss", terms, text(losses[side]), verdict.kind == side))

    facts = {side: text(loss) for side, loss in losses.items()}
    cost = pruner.cost if tree.data.classes else "squared_error"
    remarks = [tr(f"penalty.{cost}", alpha=numbers.value(alpha), rest=text(verdict.rest_cost))]
    if is_counted:
        rates = [loss / tree.root.weight for loss in losses.values()]
        own_digits = numbers.digits_to_differ(rates, TIE)
        keep, cut = (numbers.fixed(rate, own_digits) for rate in rates)
        remarks.append(
            tr("penalty.rates", rows=numbers.count(tree.root.weight), keep=keep, cut=cut)
        )
    is_equal = verdict.kind is StepKind.CUT and facts["keep"] == facts["cut"]
    headline = context.headline(verdict, "_equal" if is_equal else "", **facts)
    return VerdictText(headline, remarks, [*local, *deciding_last(whole)])
