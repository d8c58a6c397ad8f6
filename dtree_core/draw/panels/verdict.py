"""A pruning step's two sides: the subtree kept, and the leaf or branch that would replace it."""

from collections.abc import Sequence
from typing import NamedTuple

from dtree_core.data.dataset import Floats
from dtree_core.draw.style import render
from dtree_core.explain import numbers
from dtree_core.explain.names import Names
from dtree_core.explain.pruning import kept_leaves, raised_leaves
from dtree_core.training.single_tree import Training
from dtree_core.trees.criteria import risk
from dtree_core.trees.nodes import Node, count_nodes
from dtree_core.trees.steps import StepKind, TreeStep

MOST_LEAVES = 20


class Side(NamedTuple):
    title: str
    wins: bool
    leaves: list[tuple[Node, str]]  # each with what it gets wrong in training
    more: int
    judged: list[tuple[str, str, bool]]  # validation rows: name, result, and whether it differs


def verdict_panel(names: Names, training: Training, step: TreeStep) -> str:
    assert step.verdict
    tr, data, judged, held = (
        names.tr,
        names.data,
        step.verdict.judged,
        training.grown.validation,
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
        return list(zip(held.row_names.take(judged.indices).texts(), marks, differs, strict=True))

    def side(kind: StepKind, leaves: Sequence[Node]) -> Side:
        wrong = [float(risk(bool(data.classes), leaf.tally)) for leaf in leaves[:MOST_LEAVES]]
        if data.classes:
            texts = [tr("side.wrong", n=numbers.count(e)) for e in wrong]
        else:
            texts = [f"{tr('symbol.squared_error')} {error(e)}" for e in wrong]
        assert step.verdict
        title = tr(f"side.{kind}{'_split' * (step.verdict.method == 'pre')}", n=count_nodes(leaves))
        rows = results(judged.kept if kind is StepKind.KEEP else judged.cut) if judged else []
        return Side(
            title,
            step.kind is kind,
            list(zip(leaves, texts, strict=False)),
            len(leaves) - len(texts),
            rows,
        )

    raised = raised_leaves(step.verdict)
    sides = [
        side(StepKind.KEEP, kept_leaves(training.pruned, step)),
        side(StepKind.RAISE, raised) if raised else side(StepKind.CUT, [step.node]),
    ]
    more_rows = judged.n - len(judged.indices) if judged else 0
    return render("sides.html", sides=sides, names=names, more_rows=more_rows)
