"""A tree ready to draw at any step and at any level of detail. Each scene is made when needed."""

from collections.abc import Callable, Mapping
from functools import cached_property, lru_cache

from dtree_core.draw.tree.band_scene import BandScene
from dtree_core.draw.tree.bands import HEIGHT, WIDTH, Bands
from dtree_core.draw.tree.boxes import BoxScene
from dtree_core.draw.tree.colours import NodeColours
from dtree_core.draw.tree.faces import COMPACT, FULL, MEDIUM, Faces, Size
from dtree_core.draw.tree.folding import WHOLE, Folding, View
from dtree_core.draw.tree.scene import NEVER, NodeSteps
from dtree_core.explain.names import Names
from dtree_core.explain.translator import Translator
from dtree_core.trees.nodes import Node
from dtree_core.trees.pruning.pruned_tree import PrunedTree

Scene = BandScene | BoxScene
LEGIBLE = 13 / 14  # the scale at which the smallest text is 13 px
PRINTED_EMS = 30  # at which a name in a file is cut short
MAX_MEDIUM = 40  # nodes; more would fit no screen in that size
# The room for a finished tree on the smallest projector: beside its text, or under it.
TALL_PANEL, BROAD_PANEL = (590, 500), (1215, 370)
MANY_LEAVES = 70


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
        self.name, self.tree, self.colours = name, names.tree, NodeColours(names)
        self.names, self._provisional = names, provisional
        self._folding = Folding(self.tree.root)
        self.nodes = {node.id: node for node in self._folding.sizes}
        self._own_steps, self._known = steps, dict[Node, NodeSteps]()
        self._boxes = lru_cache(maxsize=16)(self._lay_out_boxes)

    def _faces(self, size: Size) -> Faces:
        return Faces(self.names, self.colours, size)

    def _lay_out_boxes(self, view: View, size: Size = FULL) -> BoxScene:
        return BoxScene(
            self._faces(size), self._folding.drawn(view), self._steps, self._provisional
        )

    @cached_property
    def _bands(self) -> BandScene:
        return self.bands_of_size((WIDTH, HEIGHT))

    def bands_of_size(self, size: tuple[int, int]) -> BandScene:
        bands = Bands(
            self.tree, self.colours, self._steps, size=size, provisional=self._provisional
        )
        return BandScene(bands, self._faces(FULL), self._faces(COMPACT))

    def all_boxes(self) -> BoxScene:
        """Every node, with long names, for a file in which one can zoom."""
        faces = self._faces(FULL._replace(ems=PRINTED_EMS))
        return BoxScene(faces, self._folding.everything(), self._steps, self._provisional)

    def boxes_around(self, node: Node) -> BoxScene:
        return self._boxes(self._folding.view_of(node))

    def scenes(self, node: Node | None = None) -> dict[str, tuple[str, Scene]]:
        """For each level, richest first, a scene that has the node, and that scene's name."""
        view = self._folding.view_of(node) if node else View(self.tree.root)
        scenes: dict[str, tuple[str, Scene]] = {}
        scenes["boxes"] = f"{self.name}.{view.top.id}.{view.run}", self._boxes(view)
        for size, most in ((MEDIUM, MAX_MEDIUM), (COMPACT, WHOLE)):
            if len(self.nodes) <= most:
                scenes[size.name] = f"{self.name}.{size.name}", self._boxes(view, size)
        scenes["bands"] = f"{self.name}.bands", self._bands
        return scenes

    def richest_level(self, room: tuple[int, int]) -> str:
        """The level at which the whole tree is legible. camera.js asks the same of its panel."""
        if len(self.nodes) > WHOLE:
            return "bands"
        for level, (_, scene) in self.scenes().items():
            left, top, right, bottom = scene.bounds
            if min(room[0] / (right - left), room[1] / (bottom - top)) >= LEGIBLE:
                return level
        return "bands"

    @cached_property
    def is_broad(self) -> bool:
        """Whether the finished tree looks better under its text than beside it."""
        levels = ["bands", "compact", "medium", "boxes"]
        tall, broad = (levels.index(self.richest_level(x)) for x in (TALL_PANEL, BROAD_PANEL))
        return broad > tall or (tall == 0 and self.tree.n_leaves > MANY_LEAVES)

    @cached_property
    def legend(self) -> str:
        return self.colours.legend()

    def is_split(self, node: Node, step: int) -> bool:
        steps = self._steps(node)
        return steps.done <= step < steps.cut

    def _steps(self, node: Node) -> NodeSteps:
        unknown, ancestor = [], node
        while ancestor not in self._known and ancestor.parent:
            unknown.append(ancestor)
            ancestor = ancestor.parent
        if ancestor not in self._known:
            self._known[ancestor] = self._own_steps(ancestor, NodeSteps())
        above = self._known[ancestor]
        for below in reversed(unknown):
            born, done, cut, _, go = self._own_steps(below, above)
            above = self._known[below] = NodeSteps(born, done, cut, min(above.cut, above.gone), go)
        return above


def growing(name: str, pruned: PrunedTree, tr: Translator) -> Picture:
    """The tree as it grows and is cut, until a subtree is raised. Cut branches stay, faded."""
    cut = _cut_steps(pruned)

    def steps(node: Node, above: NodeSteps) -> NodeSteps:
        return NodeSteps(above.done, node.last_step, cut.get(node.id, NEVER), go=node.first_step)

    return Picture(name, Names(pruned.tree(keep_cut=True), tr), steps)


def pruning(name: str, pruned: PrunedTree, judged: Mapping[int, int], tr: Translator) -> Picture:
    """The same for a grown tree. `judged` has the step that decides on each node, by its id."""
    cut = _cut_steps(pruned)

    def steps(node: Node, above: NodeSteps) -> NodeSteps:
        return NodeSteps(cut=cut.get(node.id, NEVER), go=judged.get(node.id, above.go))

    return Picture(name, Names(pruned.tree(keep_cut=True), tr), steps)


def _cut_steps(pruned: PrunedTree) -> dict[int, int]:
    if not pruned.cut_at:
        return {}
    return {x.id: pruned.cut_at[x] for x in pruned.walk(keep_cut=True) if x in pruned.cut_at}


def top_down(pruned: PrunedTree, start: int, tr: Translator) -> Picture:
    """Pre-pruning: a node's children appear when its split is tried, and fade if it is refused."""
    cut = {node.id: step for node, step in pruned.cut_at.items() if step >= start}
    split = {node.id: step for node, step in pruned.split_at.items()}

    def steps(node: Node, above: NodeSteps) -> NodeSteps:
        born = min(above.done, above.cut)
        done = split.get(node.id, NEVER) if node.children else born
        go = split.get(node.id, cut.get(node.id, above.go))
        return NodeSteps(born, done, cut.get(node.id, NEVER), go=go)

    return Picture("pre", Names(pruned.before(start - 1).tree(), tr), steps, provisional=True)


def finished(name: str, pruned: PrunedTree, judged: Mapping[int, int], tr: Translator) -> Picture:
    """A tree as it stands, with what was cut from it faded."""
    cut = {leaf.id for leaf in pruned.leaves() if leaf.children}

    def steps(node: Node, above: NodeSteps) -> NodeSteps:
        return NodeSteps(cut=-1 if node.id in cut else NEVER, go=judged.get(node.id, above.go))

    return Picture(name, Names(pruned.tree(keep_cut=True), tr), steps)
