"""Pre-pruning by limits: one limit swept over its values, or two searched together."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from dtree_core.data.dataset import Bools, Dataset, Floats, Ints
from dtree_core.data.digits import round_significant
from dtree_core.evaluation.cross_validation import (
    FoldLosses,
    alpha_losses,
    cross_validate,
    grow_unpruned,
)
from dtree_core.evaluation.stage_losses import pruned_loss, stage_losses
from dtree_core.trees.algorithm import Algorithm, Categories
from dtree_core.trees.arrays import NONE, Records
from dtree_core.trees.cancellation import Progress
from dtree_core.trees.losses import NEVER
from dtree_core.trees.options import Options
from dtree_core.trees.pruning.cost_complexity import stages
from dtree_core.trees.pruning.pruned_tree import PrunedTree
from dtree_core.trees.search.rules import ROW_SLACK

LIMITS = ("max_depth", "min_samples_leaf", "min_samples_split", "max_leaf_nodes", "min_gain")
SEARCHED = (*LIMITS, "ccp_alpha")
MOST_LEAVES = 128  # that a sweep of the number of leaves goes up to


def _with(options: Options, name: str, value: float | None) -> Options:
    change: dict[str, Any] = {name: value}
    return replace(options, **change)


def values_of(name: str, whole: PrunedTree, n: int) -> list[float]:
    """About n values that span what a limit can do to a tree, from loose to tight."""
    tree, rows = whole.tree(), max(whole.root.size, 4)
    if name == "max_depth":
        depth = max(tree.depth, 1)
        return list(range(depth, 0, -1)) if depth <= 2 * n else _spread(depth, 1, 2 * n)
    if name == "max_leaf_nodes":
        return _spread(min(max(tree.n_leaves, 2), MOST_LEAVES), 2, n)
    if name in ("min_samples_leaf", "min_samples_split"):
        return _spread(1, rows / 4, n) if name == "min_samples_leaf" else _spread(2, rows / 2, n)
    algorithm = whole.unpruned.algorithm
    top = float(algorithm.criterion.impurity(whole.root.tally)) / 2 or 1.0
    if name == "ccp_alpha":
        top = stages(whole, algorithm.pruning.cost)[-1].alpha or top
    return [0.0, *sorted({round_significant(x, 2) for x in np.geomspace(top / 300, top, n - 1)})]


def _spread(first: float, last: float, n: int) -> list[float]:
    return list(dict.fromkeys(round(x) for x in np.geomspace(first, last, n)))


def _cuts_back(name: str, algorithm: Algorithm) -> bool:
    """Whether a tighter limit only cuts the tree back."""
    limits = algorithm.limits
    if algorithm.convention.collapse or limits.cp is not None:  # those look at the tree as a whole
        return False
    if name == "max_leaf_nodes":
        return algorithm.categories is not Categories.VALUES and algorithm.splits != "fuzzy"
    if limits.max_leaf_nodes:  # what one branch loses, another may use
        return False
    return name in ("max_depth", "min_samples_split")


def _stopped(name: str, nodes: Records, value: float) -> Bools:
    """The nodes that such a limit does not let split."""
    if name == "max_depth":
        return np.asarray(nodes["depth"] >= value)
    if name == "min_samples_split":
        return np.asarray(nodes["size"] < value - ROW_SLACK)
    splits_before = np.sort(nodes["id"][nodes["split"] != NONE]).searchsorted(nodes["id"])
    return np.asarray(splits_before + 2 > value)


class Sweep:
    """One option at each of its values, from loose to tight, with all else the same."""

    def __init__(self, options: Options, name: str, values: Sequence[float], data: Dataset) -> None:
        self.name, self.values = name, values
        self._algorithms = [_with(options, name, value).resolve(data) for value in values]
        self._nested = _cuts_back(name, self._algorithms[0])

    def _cut_at(self, pruned: PrunedTree) -> Ints:
        """For each node, the place of the first value that cuts it."""
        nodes = pruned.unpruned.nodes.arrays.nodes
        cut_at = np.full(len(nodes), NEVER)
        for place, value in reversed(list(enumerate(self.values))):
            cut_at[_stopped(self.name, nodes, value) & (nodes["split"] != NONE)] = place
        return cut_at

    def pruned_trees(self, train: Dataset) -> list[PrunedTree]:
        """The tree at each value."""
        if not self._nested:
            return [grow_unpruned(train, algorithm) for algorithm in self._algorithms]
        pruned = grow_unpruned(train, self._algorithms[0])
        places = zip(pruned.unpruned.nodes.objects, self._cut_at(pruned).tolist(), strict=True)
        pruned.cut_at = {node: place for node, place in places if place != NEVER}
        return [pruned.before(place + 1) for place in range(len(self.values))]

    def losses(self, train: Dataset, held: Dataset) -> Floats:
        """Where the trees are nested, only the largest is grown."""
        first = self._algorithms[0]
        if self.name == "ccp_alpha":
            alphas = [value or -np.inf for value in self.values]
            return alpha_losses(grow_unpruned(train, first), first.pruning.cost, alphas, held)
        if not self._nested:
            pruned_trees = (grow_unpruned(train, algorithm) for algorithm in self._algorithms)
            return np.concatenate([pruned_loss(pruned, held) for pruned in pruned_trees])
        pruned = grow_unpruned(train, first)
        return stage_losses(pruned, self._cut_at(pruned), len(self.values), held)

    def cross_validate(self, data: Dataset, progress: Progress | None = None) -> FoldLosses:
        n_trees = 1 if self._nested or self.name == "ccp_alpha" else len(self.values)
        return cross_validate(data, self._algorithms[0], self.losses, progress, n_trees)


@dataclass(frozen=True, eq=False)
class SweepResult:
    values: Sequence[float]
    pruned_trees: list[PrunedTree]
    training: Floats  # the loss a row
    curve: FoldLosses


def sweep(
    data: Dataset, options: Options, name: str, progress: Progress | None = None
) -> SweepResult:
    if progress:
        progress(0.0)
    options = _with(options, name, None)
    plan = Sweep(
        options, name, values_of(name, grow_unpruned(data, options.resolve(data)), 12), data
    )
    pruned_trees = plan.pruned_trees(data)
    train = np.concatenate([pruned_loss(pruned, pruned.data) for pruned in pruned_trees])
    return SweepResult(plan.values, pruned_trees, train, plan.cross_validate(data, progress))


class GridSearch:
    """Two options together. `run` fills `losses` a line at a time, and can be left and resumed."""

    def __init__(
        self, data: Dataset, options: Options, names: tuple[str, str], random: bool
    ) -> None:
        self.data, self.names = data, names
        self.options = _with(_with(options, names[0], None), names[1], None)
        algorithm = self.options.resolve(data)
        whole = grow_unpruned(data, algorithm)
        # The option that is cheap to sweep goes along the lines.
        self.turned = names[1] == "ccp_alpha" or (
            names[0] != "ccp_alpha" and not _cuts_back(names[0], algorithm)
        )
        self.values = [values_of(name, whole, 14 if random else 7) for name in names]
        self.losses = np.full([len(values) for values in self.values], np.nan)
        self.wanted = np.ones(self.losses.shape, bool)
        if random:  # a fifth of a finer grid
            order = np.random.default_rng(algorithm.holdout.seed).permutation(self.losses.size)
            self.wanted = order.reshape(self.losses.shape) <= self.losses.size // 5

    @property
    def done(self) -> float:
        return float(np.mean(~np.isnan(self.losses[self.wanted])))

    def run(self, progress: Progress | None = None) -> Iterator[None]:
        along, across = (1, 0) if self.turned else (0, 1)
        losses, wanted = (np.moveaxis(array, along, 1) for array in (self.losses, self.wanted))
        for line, cells, value in zip(losses, wanted, self.values[across], strict=True):
            if np.isnan(line[cells]).any():
                options = _with(self.options, self.names[across], value)
                values = [self.values[along][i] for i in np.flatnonzero(cells)]
                plan = Sweep(options, self.names[along], values, self.data)
                line[cells] = plan.cross_validate(self.data, progress).mean
                yield

    def best(self) -> tuple[int, int]:
        """The cell with the least loss so far; of equals, the one with the tightest limits."""
        cells = np.argwhere(self.losses <= np.nanmin(self.losses) * (1 + 1e-12))
        x, y = cells[(cells / self.losses.shape).sum(1).argmax()].tolist()
        return x, y
