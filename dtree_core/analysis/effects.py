"""What pruning does: to the scores along the way, to importance, and beside other methods."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from dtree_core.analysis.cross_validation import Curve
from dtree_core.analysis.holdout import TEST, assign
from dtree_core.analysis.learning import Learning, Study
from dtree_core.analysis.scores import mean_loss, path_losses
from dtree_core.analysis.sweeps import sweep
from dtree_core.analysis.timeline import Timeline
from dtree_core.data.dataset import Dataset, Floats, Ints
from dtree_core.data.notes import Refusal
from dtree_core.trees.nodes import count
from dtree_core.trees.options import Options
from dtree_core.trees.pacing import Progress
from dtree_core.trees.pruning.cost_complexity import Cuts
from dtree_core.trees.pruning.draft import Draft
from dtree_core.trees.steps import Kind
from dtree_core.trees.tree import Tree

TRAIL_BUDGET = 3_000_000  # rows and nodes visited for a chart; a longer run is scored at intervals
TEST_SHARE = 0.3  # held out to compare methods, if the user has set no test rows
_SHRINKING = [Kind.CUT, Kind.RAISE]


def importance(tree: Tree) -> Floats:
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
class Trail:
    """The trees that a pruning passes through. Losses are a row, for each role that has rows."""

    leaves: Ints
    depth: Ints
    losses: dict[str, Floats]
    alphas: Floats | None = None
    curve: Curve | None = None


def shape(draft: Draft) -> tuple[int, int]:
    """Its leaves, and its depth."""
    leaves = draft.leaves()
    return count(leaves), max(leaf.depth for leaf in leaves)


def trail(timeline: Timeline) -> Trail:
    learning, judges = timeline.learning, timeline.learning.study.roles
    if learning.algorithm.pruning.method == "cost-complexity":
        return _alpha_trail(learning, judges)
    pre = learning.algorithm.pruning.method == "pre"
    start, changes = (learning.begun - 1, [Kind.KEEP]) if pre else (timeline.grown, _SHRINKING)
    numbers = [start, *(s.number for s in timeline.pruning if s.kind in changes)]
    most = max(5, TRAIL_BUDGET // (len(judges["training"]) * 10 + len(timeline.nodes) * 100))
    picked = np.unique(np.linspace(0, len(numbers) - 1, most).round().astype(int))
    drafts = [timeline.after_step(numbers[i]) for i in picked]
    trees = [draft.tree() for draft in drafts]
    losses = {
        role: np.array([mean_loss(tree, rows) for tree in trees]) for role, rows in judges.items()
    }
    leaves, depth = np.array([shape(draft) for draft in drafts]).T
    return Trail(leaves, depth, losses)


def _alpha_trail(learning: Learning, judges: dict[str, Dataset]) -> Trail:
    (path, curve), start = learning.path, learning.draft.before(learning.begun)
    cuts = Cuts.of(start, learning.algorithm.pruning.cost)
    # A node is there until the stage that cuts one above it.
    cut_at = {node: i for i, stage in enumerate(path) for node in stage.cuts}
    until, depth = {start.root: len(path)}, np.zeros(len(path) + 1, np.intp)
    for node in start.walk():
        depth[until[node]] = max(depth[until[node]], node.depth)
        until |= dict.fromkeys(node.children, min(until[node], cut_at.get(node, len(path))))
    return Trail(
        np.array([stage.leaves for stage in path]),
        np.maximum.accumulate(depth[::-1])[::-1][1:],
        {role: path_losses(start, cuts, rows) for role, rows in judges.items()},
        np.array([stage.alpha for stage in path]),
        curve,
    )


class Result(NamedTuple):
    method: str
    leaves: int
    depth: int
    n_training: int
    training: float  # the loss a row
    test: float
    n_test: int


def compare(data: Dataset, options: Options, progress: Progress | None = None) -> list[Result]:
    """Every method, judged on the same test rows, which none of them sees."""
    if not (options.test or options.test_rows):
        options = replace(options, test=TEST_SHARE)
    results = []
    if progress:
        progress(0.0)
    for name, tree, test in _pruned_every_way(data, options):
        leaves, depth = shape(Draft(tree))
        losses = mean_loss(tree, tree.data), mean_loss(tree, test)
        results.append(Result(name, leaves, depth, len(tree.data), *losses, len(test)))
        if progress:
            progress(len(results) / 7)
    return results


def _pruned_every_way(data: Dataset, options: Options) -> Iterator[tuple[str, Tree, Dataset]]:
    studies: dict[object, Study] = {}
    chosen = replace(options, ccp_alpha=None)
    ways = {method: chosen.pruned_by(method) for method in options.offered("prune", data)}
    ways["one_se"] = replace(ways["cost-complexity"], rule="1se")
    ways["cost-complexity"] = replace(ways["cost-complexity"], rule="min")
    # Validation rows picked by hand would otherwise move the draw, for two methods only.
    test = np.flatnonzero(assign(data, ways["pre"].resolve(data).holdout) == TEST)
    for name, way in ways.items():
        algorithm = way.resolve(data)
        holdout = replace(algorithm.holdout, test=tuple(test.tolist()))
        algorithm = replace(algorithm, holdout=holdout)
        if algorithm.holdout not in studies:
            studies[algorithm.holdout] = Study(data, algorithm)
        study = studies[algorithm.holdout]
        assert study.test
        yield name, Timeline(study, algorithm).learning.draft.tree(), study.test
        if name == "none":
            swept = sweep(study.training, way.all_rows(), "max_depth")
            yield "depth", swept.drafts[swept.curve.choose()].tree(), study.test
