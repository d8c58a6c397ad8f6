"""A tree ready to draw at any step: folded into views, each laid out when it is first needed."""

from collections.abc import Callable
from functools import lru_cache, partial

from dtree_core.draw.tree.folding import WHOLE, Folding, View
from dtree_core.draw.tree.scene import NEVER, PANEL_WIDTH, NodeSteps, Scene, bounds_width
from dtree_core.explain.names import Names
from dtree_core.explain.translator import Translator
from dtree_core.trees.nodes import Node
from dtree_core.trees.pruning.pruned_tree import PrunedTree

SMALLEST = 0.6  # the scale at which a finished tree can still be read
TIPS = 5  # nodes across a panel
FEW_NODES = 40  # a larger tree ends with only the first level of what was cut from it


class Picture:
    """`steps` says when a node appears and changes, given its parent's. By default, all is there.

    With `provisional`, a node that is not yet decided is shown as a leaf.
    """

    def __init__(
        self,
        name: str,
        names: Names,
        steps: Callable[[Node, NodeSteps], NodeSteps] = lambda node, above: NodeSteps(),
        provisional: bool = False,
    ) -> None:
        self.name, self.tree = name, names.tree
        self._folding = Folding(self.tree.root)
        self.nodes = {node.id: node for node in self._folding.sizes}
        self._own_steps, self._known = steps, dict[Node, NodeSteps]()
        lay_out = partial(Scene, names, self._folding, steps=self._steps, provisional=provisional)
        self.scene: Callable[[View], Scene] = lru_cache(maxsize=16)(lay_out)

    def view_of(self, node: Node) -> View:
        return self._folding.view_of(self.nodes[node.id])

    def overview(self, panels: int = 1) -> View:
        """The whole tree if it is legible in so many panels, or else its heaviest branches."""
        whole = View(self.tree.root)
        width = bounds_width(self.scene(whole).bounds)
        fits = width * SMALLEST <= panels * PANEL_WIDTH and len(self.nodes) <= WHOLE
        return whole if fits else whole._replace(tips=panels * TIPS)

    def is_split(self, node: Node, step: int) -> bool:
        steps = self._steps(node)
        return steps.done <= step < steps.cut

    def scene_id(self, view: View) -> str:
        return f"{self.name}.{view.top.id}.{view.run}.{view.tips}"

    def _steps(self, node: Node) -> NodeSteps:
        if node not in self._known:
            above = NodeSteps()
            for below in node.path():
                if below not in self._known:
                    own = self._own_steps(below, above)
                    self._known[below] = own._replace(gone=min(above.cut, above.gone))
                above = self._known[below]
        return self._known[node]


def stepping(name: str, pruned: PrunedTree, tr: Translator, growing: bool) -> Picture:
    """The tree as it grows and is cut, until a subtree is raised. Cut branches stay, faded."""
    cut = {node.id: pruned.cut_at.get(node, NEVER) for node in pruned.walk(keep_cut=True)}

    def steps(node: Node, above: NodeSteps) -> NodeSteps:
        if not growing:
            return NodeSteps(cut=cut[node.id])
        return NodeSteps(above.done, node.last_step, cut[node.id], first=node.first_step)

    return Picture(name, Names(pruned.tree(keep_cut=True), tr), steps)


def top_down(pruned: PrunedTree, start: int, tr: Translator) -> Picture:
    """Pre-pruning: a node's children appear when its split is tried, and fade if it is refused."""
    cut = {node.id: step for node, step in pruned.cut_at.items() if step >= start}
    split = {node.id: step for node, step in pruned.split_at.items()}

    def steps(node: Node, above: NodeSteps) -> NodeSteps:
        born = min(above.done, above.cut)
        done = split.get(node.id, NEVER) if node.children else born
        return NodeSteps(born, done, cut.get(node.id, NEVER))

    return Picture("pre", Names(pruned.before(start - 1).tree(), tr), steps, provisional=True)


def finished(name: str, pruned: PrunedTree, tr: Translator) -> Picture:
    """A tree as it stands, with what was cut from it faded."""
    cut = {leaf.id for leaf in pruned.leaves() if leaf.children}
    whole = PrunedTree(pruned.tree(keep_cut=True))
    nodes = list(whole.walk())
    if len(nodes) > FEW_NODES:
        whole.cut_at = {child: 0 for node in nodes if node.id in cut for child in node.children}

    def steps(node: Node, above: NodeSteps) -> NodeSteps:
        return NodeSteps(cut=-1 if node.id in cut else NEVER)

    return Picture(name, Names(whole.tree(), tr), steps)
