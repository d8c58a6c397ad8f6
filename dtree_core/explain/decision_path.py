"""One row's way down the tree, in words."""

from collections.abc import Mapping, Sequence

import numpy as np

from dtree_core.data.dataset import Column
from dtree_core.data.notes import Refusal
from dtree_core.explain import numbers
from dtree_core.explain.formulas import Term, equals, number, series, sign
from dtree_core.explain.names import Names
from dtree_core.explain.rules import flip_sentence
from dtree_core.explain.steps import Explanation
from dtree_core.explain.workings import FormulaLine, Working
from dtree_core.inspection.rules import nearest_counterfactual
from dtree_core.trees.nodes import Node
from dtree_core.trees.rows import branches, split_values
from dtree_core.trees.splits import ByMembership

MOST_CLASSES = 4


def explain_node(
    names: Names,
    row: Sequence[Column],
    node: Node,
    shares: Mapping[Node, float],
    value: str,
    filled: bool,
) -> Explanation:
    tr, split = names.tr, node.split
    where = " › ".join(names.conditions(node, 2)) or tr("node.root")
    if shares[node] < 1:
        where += " · " + tr("walk.part", share=numbers.percent(shares[node]))
    if not split:
        prediction_node = node.prediction_node
        behind = (
            names.mix(prediction_node.tally)
            if names.data.classes
            else names.mean(prediction_node.mean)
        )
        remark = tr(
            "walk.behind" if prediction_node is node else "walk.behind_parent",
            rows=names.rows(prediction_node.size),
            mix=behind,
        )
        return Explanation(where, tr("walk.leaf", prediction=names.prediction(node)), [remark])
    taken, facts = (
        [child for child in node.children if child in shares],
        {"column": names.column(split), "value": value},
    )
    x = split_values(split, row, np.arange(1))
    own = branches(split, x)[0] < split.n_branches
    if own and taken[1:] and isinstance(split, ByMembership):
        return Explanation(where, tr("fuzzy.walk", shares=names.memberships(split, x[0]), **facts))
    if own:
        return Explanation(
            where,
            tr(
                "walk.filled" if filled else "walk.takes",
                branch=names.branch(split, taken[0].branch),
                **facts,
            ),
        )
    why = tr("walk.gap" if np.isnan(x[0]) else "walk.unseen", **facts)
    if not taken:
        return Explanation(where, tr("walk.stays", why=why))
    if split.fallback:
        rule = tr(f"done.gaps_{names.tree.algorithm.convention.gaps}")
        return Explanation(
            where, tr("walk.falls", why=why, branch=names.branch(split, taken[0].branch)), [rule]
        )
    total = numbers.count(sum(child.weight for child in taken))
    parts = [
        f"{names.branch(split, child.branch)} {numbers.count(child.weight)}/{total}"
        for child in taken
    ]
    return Explanation(
        where, tr("walk.divides", why=why), [tr("walk.shares", shares=names.some(parts))]
    )


def explain_prediction(
    names: Names, row: Sequence[Column], ends: Sequence[tuple[Node, float]]
) -> Explanation:
    """The prediction, as the sum of the row's parts."""
    tree, tr, classes = names.tree, names.tr, names.data.classes
    total = tree.predict(row)[0]
    label = int(tree.majority(total)) if classes else 0
    lines = []
    for output in sorted(np.argsort(-total, kind="stable")[:MOST_CLASSES].tolist()):
        pairs = [x for node, share in ends for x in (share, float(tree.value(node)[output]))]
        digits = numbers.DIGITS if classes else len(names.mean(0).partition(".")[2])
        texts = numbers.operands(pairs, lambda x: float(np.dot(x[::2], x[1::2])), digits)
        terms: list[Term] = [
            [number(a), sign("×"), number(b)] for a, b in zip(texts[::2], texts[1::2], strict=True)
        ]
        result = equals(numbers.result(total[output], digits), output == label)
        title = f"P({classes[output]})" if classes else names.data.target.name
        lines.append(
            FormulaLine(
                title,
                [*series(terms, "+"), result] if ends[1:] else [result[1:]],
                strong=output == label,
            )
        )
    prediction = classes[label] if classes else names.mean(total[0])
    key = "walk.result" if classes else "walk.result_mean"
    headline = tr(
        key,
        target=names.data.target.name,
        prediction=prediction,
        share=numbers.percent(total[label]) if classes else "",
    )
    try:
        flip = flip_sentence(names, nearest_counterfactual(tree, row))
    except Refusal as refusal:
        flip = tr.note(refusal.note)
    working = Working("sum", names.data.target.name, prediction, lines)
    return Explanation(
        tr("walk.where", n=len(ends)),
        headline,
        [flip],
        [working],
    )
