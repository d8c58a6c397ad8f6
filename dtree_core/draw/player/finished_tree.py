"""Frames about a finished tree: a row's path down it, its rules, and its drift."""

import math
from collections.abc import Mapping, Sequence
from functools import lru_cache, partial
from uuid import uuid4

from dtree_core.data.dataset import Column
from dtree_core.draw.panels.rows import rows_panel, split_cell
from dtree_core.draw.player.messages import Window
from dtree_core.draw.player.source import (
    FrameSource,
    Rendered,
    drawing,
    explanation_slot,
    one_tree,
    player_shell,
    still_window,
)
from dtree_core.draw.style import render
from dtree_core.draw.tree import picture as pictures
from dtree_core.draw.tree.folding import ANCESTORS, View
from dtree_core.draw.tree.layout import NODE_HEIGHT
from dtree_core.draw.tree.picture import Picture
from dtree_core.draw.tree.scene import PANEL_WIDTH, Bounds, Scene, bounds_width
from dtree_core.explain import numbers, rules
from dtree_core.explain.decision_path import explain_node, explain_prediction
from dtree_core.explain.missing_values import rule_notes
from dtree_core.explain.names import MAX_NAMED, Names
from dtree_core.explain.steps import Explanation
from dtree_core.explain.translator import Translator
from dtree_core.inspection.drift import NodeShare
from dtree_core.trees.nodes import Node
from dtree_core.trees.pruning.pruned_tree import PrunedTree
from dtree_core.trees.splits import columns_of
from dtree_core.trees.tree import Tree

MAX_LISTED = 40
LEVELS = 3  # of a tree, that fit above a rule's rows


class FinishedTreeFrames(FrameSource):
    """Frames that each light up one node of a finished tree."""

    def __init__(
        self, tree: Tree, tr: Translator, first: int, last: int, row: Sequence[Column] = ()
    ) -> None:
        super().__init__(player_shell(tree, tr, first, last), first, last)
        self.tree, self.tr, self.names = tree, tr, Names(tree, tr).for_new_rows(row)
        self._picture = Picture("whole", self.names)

    def _frame(
        self,
        step: int,
        node: Node,
        view: View,
        explanation: Explanation,
        lit: Sequence[Node],
        badges: Mapping[int, str],
        **slots: str,
    ) -> Rendered:
        """The paths to the `lit` nodes are outlined, and the current node more heavily."""
        scene = self._picture.scene(view)
        on_path = {above.id for end in (*lit, node) for above in end.path()}
        boxes = [box for box in scene.boxes.values() if box.id in on_path]
        overlay = scene.outlines(boxes, [box for box in boxes if box.id == node.id], badges, boxes)
        tree = drawing(self._picture, view, node, self._focus(scene, node), overlay, step)
        story = explanation_slot(explanation, self.tr, node.prediction_node.weight)
        return one_tree(tree, story=story, **slots)

    def _focus(self, scene: Scene, node: Node) -> Bounds:
        return scene.near(node)


class PathFrames(FinishedTreeFrames):
    """A step for each node that one row reaches, and then its prediction."""

    layout = "walking"

    def __init__(self, tree: Tree, features: Sequence[Column], tr: Translator) -> None:
        self._raw, self._row = features, tree.prepared(features)
        visits = list(tree.visit(features))
        self._shares = {node: float(rows.shares[0]) for node, rows, _ in visits}
        self._ends = [node for node, _, ends in visits if ends]
        self._order = sorted(self._shares, key=Node.address)
        super().__init__(tree, tr, 0, len(self._order), features)

    def render(self, address: str) -> Rendered:
        step, shares = int(address), self._shares
        seen = self._order[: step + 1]
        ends = [(node, shares[node]) for node in seen if node in self._ends]
        if step == self.last:
            node = max(self._ends, key=lambda end: shares[end])
            explanation = explain_prediction(self.names, self._raw, ends)
        else:
            node = self._order[step]
            explanation = self._explain(node)
        badges = {each.id: numbers.percent(shares[each], 0) for each in seen if shares[each] < 1}
        listed = sorted(ends, key=lambda end: -end[1])[:MAX_LISTED]
        board = render("path_ends.html", names=self.names, ends=listed, percent=numbers.percent)
        view = self._view(node)
        drawn = [each for each in seen if each in self._picture.scene(view).boxes]
        return self._frame(step, node, view, explanation, drawn, badges, board=board)

    def _view(self, node: Node) -> View:
        """Of a large tree, just the path that an undivided row takes."""
        if len(self._ends) > 1 or not self._picture.overview().tips:
            return self._picture.view_of(node)
        path = self._ends[0].path()
        depth = (node.depth // ANCESTORS + 1) * ANCESTORS
        return View(path[min(depth, len(path) - 1)], tips=1)

    def _explain(self, node: Node) -> Explanation:
        value, filled = "", False
        if node.split:
            value = split_cell(node.split, self._row, 0)
            sources = [self.tree.data.sources[column][0] for column in columns_of(node.split)]
            filled = any(math.isnan(self._raw[source].values[0]) for source in sources)
        return explain_node(self.names, self._row, node, self._shares, value, filled)


class RuleFrames(FinishedTreeFrames):
    """A step for each leaf's rule, from 1."""

    layout = "listing"

    def __init__(self, tree: Tree, tr: Translator) -> None:
        self._leaves = tree.leaves()
        visits = tree.visit(tree.data.features) if len(tree.data) else ()
        self._rows = {node: ends for node, _, ends in visits}
        super().__init__(tree, tr, 1, len(self._leaves))
        self._listed = lru_cache(maxsize=256)(partial(rules.listed, self.names, most=MAX_NAMED))

    def render(self, address: str) -> Rendered:
        step, names = int(address), self.names
        leaf = self._leaves[step - 1]
        remarks = [
            rules.support_text(names, leaf),
            *rule_notes(names, leaf, MAX_NAMED),
            *rules.same_prediction_note(names, leaf),
            *rules.rule_footnotes(names, leaf),
        ]
        where = self.tr("rule.where", i=step, n=len(self._leaves))
        explanation = Explanation(where, rules.sentence(names, leaf, MAX_NAMED), remarks)
        first = (step - 1) // MAX_LISTED * MAX_LISTED
        page = enumerate(self._leaves[first : first + MAX_LISTED], first + 1)
        listed = [(i, each, self._listed(each)) for i, each in page]
        board = render(
            "rules.html", names=names, rules=listed, current=step, percent=numbers.percent
        )
        if rows := self._rows.get(leaf):
            panel = rows_panel(names, leaf, rows, None)
        else:
            panel = render("no_rows.html", text=self.tr("rule.no_rows"))
        view = self._picture.view_of(leaf)
        return self._frame(step, leaf, view, explanation, [], {}, board=board, rows=panel)

    def _focus(self, scene: Scene, node: Node) -> Bounds:
        """A tree that fits the panel stays whole, whichever rule is shown."""
        shallow = all(drawn.depth < LEVELS for drawn in scene.boxes)
        fits = shallow and bounds_width(scene.bounds) <= PANEL_WIDTH
        return scene.bounds if fits else scene.near(node)


def tree_window(name: str, pruned: PrunedTree, number: int, tr: Translator) -> Window:
    """One of a series of finished trees, which share a name."""
    picture = pictures.finished(str(number), pruned, tr)
    tree = drawing(picture, picture.overview(), picture.tree.root, step=number, with_whole=True)
    return still_window(name, player_shell(picture.tree, tr), one_tree(tree), str(number))


def drift_window(name: str, tree: Tree, shares: Mapping[Node, NodeShare], tr: Translator) -> Window:
    """The tree, with each node coloured by the change in its share of the rows."""
    picture = Picture("whole", Names(tree, tr))
    view, marks = picture.overview(), []
    for node, box in picture.scene(view).boxes.items():
        if node.parent:
            then, now, _ = share = shares[node]
            marks.append((box, share, f"{numbers.percent(then, 0)} → {numbers.percent(now, 0)}"))
    overlay = render("drift.svg", marks=marks, height=NODE_HEIGHT)
    frame = one_tree(drawing(picture, view, tree.root, overlay=overlay))
    return still_window(name, player_shell(tree, tr), frame, uuid4().hex)
