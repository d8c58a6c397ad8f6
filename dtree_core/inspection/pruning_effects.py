"""What pruning does to a tree's scores: cut by cut, and one method beside another."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from dtree_core.data.dataset import Dataset, Floats, Ints, evenly_spaced
from dtree_core.evaluation.cross_validation import FoldLosses
from dtree_core.evaluation.holdout import TEST, assign_roles, without_test_rows
from dtree_core.evaluation.tuning import sweep
from dtree_core.training.single_tree import GrownTree, Training
from dtree_core.training.timeline import Timeline
from dtree_core.trees.algorithm import Holdout
from dtree_core.trees.cancellation import Progress, no_progress
from dtree_core.trees.options import TEST_OPTIONS, Options
from dtree_core.trees.pruning.cost_complexity import CostComplexity
from dtree_core.trees.pruning.pruned_tree import PrunedTree
from dtree_core.trees.pruning.stage_losses import path_losses
from dtree_core.trees.pruning.weakest_links import AlphaStage, WeakestLinks
from dtree_core.trees.steps import StepKind
from dtree_core.trees.tree import Tree

HISTORY_BUDGET = 3_000_000  # rows and nodes visited; a longer run is scored at intervals
TEST_SHARE = 0.3  # held out to compare methods, if the user has set no test rows


@dataclass(frozen=True, eq=False)
class PruningHistory:
    """The trees that a pruning passes through, with their mean loss on the rows of each role."""

    leaves: Ints
    depth: Ints
    losses: dict[str, Floats]
    alphas: Floats | None = None  # these two only for cost-complexity pruning
    curve: FoldLosses | None = None


def pruning_history(timeline: Timeline) -> PruningHistory:
    training, roles = timeline.training, timeline.training.grown.roles
    pruner = training.algorithm.pruner
    if isinstance(pruner, CostComplexity):
        return _alpha_history(training, pruner.cost)
    if pruner.top_down:
        start, changes = training.last_pruner_from - 1, {StepKind.KEEP}
    else:
        start, changes = timeline.n_growth_steps, {StepKind.CUT, StepKind.RAISE}
    steps = [start, *(step.number for step in timeline.pruning_steps if step.kind in changes)]
    most = max(5, HISTORY_BUDGET // (len(roles["training"]) * 10 + len(timeline.nodes) * 100))
    picked = evenly_spaced(len(steps), most)
    trees = [timeline.after_step(steps[i]).tree() for i in picked]
    return PruningHistory(
        np.array([tree.n_leaves for tree in trees]),
        np.array([tree.depth for tree in trees]),
        {role: np.array([tree.mean_loss(rows) for tree in trees]) for role, rows in roles.items()},
    )


def _alpha_history(training: Training, cost: str) -> PruningHistory:
    path, curve = training.alpha_path
    start = training.pruned.before(training.last_pruner_from)
    links = WeakestLinks.of(start, cost)
    return PruningHistory(
        np.array([stage.leaves for stage in path]),
        _stage_depths(start, path),
        {role: path_losses(start, links, rows) for role, rows in training.grown.roles.items()},
        np.array([stage.alpha for stage in path]),
        curve,
    )


def _stage_depths(start: PrunedTree, path: Sequence[AlphaStage]) -> Ints:
    """The depth of each stage's tree, in one walk. A path can have thousands of stages."""
    cut_at = {node: i for i, stage in enumerate(path) for node in stage.cuts}
    gone_at = {start.root: len(path)}  # the stage that cuts a node above it
    deepest_gone = np.zeros(len(path) + 1, np.intp)
    for node in start.walk():
        stage = gone_at[node]
        deepest_gone[stage] = max(deepest_gone[stage], node.depth)
        gone_at |= dict.fromkeys(node.children, min(stage, cut_at.get(node, stage)))
    return np.maximum.accumulate(deepest_gone[::-1])[::-1][1:]


class MethodResult(NamedTuple):
    """One pruning method's tree, with its mean losses."""

    method: str
    leaves: int
    depth: int
    n_training: int
    training: float
    test: float
    n_test: int


def compare_methods(
    data: Dataset, options: Options, progress: Progress = no_progress
) -> list[MethodResult]:
    """Every method, and the best depth limit, scored on test rows that none of them sees."""
    if not (options.test or options.test_rows):
        options = replace(options, test=TEST_SHARE)
    options = options.without("ccp_alpha")
    methods = {name: options.pruned_by(name) for name in options.offered("prune", data)}
    methods["one_se"] = replace(methods["cost-complexity"], rule="1se")
    methods["cost-complexity"] = replace(methods["cost-complexity"], rule="min")
    results = []
    progress(0.0)
    for name, tree, test in _pruned_trees(data, methods):
        losses = tree.mean_loss(tree.data), tree.mean_loss(test)
        size = tree.n_leaves, tree.depth
        results.append(MethodResult(name, *size, len(tree.data), *losses, len(test)))
        progress(len(results) / (len(methods) + 1))
    return results


def _pruned_trees(
    data: Dataset, methods: Mapping[str, Options]
) -> Iterator[tuple[str, Tree, Dataset]]:
    """Each method's name, tree and test rows. Methods that train on the same rows share a tree."""
    # Named validation rows would move the test rows for some methods, unless those are fixed.
    roles = assign_roles(data, methods["pre"].resolve(data).holdout)
    test_rows = tuple(np.flatnonzero(roles == TEST).tolist())
    grown_trees: dict[Holdout, GrownTree] = {}
    for name, options in methods.items():
        algorithm = options.resolve(data)
        if methods["pre"].validation_rows:
            algorithm = replace(algorithm, holdout=replace(algorithm.holdout, test=test_rows))
        if algorithm.holdout not in grown_trees:
            grown_trees[algorithm.holdout] = GrownTree(data, algorithm)
        grown = grown_trees[algorithm.holdout]
        test = grown.rows.test
        assert test
        yield name, Training(grown, algorithm).finish(), test
        if name == "none":
            train = without_test_rows(data, algorithm.holdout)
            depths = sweep(train, options.without(*TEST_OPTIONS), "max_depth")
            yield "depth", depths.trees[depths.curve.choose()].tree(), test
