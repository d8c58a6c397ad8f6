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
from dtree_core.draw.style import DOWN, UP, render
from dtree_core.draw.tree import picture as pictures
from dtree_core.draw.tree.picture import Picture
from dtree_core.draw.tree.scene import NEVER, Highlight, NodeSteps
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


class FinishedTreeFrames(FrameSource):
    """Frames that each light up one node of a finished tree. `steps` has each node's own."""

    def __init__(self, names: Names, first: int, last: int, steps: Mapping[Node, int]) -> None:
        super().__init__(player_shell(names.tree, names.tr, first, last), first, last)
        self.tree, self.tr, self.names = names.tree, names.tr, names
        self._picture = Picture("whole", names, lambda x, _: NodeSteps(go=steps.get(x, NEVER)))

    def _frame(
        self,
        step: int,
        node: Node,
        explanation: Explanation,
        lit: Sequence[Node],
        badges: Mapping[int, str],
        **slots: str,
    ) -> Rendered:
        """The `lit` nodes are outlined, and the current node more heavily."""
        outlined = {each.id for each in lit}
        highlight = Highlight(node, None, outlined, True, {node.id: ""}, badges, outlined)
        story = explanation_slot(explanation, self.names, node.prediction_node.weight)
        return one_tree(drawing(self._picture, highlight, step), story=story, **slots)


class PathFrames(FinishedTreeFrames):
    """A step for each node that one row reaches, and then its prediction."""

    layout = "walking"

    def __init__(self, tree: Tree, features: Sequence[Column], tr: Translator) -> None:
        self._raw, self._row = features, tree.prepared(features)
        visits = list(tree.visit(features))
        self._shares = {node: float(rows.shares[0]) for node, rows, _ in visits}
        self._ends = [node for node, _, ends in visits if ends]
        self._order = sorted(self._shares, key=Node.address)
        steps = {node: step for step, node in enumerate(self._order)}
        super().__init__(Names(tree, tr).for_new_rows(features), 0, len(steps), steps)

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
        return self._frame(step, node, explanation, seen, badges, board=board)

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
        steps = {leaf: step for step, leaf in enumerate(self._leaves, 1)}
        super().__init__(Names(tree, tr).for_new_rows(), 1, len(steps), steps)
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
        return self._frame(step, leaf, explanation, leaf.path(), {}, board=board, rows=panel)


def tree_window(name: str, pruned: PrunedTree, number: int, tr: Translator) -> Window:
    """One of a series of finished trees, which share a name."""
    picture = pictures.finished(str(number), pruned, {}, tr)
    tree = drawing(picture, Highlight(), number)
    return still_window(name, player_shell(picture.tree, tr), one_tree(tree), str(number))


def drift_window(name: str, tree: Tree, shares: Mapping[Node, NodeShare], tr: Translator) -> Window:
    """The tree, with a ring around each node whose share of the rows has really changed."""
    picture = Picture("whole", Names(tree, tr))
    ringed = {
        x.id: UP if share.now > share.then else DOWN for x, share in shares.items() if share.real
    }
    badges = {
        node.id: f"{numbers.percent(share.then, 0)} → {numbers.percent(share.now, 0)}"
        for node, share in shares.items()
        if node.parent and (share.real or node in picture.boxes_around(tree.root).boxes)
    }
    frame = one_tree(drawing(picture, Highlight(ringed=ringed, badges=badges, strong=ringed)))
    return still_window(name, player_shell(tree, tr), frame, uuid4().hex)
