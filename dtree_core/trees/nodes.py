"""A tree's nodes. Compiled code keeps them in arrays; they become objects when first used."""

import gc
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import Any

import numpy as np

from dtree_core.data.dataset import Dataset, Floats, Ints
from dtree_core.trees.algorithm import Algorithm, Categories
from dtree_core.trees.arrays import NODE, NONE, TreeArrays
from dtree_core.trees.cancellation import checkpoint, make_room
from dtree_core.trees.packing import Packer, unpack_splits
from dtree_core.trees.reasons import REASONS, LeafReason
from dtree_core.trees.splits import ByValue, Split, columns_of

NODE_BYTES = 900  # about, with its split and its steps
BATCH = 1000  # nodes that are worked on between two checkpoints


@dataclass(slots=True, eq=False)
class Node:
    """It keeps no rows. They are found again by routing, so that memory follows the tree's size."""

    parent: "Node | None" = field(repr=False)
    branch: int  # its place among its parent's children
    depth: int
    tally: Floats  # for regression, measured from `mean`
    weight: float
    size: float  # its number of rows, which is its weight unless rows or classes have weights
    mean: float
    reason: LeafReason | None = None
    split: Split | None = None
    children: Sequence["Node"] = field(default=(), repr=False)
    n_candidates: int = 0
    forced: bool = False  # the user chose its split
    had_missing: bool = False  # some training rows here had no value for its split, or a filled one
    id: int = -1  # nodes are numbered as they are opened
    first_step: int = -1
    last_step: int = -1  # the step that splits it, or makes it a leaf
    imported: bool = False  # its split follows a tree from scikit-learn

    @property
    def prediction_node(self) -> "Node":
        """The node whose rows decide this one's prediction: an empty branch asks its parent."""
        node = self
        while not node.weight and node.parent:
            node = node.parent
        return node

    @property
    def counts_as(self) -> int:
        """How many nodes it stands for: 1, or a leaf for each value under "any other value"."""
        split = self.parent.split if self.parent and not self.weight else None
        if isinstance(split, ByValue) and split.is_other(self.branch):
            return split.n_values - self.branch
        return 1

    @property
    def number(self) -> int:
        """Its branch's number in an address. Under a split by value, that is the value's code."""
        split = self.parent.split if self.parent else None
        return split.code(self.branch) if isinstance(split, ByValue) else self.branch

    def copy(self, parent: "Node | None") -> "Node":
        return Node(parent, *_all_but_parent(self))

    def child(self, number: int) -> "Node | None":
        return next((child for child in self.children if child.number == number), None)

    def path(self) -> list["Node"]:
        """From the root down to this node."""
        nodes = [self]
        while nodes[-1].parent:
            nodes.append(nodes[-1].parent)
        return nodes[::-1]

    def address(self) -> tuple[int, ...]:
        """The numbers of the branches that lead to it. They stay when other parts regrow."""
        return tuple(node.number for node in self.path()[1:])

    def walk(self) -> Iterator["Node"]:
        """This node and all under it, parents first."""
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            stack.extend(reversed(node.children))


_all_but_parent = attrgetter(*(each.name for each in fields(Node)[1:]))
_OWN_FIELDS = [each.name for each in fields(Node) if each.name not in ("parent", "children")]
_own_fields = attrgetter(*_OWN_FIELDS)


def count_nodes(nodes: Iterable[Node]) -> int:
    """With "any other value" counted once for each of its values."""
    return sum(node.counts_as for node in nodes)


class Nodes:
    """One tree as arrays and as objects. Each is made from the other when first asked for."""

    def __init__(self) -> None:
        self._arrays: TreeArrays | None = None
        self._objects: list[Node] = []
        self._indexes: dict[Node, int] = {}

    @property
    def root(self) -> Node:
        return self.objects[0]

    @property
    def objects(self) -> list[Node]:
        """In the order of the arrays."""
        return self._objects

    def indexes(self) -> dict[Node, int]:
        """Each node's place in the arrays."""
        if len(self._indexes) < len(objects := self.objects):
            self._indexes = {node: index for index, node in enumerate(objects)}
        return self._indexes

    @property
    def arrays(self) -> TreeArrays:
        if self._arrays is None:
            self._arrays = pack(self._objects)
        return self._arrays

    @property
    def nbytes(self) -> int:
        """About how much memory it takes."""
        arrays = sum(array.nbytes for array in self._arrays or ())
        return arrays + len(self._objects) * NODE_BYTES

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle lists the nodes, since following their links could overflow the stack."""
        indexes = self.indexes()
        parents = [indexes.get(node.parent, NONE) if node.parent else NONE for node in self.objects]
        return _linked, (parents, [_own_fields(node) for node in self.objects])


def _linked(parents: Sequence[int], values: Sequence[tuple[Any, ...]]) -> Nodes:
    objects: list[Node] = []
    for index, own in zip(parents, values, strict=True):
        parent = None if index == NONE else objects[index]
        objects.append(Node(parent, **dict(zip(_OWN_FIELDS, own, strict=True))))
        if parent and isinstance(parent.children, list):
            parent.children.append(objects[-1])
        elif parent:
            parent.children = [objects[-1]]
    return nodes_under(objects[0])


def nodes_under(root: Node) -> Nodes:
    """The nodes of a tree that was pruned, or read from a file."""
    nodes = Nodes()
    nodes.objects.append(root)
    for node in nodes.objects:
        nodes.objects.extend(node.children)
    return nodes


def pack(nodes: Sequence[Node]) -> TreeArrays:
    """Node objects as arrays. `nodes` must have parents first, and siblings together."""
    packer, index = Packer(), {node: i for i, node in enumerate(nodes)}
    records = np.zeros(len(nodes), NODE)
    for name in ("weight", "size", "mean", "depth", "id"):
        records[name] = [getattr(node, name) for node in nodes]
    records["parent"] = [index.get(node.parent, NONE) if node.parent else NONE for node in nodes]
    records["split"] = [packer.add(node.split) if node.split else NONE for node in nodes]
    records["first_child"] = [index[node.children[0]] if node.children else 0 for node in nodes]
    records["n_leaves"] = [node.counts_as for node in nodes]
    parents, weights = records["parent"][1:], records["weight"][1:]
    records["fraction"][1:] = weights / np.bincount(parents, weights)[parents]
    return packer.arrays()._replace(nodes=records, tallies=np.array([n.tally for n in nodes]))


class GrownNodes(Nodes):
    """The builder's nodes. While the tree grows, `update` replaces the arrays."""

    def __init__(self, data: Dataset, algorithm: Algorithm) -> None:
        super().__init__()
        self._data, self._algorithm = data, algorithm
        self._filled = set(data.filled)
        self._imported = {force.path for force in algorithm.forces if force.imported}
        self._lock = threading.Lock()  # visitors share a sample's trees
        self._ordinal = algorithm.categories is Categories.ORDINAL
        self._n_opened = self._n_described = self._n_steps = self._latest = 0

    @classmethod
    def finished(cls, data: Dataset, algorithm: Algorithm, arrays: TreeArrays) -> "GrownNodes":
        nodes = cls(data, algorithm)
        nodes.update(arrays, len(arrays.nodes))
        return nodes

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle of a finished tree holds only the arrays."""
        return GrownNodes.finished, (self._data, self._algorithm, self.arrays)

    def update(self, arrays: TreeArrays, n_opened: int, latest: int = 0) -> None:
        """`latest` is the node that was opened last."""
        self._arrays, self._n_opened, self._latest = arrays, n_opened, latest

    @property
    def objects(self) -> list[Node]:
        with self._lock:
            if not self._objects:
                self._objects = self._new_nodes([None], [0])
            if self._n_opened == self._n_described + 1:
                self._describe(np.array([self._latest]))
            elif self._n_opened > self._n_described:
                ids = self.arrays.nodes["id"]
                new = np.flatnonzero(ids >= self._n_described)
                new = new[ids[new].argsort()]
                make_room(len(new) * NODE_BYTES)
                with collector_paused():
                    for start in range(0, len(new), BATCH):
                        checkpoint()
                        self._describe(new[start : start + BATCH])
            return self._objects

    def _new_nodes(self, parents: Sequence[Node | None], branches: Sequence[int]) -> list[Node]:
        new = slice(len(self._objects), len(self._objects) + len(parents))
        records, tallies = self.arrays.nodes[new], self.arrays.tallies[new]
        depths, *sums = (records[name].tolist() for name in ("depth", "weight", "size", "mean"))
        reasons = [REASONS[number] for number in records["reason"].tolist()]
        return list(map(Node, parents, branches, depths, tallies, *sums, reasons))

    def _describe(self, opened: Ints) -> None:
        """Copy what became of newly opened nodes to their objects, and make their children."""
        arrays, objects = self.arrays, self._objects
        records = arrays.nodes[opened]
        indexes = records["split"][records["split"] != NONE]
        splits = unpack_splits(arrays, indexes.tolist(), self._data.features, self._ordinal)
        branches = [branch for split in splits for branch in range(split.n_branches)]
        objects += self._new_nodes([None] * len(branches), branches)

        names = ("split", "first_child", "n_candidates", "reason", "forced", "had_missing")
        facts = zip(opened.tolist(), *(records[name].tolist() for name in names), strict=True)
        unused = iter(splits)
        for index, split, first, n_candidates, reason, forced, had_missing in facts:
            node = objects[index]
            node.id = self._n_described
            node.reason, node.n_candidates = REASONS[reason], n_candidates
            node.first_step = self._n_steps
            node.last_step = self._n_steps + (n_candidates + 1 if n_candidates else 0)
            self._n_described, self._n_steps = node.id + 1, node.last_step + 1
            if split != NONE:
                node.split, node.forced, node.had_missing = next(unused), forced, had_missing
                if forced and self._imported and node.address() in self._imported:
                    node.forced, node.imported = False, True
                node.children = objects[first : first + node.split.n_branches]
                for child in node.children:
                    child.parent = node
                if self._filled:
                    node.had_missing = not self._filled.isdisjoint(columns_of(node.split))


@contextmanager
def collector_paused() -> Iterator[None]:
    """Pause the garbage collector, which would take a third of the time of making nodes."""
    if was_on := gc.isenabled():  # or else another thread may be about to turn it back on
        gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
