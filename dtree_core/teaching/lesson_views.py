"""The two views with no formulas: rows walking down a tree, and a cut to drag along dots."""

from typing import NamedTuple, TypedDict

import numpy as np

from dtree_core.data.dataset import Dataset, Floats
from dtree_core.data.notes import Refusal
from dtree_core.draw.panels.rows import cell
from dtree_core.draw.style import render
from dtree_core.explain.names import Names
from dtree_core.explain.steps import StepExplainer
from dtree_core.explain.translator import Translator
from dtree_core.training.timeline import Timeline
from dtree_core.trees.nodes import Node
from dtree_core.trees.splits import ByThreshold
from dtree_core.trees.steps import TreeStep
from dtree_core.trees.tree import Tree

MAX_ROWS, MAX_LEAVES, MAX_FEATURES = 30, 6, 8  # that fit the screen


class PlainFrame(TypedDict):
    x: float  # where the row or the cut is, from 0 to 1
    y: float
    said: str  # for a screen reader
    slots: dict[str, str]


class PlainView(TypedDict):
    shell: str
    frames: list[PlainFrame]
    start: int


class CutSide(NamedTuple):
    condition: str
    verdict: str
    tally: Floats
    is_pure: bool


def _check_table(data: Dataset) -> None:
    has_gaps = any(np.isnan(column.values).any() for column in data.features)
    is_small = len(data) <= MAX_ROWS and len(data.features) <= MAX_FEATURES
    if has_gaps or not is_small or not data.classes or data.weights is not None:
        raise _not_plain()


def _not_plain() -> Refusal:
    return Refusal("lesson.bad_plain", rows=MAX_ROWS, features=MAX_FEATURES, leaves=MAX_LEAVES)


def _places(tree: Tree) -> dict[Node, tuple[float, float]]:
    """Leaves are evenly spaced, and each other node is centred over its children."""
    leaves = tree.leaves()

    def across(node: Node) -> float:
        if not node.split:
            return (leaves.index(node) + 0.5) / len(leaves)
        return (across(node.children[0]) + across(node.children[-1])) / 2

    return {node: (across(node), node.depth / max(tree.depth, 1)) for node in tree.root.walk()}


def _path(tree: Tree, row: int) -> list[Node]:
    """The nodes that a training row reaches, from the root."""
    return [node for node, _, _ in tree.visit(tree.data.take(np.array([row])).features)]


def walk_view(tree: Tree, first_row: int, tr: Translator) -> PlainView:
    """A frame for each node that each training row reaches."""
    data, names = tree.data, Names(tree, tr)
    _check_table(data)
    if tree.n_leaves > MAX_LEAVES or tree.algorithm.splits in ("oblique", "fuzzy"):
        raise _not_plain()
    places, frames = _places(tree), list[PlainFrame]()
    paths = [_path(tree, row) for row in range(len(data))]
    starts = np.cumsum([0, *map(len, paths)])[:-1].tolist()
    numbers = data.row_numbers.tolist()
    for row, path in enumerate(paths):
        cells = [(column.name, cell(column, row)) for column in data.features]
        for node in path:
            asked = node.split.column if node.split else None
            if asked is None:
                target, prediction = data.target.name, names.prediction(node)
                said = tr("plain.leaf", target=target, prediction=prediction)
            else:
                said = tr("plain.asks", column=cells[asked][0], value=cells[asked][1])
            parts = {
                "tree": {"names": names, "places": places, "seen": path[: node.depth + 1]},
                "row": {"number": numbers[row], "cells": cells, "asked": asked, "said": said},
                "rows": {"starts": zip(numbers, starts, strict=True), "number": numbers[row]},
            }
            slots = {
                part: str(render("lesson_walk.html", part=part, tr=tr, **values))
                for part, values in parts.items()
            }
            slots["marker"] = str(numbers[row])
            x, y = places[node]
            frames.append(PlainFrame(x=x, y=y, said=said, slots=slots))
    shell = render("lesson_walk.html", part="shell", tr=tr)
    start = starts[numbers.index(first_row)] if first_row in numbers else 0
    return PlainView(shell=str(shell), frames=frames, start=start)


def _side(names: Names, condition: str, tally: Floats) -> CutSide:
    top = np.flatnonzero(tally == tally.max())
    is_pure = bool(np.count_nonzero(tally) == 1)
    if is_pure:
        key = "plain.pure"
    elif len(top) == np.count_nonzero(tally):
        key = "plain.even"
    else:
        key = "plain.mostly" if 2 * tally.max() > tally.sum() else "plain.mixed"
    return CutSide(condition, names.tr(key, label=names.data.classes[top[0]]), tally, is_pure)


def cut_view(timeline: Timeline, step: TreeStep, tr: Translator) -> PlainView:
    """A frame for each threshold of the root's candidate at `step`."""
    explainer = StepExplainer(timeline.training, tr)
    names, data = explainer.names, explainer.names.data
    _check_table(data)
    shown = explainer.explain(step)
    if not (shown.candidate and shown.scores) or step.node.parent:
        raise _not_plain()
    split, board = shown.candidate.split, shown.scores.board
    if not isinstance(split, ByThreshold) or split.line:
        raise _not_plain()
    cuts = board.alternatives(board.columns.index(split.column))
    column, impurity = data.features[split.column], explainer.criterion.impurity
    frames, columns, start = list[PlainFrame](), [], 0
    for part in range(len(cuts)):
        cut = cuts[part]
        sides = [_side(names, names.condition(cut.split, k), cut.tally[:, k]) for k in (0, 1)]
        x = float(sides[0].tally.sum() / len(data))
        mixing = float(impurity.total(cut.tally).sum() / (impurity.total(step.node.tally) or 1))
        columns.append((x, mixing))
        html = render("lesson_cut.html", part="sides", tr=tr, sides=sides, data=data)
        said = tr.join(f"{side.condition}: {names.mix(side.tally)}" for side in sides)
        frames.append(PlainFrame(x=x, y=0, said=said, slots={"sides": str(html)}))
        if isinstance(cut.split, ByThreshold) and cut.split.threshold == split.threshold:
            start = part
    order = np.argsort(column.values, kind="stable").tolist()
    dots = [(int(data.target.values[row]), cell(column, row)) for row in order]
    values = {"data": data, "column": column.name, "dots": dots, "columns": columns}
    shell = render("lesson_cut.html", part="shell", tr=tr, **values)
    return PlainView(shell=str(shell), frames=frames, start=start)
