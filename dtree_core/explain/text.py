"""Steps and trees as plain text, for the terminal."""

from collections.abc import Iterator

from dtree_core.analysis.learning import Learning
from dtree_core.explain import numbers
from dtree_core.explain.formulas import plain
from dtree_core.explain.missing import mark_branch
from dtree_core.explain.names import Names
from dtree_core.explain.rules import encoding_lines, indent, set_lines
from dtree_core.explain.story import Story
from dtree_core.explain.summary import describe, outcome, preparation, size
from dtree_core.explain.words import Words
from dtree_core.trees.steps import Kind, Step
from dtree_core.trees.tree import Tree


def worked_lines(story: Story, words: Words) -> list[str]:
    lines = story.workings[0].lines
    return [words("list.labelled", label=line.label, text=plain(line.terms)) for line in lines]


def step_text(step: Step, story: Story, words: Words) -> str:
    number = str(step.number) if step.part is None else f"{step.number}.{step.part}"
    lines = [story.headline, *story.remarks]
    if step.kind in (Kind.OPEN, Kind.CANDIDATE) or step.verdict:
        lines += worked_lines(story, words)
    if step.kind is Kind.CANDIDATE and story.scores and story.candidate:
        scores, candidate = story.scores, story.candidate
        lines.append(
            " · ".join(f"{words(f'measure.{m}')} {scores(candidate, m)}" for m in scores.shown)
        )
    return "\n    ".join([f"[{number}] {story.where}", *lines])


def tree_lines(tree: Tree, learning: Learning | None, words: Words) -> Iterator[str]:
    names, classes = Names(tree, words).for_outline(), tree.data.classes
    yield describe(tree, words)
    yield from preparation(names)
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
    yield size(tree, words)
    if learning:
        yield from outcome(names, learning, finished=True)
