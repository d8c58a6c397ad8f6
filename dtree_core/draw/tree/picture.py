"""A tree ready to draw at any step: folded into views, each laid out when it is first needed."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from dtree_core.draw.tree.folding import WHOLE, Folding, View
from dtree_core.draw.tree.scene import NEVER, PANEL_WIDTH, NodeSteps, Scene
from dtree_core.explain.names import Names
from dtree_core.explain.translator import Translator
from dtree_core.trees.nodes import Node
from dtree_core.trees.pruning.pruned_tree import PrunedTree
from dtree_core.trees.tree import Tree

SMALLEST = 0.6  # the scale at which a finished tree can still be read
TIPS = 5  # nodes across a panel
FEW_NODES = 40  # a larger tree ends with only the first level of its ghosts


class Picture:
    """`times` gives a node's steps from its parent's. Nodes are known by their ids."""

    def __init__(
        self,
        name: str,
        tree: Tree,
        tr: Translator,
        times: Callable[[Node, NodeSteps], NodeSteps],
        provisional: bool = False,
        names: Names | None = None,
    ) -> None:
        self.name, self.tree, self._provisional = name, tree, provisional
        self._names, self._folding = names or Names(tree, tr), Folding(tree.root)
        self.nodes = {node.id: node for node in self._folding.sizes}
        self._own_times, self._known = times, dict[Node, NodeSteps]()
        self.scene = lru_cache(maxsize=16)(self._lay_out)

    def view_of(self, node: Node) -> View:
        return self._folding.view_of(self.nodes[node.id])

    def overview(self, panels: int = 1) -> View:
        """The whole tree if it is legible in a panel, or in two; or else its heaviest branches."""
        whole = View(self.tree.root)
        left, _, right, _ = self.scene(whole).bounds
        fits = (right - left) * SMALLEST <= panels * PANEL_WIDTH and len(self.nodes) <= WHOLE
        return whole if fits else whole._replace(tips=panels * TIPS)

    def is_split(self, node: Node, step: int) -> bool:
        times = self._times(node)
        return times.done <= step < times.cut

    def scene_id(self, view: View) -> str:
        return f"{self.name}.{view.top.id}.{view.run}.{view.tips}"

    def scenes(self, view: View) -> tuple[dict[str, Any], dict[str, Any]]:
        """The names and content of a scene, and of the one behind it if it is an overview."""
        views = {"scene": view, "whole": view._replace(tips=0)}
        names = {role: self.scene_id(each) for role, each in views.items()}
        return names, {names[role]: self.scene(each).json for role, each in views.items()}

    def _lay_out(self, view: View) -> Scene:
        return Scene(self._names, self._folding, view, self._times, self._provisional)

    def _times(self, node: Node) -> NodeSteps:
        if node not in self._known:
            above = NodeSteps()
            for below in node.path():
                if below not in self._known:
                    own = self._own_times(below, above)
                    self._known[below] = own._replace(gone=min(above.cut, above.gone))
                above = self._known[below]
        return self._known[node]


def stepping(name: str, pruned: PrunedTree, tr: Translator, growing: bool) -> Picture:
    """The tree as it grows and is cut, until a subtree is raised. Cut branches stay as ghosts."""
    cut = {
        node.id: pruned.cut_at[node] for node in pruned.walk(ghosts=True) if node in pruned.cut_at
    }

    def times(node: Node, above: NodeSteps) -> NodeSteps:
        if not growing:
            return NodeSteps(cut=cut.get(node.id, NEVER))
        return NodeSteps(above.done, node.last_step, cut.get(node.id, NEVER), first=node.first_step)

    return Picture(name, pruned.tree(ghosts=True), tr, times)


def top_down(pruned: PrunedTree, begun: int, tr: Translator) -> Picture:
    """Pre-pruning: a node's children appear when its split is tried, as ghosts if it is refused."""
    cut, split = (
        {node.id: step for node, step in at.items() if step >= begun}
        for at in (pruned.cut_at, pruned.split_at)
    )

    def times(node: Node, above: NodeSteps) -> NodeSteps:
        born = min(above.done, above.cut)
        return NodeSteps(
            born, split.get(node.id, NEVER) if node.children else born, cut.get(node.id, NEVER)
        )

    return Picture("pre", pruned.before(begun - 1).tree(), tr, times, provisional=True)


def finished(name: str, pruned: PrunedTree, tr: Translator) -> Picture:
    """A tree as it stands, with ghosts of what was cut from it."""
    cut = [leaf for leaf in pruned.leaves() if leaf.children]
    ids, whole = {node.id for node in cut}, PrunedTree(pruned.tree(ghosts=True))
    if len(nodes := list(whole.walk())) > FEW_NODES:
        whole.cut_at = {child: 0 for node in nodes if node.id in ids for child in node.children}
    return Picture(
        name, whole.tree(), tr, lambda node, _: NodeSteps(cut=-1 if node.id in ids else NEVER)
    )
