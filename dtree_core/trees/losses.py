"""How wrong a tree is on some rows, whole or cut back stage by stage."""

import heapq

import numpy as np

from dtree_core.data.dataset import Floats, Ints
from dtree_core.trees.arrays import NONE, Records, TreeArrays
from dtree_core.trees.compilation.compilable import allocating, entry_point, inlined
from dtree_core.trees.routing import WalkBuffers, descend, walk

NEVER = 2**62  # a stage


@inlined
def likeliest(shares: Floats, class_order: Ints, tolerance: float) -> int:
    """Of classes that tie, the first in that order."""
    highest = shares[0]
    for k in range(1, len(shares)):
        highest = max(highest, shares[k])
    place = 0
    while shares[class_order[place]] < highest - tolerance:
        place += 1
    return int(class_order[place])


@entry_point
def find_likeliest(shares: Floats, class_order: Ints, tolerance: float, out: Ints) -> None:
    for row in range(len(out)):
        out[row] = likeliest(shares[row], class_order, tolerance)


@inlined
def _loss(predicted: Floats, target: float, class_order: Ints, tolerance: float) -> float:
    """1 if the class is wrong; or, with no classes, the squared error."""
    if len(class_order):
        return 1.0 if likeliest(predicted, class_order, tolerance) != target else 0.0
    return float((predicted[0] - target) ** 2)


@entry_point
def find_losses(
    predicted: Floats, targets: Floats, class_order: Ints, tolerance: float, out: Floats
) -> None:
    for row in range(len(out)):
        out[row] = _loss(predicted[row], targets[row], class_order, tolerance)


@entry_point
def find_successors(nodes: Records, cut_at: Ints, gone_at: Ints, successors: Ints) -> None:
    """For each node: the stage at which a cut above takes it away, and the node that is cut."""
    gone_at[0], successors[0] = NEVER, NONE
    for index in range(1, len(nodes)):
        parent = nodes[index]["parent"]
        if cut_at[parent] < gone_at[parent]:
            gone_at[index], successors[index] = cut_at[parent], parent
        else:
            gone_at[index], successors[index] = gone_at[parent], successors[parent]


@entry_point
@allocating
def add_stage_losses(
    tree: TreeArrays,
    by_node: Floats,
    going: tuple[Ints, Ints],
    rows: tuple[Floats, Floats, Floats],
    judge: tuple[Ints, float],
    room: WalkBuffers,
    changes: Floats,
) -> None:
    """Add how much each stage changes the rows' loss. Each row goes down the tree only once."""
    (gone_at, successors), (values, targets, weights) = going, rows
    reached, shares = room.reached, room.shares
    descend(tree, values, room)
    predicted = np.empty(by_node.shape[1])
    for row in range(len(targets)):
        n_ends = walk(tree, values, row, room)
        predicted[:] = 0.0
        for i in range(n_ends):
            for k in range(len(predicted)):
                predicted[k] += shares[i] * by_node[reached[i], k]
        heap = [(gone_at[reached[i]], i) for i in range(n_ends)]
        heapq.heapify(heap)
        stage, loss = 0, 0.0
        while stage != NEVER:
            while heap[0][0] == stage:
                i = heap[0][1]
                old, new = reached[i], successors[reached[i]]
                for k in range(len(predicted)):
                    predicted[k] -= shares[i] * by_node[old, k]
                    predicted[k] += shares[i] * by_node[new, k]
                reached[i] = new
                heapq.heapreplace(heap, (gone_at[new], i))
            now = weights[row] * _loss(predicted, targets[row], judge[0], judge[1])
            changes[stage] += now - loss
            stage, loss = heap[0][0], now
