"""A tree ready to draw at any step: folded into views, each laid out when it is first needed."""

import math
from functools import lru_cache

from dtree_core.draw.folding import Folding, View
from dtree_core.draw.scene import Scene, Times
from dtree_core.explain.names import Names
from dtree_core.explain.words import Words
from dtree_core.trees.pruning.draft import Draft
from dtree_core.trees.tree import Node


class Picture:
    """A draft's tree, with cut branches as ghosts or gone. It lasts until a subtree is raised."""

    def __init__(self, name: str, draft: Draft, words: Words, ghosts: bool, growing: bool) -> None:
        self.name, self.tree = name, draft.tree(ghosts)
        self._names, self._folding = Names(self.tree, words), Folding(self.tree.root)
        self._growing = growing
        self.nodes = {node.id: node for node in self._folding.sizes}
        cuts = draft.walk(ghosts=True) if ghosts else ()
        self._cut = {node.id: draft.cut_at[node] for node in cuts if node in draft.cut_at}
        self.scene = lru_cache(maxsize=16)(self._lay_out)

    def view_of(self, node: Node) -> View:
        return self._folding.view_of(self.nodes[node.id])

    def is_split(self, node: Node, step: int) -> bool:
        return node.last_step <= step < self._cut.get(node.id, math.inf)

    def scene_id(self, view: View) -> str:
        return f"{self.name}.{view.top.id}.{view.run}"

    def _lay_out(self, view: View) -> Scene:
        return Scene(self._names, self._folding, view, self._times)

    def _times(self, node: Node) -> Times:
        above = (
            [self._cut.get(ancestor.id, math.inf) for ancestor in node.path()[:-1]]
            if self._cut
            else []
        )
        gone = min(above, default=math.inf)
        times = Times(cut=self._cut.get(node.id), gone=None if gone == math.inf else int(gone))
        if not self._growing:
            return times
        born = node.parent.last_step if node.parent else -1
        return times._replace(born=born, done=node.last_step, first=node.first_step)
