"""J48's collapse: from the root down, cut each subtree that makes no fewer errors than a leaf."""

from collections.abc import Iterator
from dataclasses import dataclass

from dtree_core.data.dataset import Dataset
from dtree_core.trees.pruning.pruned_tree import PrunedTree
from dtree_core.trees.pruning.pruner import Pruner, Verdict
from dtree_core.trees.pruning.weakest_links import subtree_links
from dtree_core.trees.steps import StepKind

SLACK = 1e-3  # errors, as in J48


@dataclass(slots=True)
class CollapseVerdict(Verdict):
    """The costs are training errors."""


@dataclass(frozen=True)
class Collapse(Pruner):
    name = "collapse"

    def verdicts(self, pruned: PrunedTree, validation: Dataset | None) -> Iterator[CollapseVerdict]:
        tree = pruned.unpruned
        links = subtree_links(pruned, tree.risks())
        useless = links["in_tree"] & (links["as_subtree"] >= links["as_leaf"] - SLACK)
        costs = {tree.nodes.objects[link["node"]]: link for link in links[useless]}
        for node in pruned.walk():  # the walk does not go under a node that has just been cut
            if node in costs:
                as_leaf, as_subtree, leaves, *_ = costs[node].tolist()
                yield CollapseVerdict(StepKind.CUT, node, as_leaf, as_subtree, leaves)
