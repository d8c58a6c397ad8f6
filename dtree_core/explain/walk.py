"""One row's way down the tree, in words."""

from collections.abc import Mapping, Sequence

import numpy as np

from dtree_core.analysis.rules import smallest_flip
from dtree_core.data.dataset import Column
from dtree_core.data.notes import Refusal
from dtree_core.explain import numbers
from dtree_core.explain.formulas import Term, equals, number, series, sign
from dtree_core.explain.names import Names
from dtree_core.explain.rules import flip_sentence
from dtree_core.explain.story import Story
from dtree_core.explain.workings import Line, Working
from dtree_core.trees.nodes import Node
from dtree_core.trees.rows import asked, branches
from dtree_core.trees.splits import ByMembership

MOST_CLASSES = 4


def passing(
    names: Names,
    row: Sequence[Column],
    node: Node,
    shares: Mapping[Node, float],
    value: str,
    filled: bool,
) -> Story:
    words, split = names.words, node.split
    where = " › ".join(names.conditions(node, 2)) or words("node.root")
    if shares[node] < 1:
        where += " · " + words("walk.part", share=numbers.percent(shares[node]))
    if not split:
        voters = node.voters
        behind = names.mix(voters.tally) if names.data.classes else names.mean(voters.mean)
        remark = words(
            "walk.behind" if voters is node else "walk.behind_parent",
            rows=names.rows(voters.size),
            mix=behind,
        )
        return Story(where, words("walk.leaf", prediction=names.prediction(node)), [remark])
    taken, facts = (
        [child for child in node.children if child in shares],
        {"column": names.column(split), "value": value},
    )
    x = asked(split, row, np.arange(1))
    own = branches(split, x)[0] < split.n_branches
    if own and taken[1:] and isinstance(split, ByMembership):
        return Story(where, words("fuzzy.walk", shares=names.memberships(split, x[0]), **facts))
    if own:
        return Story(
            where,
            words(
                "walk.filled" if filled else "walk.takes",
                branch=names.branch(split, taken[0].branch),
                **facts,
            ),
        )
    why = words("walk.gap" if np.isnan(x[0]) else "walk.unseen", **facts)
    if not taken:
        return Story(where, words("walk.stays", why=why))
    if split.fallback:
        rule = words(f"done.gaps_{names.tree.algorithm.rules.gaps}")
        return Story(
            where, words("walk.falls", why=why, branch=names.branch(split, taken[0].branch)), [rule]
        )
    total = numbers.count(sum(child.weight for child in taken))
    parts = [
        f"{names.branch(split, child.branch)} {numbers.count(child.weight)}/{total}"
        for child in taken
    ]
    return Story(
        where, words("walk.divides", why=why), [words("walk.shares", shares=names.some(parts))]
    )


def ending(names: Names, row: Sequence[Column], ends: Sequence[tuple[Node, float]]) -> Story:
    """The prediction, as the sum of the row's parts."""
    tree, words, classes = names.tree, names.words, names.data.classes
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
            Line(
                title,
                [*series(terms, "+"), result] if ends[1:] else [result[1:]],
                strong=output == label,
            )
        )
    prediction = classes[label] if classes else names.mean(total[0])
    key = "walk.result" if classes else "walk.result_mean"
    headline = words(
        key,
        target=names.data.target.name,
        prediction=prediction,
        share=numbers.percent(total[label]) if classes else "",
    )
    try:
        flip = flip_sentence(names, smallest_flip(tree, row))
    except Refusal as refusal:
        flip = words.note(refusal.note)
    working = Working("sum", names.data.target.name, prediction, lines)
    return Story(
        words("walk.where", n=len(ends)),
        headline,
        [flip],
        [working],
    )
