"""Which part of a large tree is drawn as boxes. The rest is folded away before layout."""

from collections import deque
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from dtree_core.draw.tree.boxes import Part
from dtree_core.trees.nodes import Node

WHOLE = 130  # a tree of up to this many nodes is one view
VIEW = 63  # a larger one is shown about this many nodes at a time
TWIG = 5  # a subtree this small is not worth a view of its own
BRANCHES = 16  # a node with more children shows them in runs of this many
ANCESTORS = 6  # levels drawn above a view


class View(NamedTuple):
    """A part of a tree that is drawn at once."""

    top: Node
    run: int = 0  # which of the top's children


class Folding:
    """Decides which nodes each view draws."""

    def __init__(self, root: Node) -> None:
        self.root = root
        self.sizes: dict[Node, int] = {}
        for node in reversed(list(root.walk())):
            self.sizes[node] = 1 + sum(self.sizes[child] for child in node.children)
        self.opened = lru_cache(maxsize=256)(self._opened)

    def _opened(self, view: View) -> dict[Node, Sequence[Node]]:
        """The children drawn under each node, level by level from the view's top."""
        whole = len(self.sizes) <= WHOLE
        opened, queue, drawn = {}, deque([view.top]), 1
        while queue:
            node = queue.popleft()
            if whole or drawn < VIEW or self.sizes[node] <= TWIG:
                run = view.run if node is view.top else 0
                children = opened[node] = node.children if whole else _run(node, run)
                queue.extend(children)
                drawn += len(children)
        return opened

    def view_of(self, node: Node) -> View:
        """The view in which a node's steps are played."""
        view = View(self.root)
        for below in node.path()[1:]:
            assert below.parent
            if below not in self.opened(view)[below.parent]:
                view = View(below.parent, below.branch // BRANCHES)
            if below.children and below not in self.opened(view):
                view = View(below)
        return view

    def drawn(self, view: View) -> Part:
        """The view, with its way in."""
        path = view.top.path()[-ANCESTORS - 1 :]
        way = {above: _run(above, below.branch // BRANCHES) for above, below in pairwise(path)}
        return Part(path[0], way | self.opened(view), self.sizes)

    def everything(self) -> Part:
        return Part(self.root, {node: node.children for node in self.sizes}, self.sizes)


def _run(node: Node, run: int) -> Sequence[Node]:
    return node.children[run * BRANCHES : (run + 1) * BRANCHES]
