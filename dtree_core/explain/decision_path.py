"""Explains one row's path down a tree."""

from collections.abc import Mapping, Sequence

import numpy as np

from dtree_core.data.dataset import Column
from dtree_core.data.notes import Refusal
from dtree_core.explain import numbers
from dtree_core.explain.formulas import equals, number, series, sign
from dtree_core.explain.names import Names
from dtree_core.explain.rules import flip_sentence
from dtree_core.explain.steps import Explanation
from dtree_core.explain.workings import FormulaLine, Working
from dtree_core.inspection.counterfactuals import nearest_counterfactual
from dtree_core.trees.nodes import Node
from dtree_core.trees.rows import branches, split_values
from dtree_core.trees.splits import ByMembership

MAX_CLASSES = 4


def explain_node(
    names: Names,
    row: Sequence[Column],
    node: Node,
    shares: Mapping[Node, float],
    value: str,
    filled: bool,
) -> Explanation:
    """What happens to a row at one node. `shares` has how much of it reaches each node."""
    tr, split, where = names.tr, node.split, names.where(node, 2)
    if shares[node] < 1:
        where += " · " + tr("walk.part", share=numbers.percent(shares[node]))
    if not split:
        source = node.prediction_node
        mix = names.mix(source.tally) if names.data.classes else names.mean(source.mean)
        key = "walk.behind" if source is node else "walk.behind_parent"
        remark = tr(key, rows=names.rows(source.size), mix=mix)
        return Explanation(where, tr("walk.leaf", prediction=names.prediction(node)), [remark])

    taken = [child for child in node.children if child in shares]
    facts = {"column": names.column(split), "value": value}
    x = split_values(split, row, np.arange(1))
    if branches(split, x)[0] < split.n_branches:  # its own value places it
        if len(taken) > 1 and isinstance(split, ByMembership):
            memberships = names.memberships(split, x[0])
            return Explanation(where, tr("fuzzy.walk", shares=memberships, **facts))
        key = "walk.filled" if filled else "walk.takes"
        return Explanation(where, tr(key, branch=names.branch(split, taken[0].branch), **facts))

    why = tr("walk.gap" if np.isnan(x[0]) else "walk.unseen", **facts)
    if not taken:
        return Explanation(where, tr("walk.stays", why=why))
    if split.fallback:
        headline = tr("walk.falls", why=why, branch=names.branch(split, taken[0].branch))
        rule = tr(f"done.gaps_{names.tree.algorithm.convention.missing}")
        return Explanation(where, headline, [rule])
    total = numbers.count(sum(child.weight for child in taken))
    parts = [f"{names.branch(split, c.branch)} {numbers.count(c.weight)}/{total}" for c in taken]
    remark = tr("walk.shares", shares=names.some(parts))
    return Explanation(where, tr("walk.divides", why=why), [remark])


def explain_prediction(
    names: Names, row: Sequence[Column], ends: Sequence[tuple[Node, float]]
) -> Explanation:
    """The prediction, as a sum over the nodes where parts of the row end."""
    tree, tr, classes, target = names.tree, names.tr, names.data.classes, names.data.target.name
    total = tree.predict(row)[0]
    label = int(tree.majority(total)) if classes else 0
    lines = []
    for output in sorted(np.argsort(-total, kind="stable")[:MAX_CLASSES].tolist()):
        factors = [x for node, share in ends for x in (share, float(tree.value(node)[output]))]
        texts = numbers.operands(factors, lambda x: float(np.dot(x[::2], x[1::2])), names.digits)
        pairs = zip(texts[::2], texts[1::2], strict=True)
        products = series([[number(a), sign("×"), number(b)] for a, b in pairs], "+")
        result = equals(numbers.result(total[output], names.digits), output == label)
        terms = [*products, result] if len(ends) > 1 else [result[1:]]
        title = f"P({classes[output]})" if classes else target
        lines.append(FormulaLine(title, terms, strong=output == label))
    prediction = names.predicted(total)
    if classes:
        share = numbers.percent(total[label])
        headline = tr("walk.result", target=target, prediction=prediction, share=share)
    else:
        headline = tr("walk.result_mean", target=target, prediction=prediction)
    try:
        remark = flip_sentence(names, nearest_counterfactual(tree, row))
    except Refusal as refusal:
        remark = tr.note(refusal.note)
    working = Working("sum", target, prediction, lines)
    return Explanation(tr("walk.where", n=len(ends)), headline, [remark], [working])
