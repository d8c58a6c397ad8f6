"""Steps and trees as plain text, for the terminal."""

from collections.abc import Iterator

from dtree_core.explain import numbers
from dtree_core.explain.formulas import plain
from dtree_core.explain.missing_values import mark_branch
from dtree_core.explain.names import Names
from dtree_core.explain.rules import encoding_lines, indent, set_lines
from dtree_core.explain.steps import Explanation
from dtree_core.explain.summary import (
    describe_algorithm,
    outcome_lines,
    preparation_lines,
    size_text,
)
from dtree_core.explain.translator import Translator
from dtree_core.training.single_tree import Training
from dtree_core.trees.steps import StepKind, TreeStep
from dtree_core.trees.tree import Tree


def worked_lines(explanation: Explanation, tr: Translator) -> list[str]:
    working = explanation.workings[0]
    pairs = [(label, " · ".join(cells)) for label, *cells in working.table]
    pairs += [(line.label, plain(line.terms)) for line in working.lines]
    return [tr("list.labelled", label=label, text=text) for label, text in pairs]


def step_text(step: TreeStep, explanation: Explanation, tr: Translator) -> str:
    number = str(step.number) if step.part is None else f"{step.number}.{step.part}"
    lines = [explanation.headline, *explanation.remarks]
    if step.kind in (StepKind.OPEN, StepKind.CANDIDATE) or step.verdict:
        lines += worked_lines(explanation, tr)
    if step.kind is StepKind.CANDIDATE and explanation.scores and explanation.candidate:
        scores, candidate = explanation.scores, explanation.candidate
        lines.append(
            " · ".join(f"{tr(f'measure.{m}')} {scores(candidate, m)}" for m in scores.shown)
        )
    return "\n    ".join([f"[{number}] {explanation.where}", *lines])


def tree_lines(tree: Tree, training: Training | None, tr: Translator) -> Iterator[str]:
    names, classes = Names(tree, tr).for_outline(), tree.data.classes
    yield describe_algorithm(tree, tr)
    yield from preparation_lines(names)
    if classes:
        yield f"{tree.data.target.name} [{', '.join(classes)}]"
    for node in tree.root.walk():
        counts = map(numbers.count, node.tally.tolist()) if classes else [names.counts(node.tally)]
        condition = mark_branch(names, node, names.node(node, most=None))
        line = f"{indent(node.depth)}{condition} [{', '.join(counts)}]"
        if node.reason:
            line += f" → {names.prediction(node)} ({names.reason(node)})"
        yield line
    yield from set_lines(names, tree.root.walk())
    yield from encoding_lines(names, tree.columns)
    yield size_text(tree, tr)
    if training:
        yield from outcome_lines(names, training, finished=True)
