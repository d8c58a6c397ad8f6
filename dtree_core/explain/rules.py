"""Rules, and what would change a prediction, in words."""

import math
from collections.abc import Iterator
from itertools import pairwise

from dtree_core.analysis.rules import Condition, Flip, Range, merges, rule
from dtree_core.data.dataset import Column
from dtree_core.explain import numbers
from dtree_core.explain.names import Names
from dtree_core.trees.splits import ByThreshold
from dtree_core.trees.tree import Node


def condition_text(
    names: Names, feature: Column, condition: Condition, most: int | None = None
) -> str:
    """`3 < x ≤ 7`, `Outlook = Sunny` or `Outlook ∈ {Sunny, Rain}`."""
    if isinstance(condition, Range):
        low, high = condition
        if low and high and math.isfinite(low.threshold) and math.isfinite(high.threshold):
            sign, _, bound = names.branch(low, 1).partition(" ")
            return f"{bound} {'<' if sign == '>' else '≤'} {names.condition(high, 0)}"
        if low and not (high and math.isfinite(high.threshold) and math.isfinite(low.threshold)):
            return names.condition(low, 1)
        return names.condition(high, 0) if high else ""
    labels = feature.labels or ()
    if not condition:
        return f"{feature.name} {names.words('node.missing')}"
    others = [code for code in range(len(labels)) if code not in condition]
    negated = 0 < 2 * len(others) < len(condition)
    codes = others if negated else sorted(condition)
    listed = names.some([labels[code] for code in codes], most)
    sign = ("=∈", "≠∉")[negated][len(codes) > 1]
    return f"{feature.name} {sign} {f'{{{listed}}}' if codes[1:] else listed}"


def conditions(names: Names, node: Node, most: int | None = None) -> str:
    merged = rule(names.tree, node)
    others = [below for above, below in pairwise(node.path()) if not merges(above.split)]
    texts = [
        condition_text(names, names.data.features[i], each, most) for i, each in merged.items()
    ]
    return names.words("leaf.and").join([*(names.node(other, most) for other in others), *texts])


def sentence(names: Names, leaf: Node, most: int | None = None) -> str:
    facts = {"target": names.data.target.name, "prediction": names.prediction(leaf)}
    return names.words(
        "rule.sentence" if leaf.parent else "rule.always",
        conditions=conditions(names, leaf, most),
        **facts,
    )


def backing(names: Names, leaf: Node) -> str:
    """Its support, and its confidence or its error."""
    tree, words = names.tree, names.words
    if not leaf.weight:
        return words("rule.empty")
    facts = {"rows": names.rows(leaf.size), "support": numbers.percent(leaf.size / tree.root.size)}
    if not names.data.classes:
        return words(
            "rule.spread", rmse=names.mean(math.sqrt(leaf.tally[2] / leaf.weight)), **facts
        )
    return words(
        "rule.backing",
        confidence=numbers.percent(float(tree.value(leaf)[tree.label(leaf)])),
        **facts,
    )


def twins(names: Names, leaf: Node) -> list[str]:
    """Why a split was made though its leaves all predict the same."""
    tree, parent = names.tree, leaf.parent
    if not (parent and names.data.classes) or any(
        c.children or tree.label(c) != tree.label(leaf) for c in parent.children
    ):
        return []
    shares = [
        numbers.percent(float(tree.value(c)[tree.label(c)]), 0) for c in parent.children if c.weight
    ]
    return [names.words("rule.twins", label=names.prediction(leaf), shares=names.some(shares))]


def rule_lines(names: Names) -> Iterator[str]:
    for number, leaf in enumerate(names.tree.leaves(), 1):
        yield " ".join(
            [f"{number}.", sentence(names, leaf), backing(names, leaf), *twins(names, leaf)]
        )


def flip_sentence(names: Names, flip: Flip | None) -> str:
    if not flip:
        return names.words("rule.no_flip")
    classes, value = names.data.classes, flip.prediction
    needs = [condition_text(names, change.shown, change.condition, 4) for change in flip.changes]
    return names.words(
        "rule.flip",
        changes=names.words("leaf.and").join(needs),
        prediction=classes[names.tree.majority(value)] if classes else names.mean(value[0]),
    )


def export_text(names: Names) -> Iterator[str]:
    """In the layout of scikit-learn's `export_text`, with more decimals where two would mislead."""
    for node in names.tree.root.walk():
        if node.parent and (split := node.parent.split):
            line = names.node(node, most=None)
            if isinstance(split, ByThreshold) and not names.levels(split):
                sign = {"≤": "<=", ">": "> ", "<": "< ", "≥": ">="}.get(
                    names.branch(split, node.branch)[0]
                )
                short = f"{split.threshold:.2f}"
                faithful = (
                    float(short) == split.threshold or split.below < float(short) < split.above
                )
                bound = short if faithful else names.branch(split, 0)[2:].replace("−", "-")
                line = f"{names.column(split)} {sign} {bound}" if sign else line
            yield f"{'|   ' * (node.depth - 1)}|--- {line}"
        if not node.children:
            result = (
                f"class: {names.prediction(node)}"
                if names.data.classes
                else f"value: [{node.voters.mean:.2f}]"
            )
            yield f"{'|   ' * node.depth}|--- {result}"
