"""What pruning does: to the scores along the way, to importance, and beside other methods."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from dtree_core.data.dataset import Dataset, Floats, Ints
from dtree_core.data.notes import Refusal
from dtree_core.evaluation.cross_validation import FoldLosses
from dtree_core.evaluation.holdout import TEST, assign_roles
from dtree_core.evaluation.stage_losses import mean_loss, path_losses
from dtree_core.evaluation.tuning import sweep
from dtree_core.training.single_tree import GrownTree, Training
from dtree_core.training.timeline import Timeline
from dtree_core.trees.cancellation import Progress
from dtree_core.trees.nodes import count_nodes
from dtree_core.trees.options import Options
from dtree_core.trees.pruning.cost_complexity import WeakestLinks
from dtree_core.trees.pruning.pruned_tree import PrunedTree
from dtree_core.trees.steps import StepKind
from dtree_core.trees.tree import Tree

TRAIL_BUDGET = 3_000_000  # rows and nodes visited for a chart; a longer run is scored at intervals
TEST_SHARE = 0.3  # held out to compare methods, if the user has set no test rows
_SHRINKING = [StepKind.CUT, StepKind.RAISE]


def impurity_importance(tree: Tree) -> Floats:
    """Each column's share of the impurity that the splits remove, weighted by their rows."""
    if tree.algorithm.splits == "oblique":
        raise Refusal("no_view.importance")
    total, falls = tree.algorithm.criterion.impurity.total, np.zeros(len(tree.data.features))
    inner = [node for node in tree.root.walk() if node.split]
    for signed, nodes in ((1, inner), (-1, [child for node in inner for child in node.children])):
        above = nodes if signed > 0 else [node.parent for node in nodes if node.parent]
        if columns := [node.split.column for node in above if node.split]:
            np.add.at(falls, columns, signed * total(np.array([node.tally for node in nodes]).T))
    falls = np.maximum(falls, 0)
    return np.asarray(falls / (falls.sum() or 1))


@dataclass(frozen=True, eq=False)
class PruningHistory:
    """The trees that a pruning passes through. Losses are a row, for each role that has rows."""

    leaves: Ints
    depth: Ints
    losses: dict[str, Floats]
    alphas: Floats | None = None
    curve: FoldLosses | None = None


def shape(pruned: PrunedTree) -> tuple[int, int]:
    """Its leaves, and its depth."""
    leaves = pruned.leaves()
    return count_nodes(leaves), max(leaf.depth for leaf in leaves)


def pruning_history(timeline: Timeline) -> PruningHistory:
    training, judges = timeline.training, timeline.training.grown.roles
    if training.algorithm.pruning.method == "cost-complexity":
        return _alpha_trail(training, judges)
    pre = training.algorithm.pruning.method == "pre"
    start, changes = (
        (training.begun - 1, [StepKind.KEEP]) if pre else (timeline.n_growth_steps, _SHRINKING)
    )
    numbers = [start, *(s.number for s in timeline.pruning if s.kind in changes)]
    most = max(5, TRAIL_BUDGET // (len(judges["training"]) * 10 + len(timeline.nodes) * 100))
    picked = np.unique(np.linspace(0, len(numbers) - 1, most).round().astype(int))
    pruned_trees = [timeline.after_step(numbers[i]) for i in picked]
    trees = [pruned.tree() for pruned in pruned_trees]
    losses = {
        role: np.array([mean_loss(tree, rows) for tree in trees]) for role, rows in judges.items()
    }
    leaves, depth = np.array([shape(pruned) for pruned in pruned_trees]).T
    return PruningHistory(leaves, depth, losses)


def _alpha_trail(training: Training, judges: dict[str, Dataset]) -> PruningHistory:
    (path, curve), start = training.path, training.pruned.before(training.begun)
    cuts = WeakestLinks.of(start, training.algorithm.pruning.cost)
    # A node is there until the stage that cuts one above it.
    cut_at = {node: i for i, stage in enumerate(path) for node in stage.cuts}
    until, depth = {start.root: len(path)}, np.zeros(len(path) + 1, np.intp)
    for node in start.walk():
        depth[until[node]] = max(depth[until[node]], node.depth)
        until |= dict.fromkeys(node.children, min(until[node], cut_at.get(node, len(path))))
    return PruningHistory(
        np.array([stage.leaves for stage in path]),
        np.maximum.accumulate(depth[::-1])[::-1][1:],
        {role: path_losses(start, cuts, rows) for role, rows in judges.items()},
        np.array([stage.alpha for stage in path]),
        curve,
    )


class MethodResult(NamedTuple):
    method: str
    leaves: int
    depth: int
    n_training: int
    training: float  # the loss a row
    test: float
    n_test: int


def compare_methods(
    data: Dataset, options: Options, progress: Progress | None = None
) -> list[MethodResult]:
    """Every method, judged on the same test rows, which none of them sees."""
    if not (options.test or options.test_rows):
        options = replace(options, test=TEST_SHARE)
    results = []
    if progress:
        progress(0.0)
    for name, tree, test in _pruned_every_way(data, options):
        leaves, depth = shape(PrunedTree(tree))
        losses = mean_loss(tree, tree.data), mean_loss(tree, test)
        results.append(MethodResult(name, leaves, depth, len(tree.data), *losses, len(test)))
        if progress:
            progress(len(results) / 7)
    return results


def _pruned_every_way(data: Dataset, options: Options) -> Iterator[tuple[str, Tree, Dataset]]:
    studies: dict[object, GrownTree] = {}
    chosen = replace(options, ccp_alpha=None)
    ways = {method: chosen.pruned_by(method) for method in options.offered("prune", data)}
    ways["one_se"] = replace(ways["cost-complexity"], rule="1se")
    ways["cost-complexity"] = replace(ways["cost-complexity"], rule="min")
    # Validation rows picked by hand would otherwise move the draw, for two methods only.
    test = np.flatnonzero(assign_roles(data, ways["pre"].resolve(data).holdout) == TEST)
    for name, way in ways.items():
        algorithm = way.resolve(data)
        holdout = replace(algorithm.holdout, test=tuple(test.tolist()))
        algorithm = replace(algorithm, holdout=holdout)
        if algorithm.holdout not in studies:
            studies[algorithm.holdout] = GrownTree(data, algorithm)
        grown = studies[algorithm.holdout]
        assert grown.test
        yield name, Timeline(grown, algorithm).training.pruned.tree(), grown.test
        if name == "none":
            swept = sweep(grown.train, way.all_rows(), "max_depth")
            yield "depth", swept.pruned_trees[swept.curve.choose()].tree(), grown.test
