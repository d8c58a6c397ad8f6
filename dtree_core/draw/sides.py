"""A pruning step's two sides: the subtree kept, and the leaf or branch that would replace it."""

from collections.abc import Sequence
from typing import NamedTuple

from dtree_core.analysis.learning import Learning
from dtree_core.data.dataset import Floats
from dtree_core.draw.style import render
from dtree_core.explain import numbers
from dtree_core.explain.names import Names
from dtree_core.explain.verdicts import kept_leaves, raised_leaves
from dtree_core.trees.criteria import risk
from dtree_core.trees.nodes import Node, count
from dtree_core.trees.steps import Kind, Step

MOST_LEAVES = 20


class Side(NamedTuple):
    title: str
    wins: bool
    leaves: list[tuple[Node, str]]  # each with what it gets wrong in training
    more: int
    judged: list[tuple[str, str, bool]]  # validation rows: name, result, and whether it differs


def sides_panel(names: Names, learning: Learning, step: Step) -> str:
    assert step.verdict
    words, data, judged, held = (
        names.words,
        names.data,
        step.verdict.judged,
        learning.study.validation,
    )

    def error(x: float) -> str:
        return numbers.fixed(x, numbers.decimals(x))

    def results(losses: Floats) -> list[tuple[str, str, bool]]:
        assert judged and held
        marks = [
            ("✗" if loss else "✓") if data.classes else f": {error(loss)}"
            for loss in losses.tolist()
        ]
        differs = (judged.kept != judged.cut).tolist()
        return list(zip(held.row_names.take(judged.at).texts(), marks, differs, strict=True))

    def side(kind: Kind, leaves: Sequence[Node]) -> Side:
        wrong = [float(risk(bool(data.classes), leaf.tally)) for leaf in leaves[:MOST_LEAVES]]
        if data.classes:
            texts = [words("side.wrong", n=numbers.count(e)) for e in wrong]
        else:
            texts = [f"{words('symbol.squared_error')} {error(e)}" for e in wrong]
        assert step.verdict
        title = words(f"side.{kind}{'_split' * (step.verdict.method == 'pre')}", n=count(leaves))
        rows = results(judged.kept if kind is Kind.KEEP else judged.cut) if judged else []
        return Side(
            title,
            step.kind is kind,
            list(zip(leaves, texts, strict=False)),
            len(leaves) - len(texts),
            rows,
        )

    raised = raised_leaves(step.verdict)
    sides = [
        side(Kind.KEEP, kept_leaves(learning.draft, step)),
        side(Kind.RAISE, raised) if raised else side(Kind.CUT, [step.node]),
    ]
    more_rows = judged.n - len(judged.at) if judged else 0
    return render("sides.html", sides=sides, names=names, more_rows=more_rows)
