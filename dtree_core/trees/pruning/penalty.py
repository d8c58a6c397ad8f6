"""Pruning by a penalty for each leaf: the loss is C(T) + α·|T|.

With training errors as C(T) and α = 0.5, that is the pessimistic estimate of Tan, Steinbach and
Kumar. With Σ Nₜ·Hₜ, it is Li Hang's algorithm 5.4.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from dtree_core.data.dataset import Dataset
from dtree_core.trees.conventions import TIE
from dtree_core.trees.criteria import ENTROPY
from dtree_core.trees.nodes import Node
from dtree_core.trees.pruning.pruned_tree import PrunedTree
from dtree_core.trees.pruning.pruner import Pruner, Verdict
from dtree_core.trees.steps import StepKind
from dtree_core.trees.tree import Tree


@dataclass(slots=True)
class PenaltyVerdict(Verdict):
    """The costs are the whole tree's loss. The rest is its part outside this subtree."""

    rest_cost: float
    rest_leaves: int


@dataclass(frozen=True)
class Penalty(Pruner):
    """From the leaves up, cut each subtree unless that raises the loss. No pruning has less."""

    name = "penalty"
    leaf_cost: float = 0.5
    cost: str = "errors"

    def node_cost(self, tree: Tree, node: Node) -> float:
        """What a node adds to C(T) as a leaf."""
        if self.cost == "errors":
            return tree.risk(node)
        impurity = ENTROPY if self.cost == "entropy" else tree.algorithm.criterion.impurity
        return max(float(impurity.total(node.tally)), 0.0)

    def verdicts(self, pruned: PrunedTree, validation: Dataset | None) -> Iterator[Verdict]:
        tree, alpha = pruned.unpruned, self.leaf_cost
        # Of the leaves under each node, as the tree now stands:
        costs = {leaf: self.node_cost(tree, leaf) for leaf in pruned.leaves()}
        n_leaves = {leaf: leaf.counts_as for leaf in costs}
        total_cost, total_leaves = sum(costs.values()), sum(n_leaves.values())
        for node in pruned.bottom_up():
            children, own = pruned.children(node), self.node_cost(tree, node)
            cost = sum(costs[child] for child in children)
            leaves = sum(n_leaves[child] for child in children)
            rest_cost, rest_leaves = max(total_cost - cost, 0.0), total_leaves - leaves
            as_subtree = rest_cost + cost + alpha * (rest_leaves + leaves)
            as_leaf = rest_cost + own + alpha * (rest_leaves + 1)
            if own + alpha <= (cost + alpha * leaves) * (1 + TIE):
                kind, costs[node], n_leaves[node] = StepKind.CUT, own, 1
                total_cost, total_leaves = rest_cost + own, rest_leaves + 1
            else:
                kind, costs[node], n_leaves[node] = StepKind.KEEP, cost, leaves
            yield PenaltyVerdict(kind, node, as_leaf, as_subtree, leaves, rest_cost, rest_leaves)
