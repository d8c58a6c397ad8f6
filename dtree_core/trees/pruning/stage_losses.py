"""The mean loss of a tree that is cut back in stages. Each row goes down the tree only once."""

import heapq

import numpy as np

from dtree_core.data.dataset import Dataset, Floats, Ints
from dtree_core.trees.arrays import NONE, Records, TreeArrays
from dtree_core.trees.compilation.compilable import allocating, entry_point
from dtree_core.trees.compilation.compiler import fastest
from dtree_core.trees.losses import row_loss
from dtree_core.trees.pruning.pruned_tree import PrunedTree
from dtree_core.trees.pruning.weakest_links import WeakestLinks
from dtree_core.trees.routing import WalkBuffers, descend, walk
from dtree_core.trees.rows import Rows

NOT_CUT = 2**62  # in place of a stage


@entry_point
def find_successors(nodes: Records, cut_at: Ints, gone_at: Ints, successors: Ints) -> None:
    """For each node: the stage at which a cut above removes it, and the node that is cut then."""
    gone_at[0], successors[0] = NOT_CUT, NONE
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
    removals: tuple[Ints, Ints],
    rows: tuple[Floats, Floats, Floats],
    tie_rule: tuple[Ints, float],
    buffers: WalkBuffers,
    changes: Floats,
) -> None:
    """Add to `changes` how much each stage changes the rows' loss."""
    gone_at, successors = removals
    values, targets, weights = rows
    reached, shares = buffers.reached, buffers.shares
    descend(tree, values, buffers)
    predicted = np.empty(by_node.shape[1])
    for row in range(len(targets)):
        n_ends = walk(tree, values, row, buffers)
        predicted[:] = 0.0
        for i in range(n_ends):
            for k in range(len(predicted)):
                predicted[k] += shares[i] * by_node[reached[i], k]
        heap = [(gone_at[reached[i]], i) for i in range(n_ends)]
        heapq.heapify(heap)
        stage, loss = 0, 0.0
        while stage != NOT_CUT:
            while heap[0][0] == stage:  # move this part of the row up to the new leaf
                i = heap[0][1]
                old, new = reached[i], successors[reached[i]]
                for k in range(len(predicted)):
                    predicted[k] -= shares[i] * by_node[old, k]
                    predicted[k] += shares[i] * by_node[new, k]
                reached[i] = new
                heapq.heapreplace(heap, (gone_at[new], i))
            now = weights[row] * row_loss(predicted, targets[row], tie_rule[0], tie_rule[1])
            changes[stage] += now - loss
            stage, loss = heap[0][0], now


def stage_losses(pruned: PrunedTree, cut_at: Ints, n_stages: int, data: Dataset) -> Floats:
    """`cut_at` has, for each node of the arrays, the stage that cuts it, or NOT_CUT."""
    tree, arrays = pruned.unpruned, pruned.unpruned.nodes.arrays
    removals = np.empty(len(cut_at), np.intp), np.empty(len(cut_at), np.intp)
    add = fastest(add_stage_losses, tree.work(len(data)))
    fastest(find_successors)(arrays.nodes, np.where(pruned.cut_mask(), 0, cut_at), *removals)
    targets, weights = np.array(data.target.values), Rows.whole(len(data)).weights(data.weights)
    tie_rule = tree.class_order, tree.algorithm.convention.tolerance
    by_node, buffers, changes = tree.values(), tree.walk_buffers(), np.zeros(n_stages)
    for block, values in tree.blocks(data.features):
        rows = values, targets[block], weights[block]
        add(arrays, by_node, removals, rows, tie_rule, buffers, changes)
    return np.asarray(np.maximum(changes.cumsum(), 0.0) / data.weight)


def not_cut(pruned: PrunedTree) -> Ints:
    """A `cut_at` that cuts no node."""
    return np.full(len(pruned.unpruned.nodes.arrays.nodes), NOT_CUT)


def pruned_loss(pruned: PrunedTree, data: Dataset) -> float:
    """The mean loss of the tree as it stands, without making a `Tree` of it."""
    return float(stage_losses(pruned, not_cut(pruned), 1, data)[0])


def path_losses(pruned: PrunedTree, path: WeakestLinks, data: Dataset) -> Floats:
    """The mean loss at each stage of cost-complexity pruning."""
    cut_at, cuts = not_cut(pruned), path.links[1:]
    cut_at[cuts["node"]] = cuts["stage"]
    return stage_losses(pruned, cut_at, len(path.alphas), data)
