"""Practise's panels: the tree so far, a node's counts, and what is said about them."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from dtree_core.data.dataset import Floats
from dtree_core.draw.panels.rows import rows_panel
from dtree_core.draw.panels.scoreboard import scoreboard
from dtree_core.draw.player import CSS
from dtree_core.draw.player.messages import Window
from dtree_core.draw.player.source import (
    Drawing,
    drawing,
    explanation_slot,
    one_tree,
    player_shell,
    still_window,
)
from dtree_core.draw.style import render
from dtree_core.draw.tree.picture import Picture
from dtree_core.draw.tree.scene import NEVER, Growth, Highlight, NodeSteps
from dtree_core.explain import numbers
from dtree_core.explain.names import Names
from dtree_core.explain.scores import ScoreFormatter
from dtree_core.explain.steps import Explanation
from dtree_core.explain.translator import Translator
from dtree_core.teaching.manual_growth import ManualGrowth
from dtree_core.teaching.marking import Mark, Outcome
from dtree_core.trees.nodes import Node
from dtree_core.trees.scoreboard import Candidate
from dtree_core.trees.steps import StepKind, TreeStep
from dtree_core.trees.tree import Tree

MAX_BRANCHES, MAX_CLASSES = 40, 30
SUM_DIGITS = 12
PANELS_CSS = CSS + Path(__file__).with_name("panels.css").read_text("utf-8")


def growth_picture(tree: Tree, tr: Translator) -> Picture:
    """A tree in which some nodes are still to be decided."""

    def steps(node: Node, above: NodeSteps) -> NodeSteps:
        return NodeSteps() if node.split or node.reason else NodeSteps(done=NEVER)

    return Picture("turn", Names(tree, tr), steps)


def choice_drawing(picture: Picture, here: Node, choice: Candidate | None) -> Drawing:
    """The tree so far, with any choice hanging under its node."""
    tree = drawing(picture, Highlight(here, Growth(False, choice)))
    for level, layer in tree.stage["layers"].items():
        if level != "bands":  # leave room for what will hang under the node
            corners = np.array([layer["box"], layer["focus"]])
            layer["box"] = [*corners[:, :2].min(0).tolist(), *corners[:, 2:].max(0).tolist()]
    return tree


def growth_window(growth: ManualGrowth, choice: Candidate | None, tr: Translator) -> Window:
    tree = choice_drawing(growth_picture(growth.tree, tr), growth.here, choice)
    shell, drawn = player_shell(growth.tree, tr), [scene["svg"] for scene in tree.scenes.values()]
    return still_window(
        str(hash((shell, *drawn))), shell, one_tree(tree), str(hash(str(tree.stage)))
    )


def board_panel(names: Names, scores: ScoreFormatter, choice: Candidate) -> str:
    node = replace(scores.board.node, split=choice.split, forced=True)
    step = TreeStep(node.last_step, StepKind.SPLIT, node)
    body = scoreboard(step, names, scores, choice, linked=False)
    return render("panel.html", kind="scores", body=body)


def tone_of(mark: Mark) -> str:
    """The class in panels.css that colours the reply to an answer."""
    if mark.right:
        return "right"
    return "amiss" if mark.outcome in (Outcome.MISTAKE, Outcome.WRONG) else ""


def explanation_panel(
    names: Names, explanation: Explanation, node: Node, tone: str = "", reply: str = ""
) -> str:
    body = explanation_slot(explanation, names, node.weight)
    return render("panel.html", kind=f"story {tone}", body=body, reply=reply)


def rows_of(names: Names, scores: ScoreFormatter, candidate: Candidate | None) -> str:
    board = scores.board
    rows = rows_panel(names, board.node, board.rows, candidate.split if candidate else None)
    return render("panel.html", kind="evidence", body=rows)


def _sum_text(x: float) -> str:
    """A long sum gets an exponent, since zeros in place of its last digits would be wrong."""
    if abs(x) < 10**SUM_DIGITS:
        return numbers.rounded(x, SUM_DIGITS)
    return f"{x:.{SUM_DIGITS - 1}e}".replace("-", "−")


def counts_panel(names: Names, scores: ScoreFormatter, candidate: Candidate | None) -> str:
    """Each branch's class counts or, for regression, its n, Σy and Σy²."""
    node, tr, classes = scores.board.node, names.tr, names.data.classes
    weight = scores.criterion.impurity.weight
    present = np.flatnonzero(node.tally).tolist() if classes else []
    shown = present[:MAX_CLASSES]

    def cells(tally: Floats) -> list[str]:
        if classes:
            return [numbers.count(max(x, 0.0)) for x in [*tally[shown], tally.sum()]]
        (n, first, second), centre = tally.tolist(), node.mean  # a tally is measured from the mean
        sums = first + n * centre, second + 2 * centre * first + n * centre**2
        noise = 1e-12 * (n * (centre**2 + node.tally[2] / node.weight) ** 0.5)
        texts = [_sum_text(x) if abs(x) > noise**k else "0" for k, x in enumerate(sums, 1)]
        return [*texts, numbers.count(n)]

    lines, branches = [], []
    if candidate:
        branches = np.flatnonzero(weight(candidate.tally)).tolist()
        lines = [
            (names.branch(candidate.split, branch), cells(candidate.tally[:, branch]))
            for branch in branches[:MAX_BRANCHES]
        ]
        if scores.missing_weight(candidate):
            lines.append((tr("rows.missing"), cells(node.tally - candidate.tally.sum(1))))
    body = render(
        "counts.html",
        tr=tr,
        column=names.column(candidate.split) if candidate else "",
        all_classes=classes,
        classes=[(label, classes[label]) for label in shown],
        weighted=names.data.weights is not None or bool((scores.board.rows.shares != 1).any()),
        lines=lines,
        total=cells(node.tally),
        cut_short=len(branches) > MAX_BRANCHES or len(present) > MAX_CLASSES,
    )
    return render("panel.html", kind="counts", body=body)
