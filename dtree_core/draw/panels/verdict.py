"""The panel of a pruning step: the subtree, beside the leaf or branch that would replace it."""

from collections.abc import Sequence
from typing import NamedTuple

from dtree_core.draw.style import render
from dtree_core.explain import numbers
from dtree_core.explain.names import Names
from dtree_core.explain.pruning import kept_leaves, raised_leaves
from dtree_core.training.single_tree import Training
from dtree_core.trees.criteria import risk
from dtree_core.trees.nodes import Node, count_nodes
from dtree_core.trees.pruning.reduced_error import ValidationVerdict
from dtree_core.trees.steps import StepKind, TreeStep

MAX_LEAVES = 20


class VerdictSide(NamedTuple):
    title: str
    wins: bool
    leaves: list[tuple[Node, str]]  # each with what it gets wrong in training
    more: int  # leaves that are not listed
    rows: list[tuple[str, str, bool]]  # validation rows: name, result, and whether it differs


def verdict_panel(names: Names, training: Training, step: TreeStep, with_rows: bool = True) -> str:
    verdict, tr, classes = step.verdict, names.tr, bool(names.data.classes)
    assert verdict and step.pruner
    ending = "_split" if step.pruner.top_down else ""
    shown = verdict.rows if with_rows and isinstance(verdict, ValidationVerdict) else None

    def training_errors(leaf: Node) -> str:
        errors = float(risk(classes, leaf.tally))
        if classes:
            return tr("side.wrong", n=numbers.count(errors))
        return f"{tr('symbol.squared_error')} {numbers.amount(errors)}"

    def validation_rows(kind: StepKind) -> list[tuple[str, str, bool]]:
        held = training.grown.rows.validation
        if not (shown and held):
            return []
        losses = (shown.kept if kind is StepKind.KEEP else shown.cut).tolist()
        if classes:
            results = ["✗" if loss else "✓" for loss in losses]
        else:
            results = [f": {numbers.amount(loss)}" for loss in losses]
        row_names = held.row_names.take(shown.indices).texts()
        return list(zip(row_names, results, (shown.kept != shown.cut).tolist(), strict=True))

    def side(kind: StepKind, leaves: Sequence[Node]) -> VerdictSide:
        title = tr(f"side.{kind}{ending}", n=count_nodes(leaves))
        listed = [(leaf, training_errors(leaf)) for leaf in leaves[:MAX_LEAVES]]
        more = len(leaves) - len(listed)
        return VerdictSide(title, step.kind is kind, listed, more, validation_rows(kind))

    raised = raised_leaves(verdict)
    sides = [
        side(StepKind.KEEP, kept_leaves(training.pruned, step)),
        side(StepKind.RAISE, raised) if raised else side(StepKind.CUT, [step.node]),
    ]
    more_rows = shown.n - len(shown.indices) if shown else 0
    return render("verdict.html", sides=sides, names=names, more_rows=more_rows)
