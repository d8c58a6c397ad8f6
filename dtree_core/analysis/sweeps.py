"""Pre-pruning by limits: one limit swept over its values, or two searched together."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from dtree_core.analysis.cross_validation import (
    Curve,
    Progress,
    alpha_losses,
    cross_validate,
    unpruned,
)
from dtree_core.analysis.learning import collector_paused
from dtree_core.analysis.scores import path_losses
from dtree_core.data.dataset import Dataset, Floats
from dtree_core.trees.algorithm import Algorithm, Categories
from dtree_core.trees.options import Options
from dtree_core.trees.pruning.cost_complexity import stages
from dtree_core.trees.pruning.draft import Draft
from dtree_core.trees.scan import ROW_SLACK
from dtree_core.trees.tree import Node

LIMITS = ("max_depth", "min_samples_leaf", "min_samples_split", "max_leaf_nodes", "min_gain")
SEARCHED = (*LIMITS, "ccp_alpha")
MOST_LEAVES = 128  # that a sweep of the number of leaves goes up to


def _with(options: Options, name: str, value: float | None) -> Options:
    change: dict[str, Any] = {name: value}
    return replace(options, **change)


def values_of(name: str, whole: Draft, n: int) -> list[float]:
    """About n values that span what a limit can do to a tree, from loose to tight."""
    leaves, rows = whole.leaves(), max(whole.root.size, 4)
    if name == "max_depth":
        depth = max(max(leaf.depth for leaf in leaves), 1)
        return list(range(depth, 0, -1)) if depth <= 2 * n else _spread(depth, 1, 2 * n)
    if name == "max_leaf_nodes":
        return _spread(min(max(len(leaves), 2), MOST_LEAVES), 2, n)
    if name in ("min_samples_leaf", "min_samples_split"):
        return _spread(1, rows / 4, n) if name == "min_samples_leaf" else _spread(2, rows / 2, n)
    algorithm = whole.grown.algorithm
    top = float(algorithm.criterion.impurity(whole.root.tally)) / 2 or 1.0
    if name == "ccp_alpha":
        top = stages(whole, algorithm.pruning.cost)[-1].alpha or top
    return [0.0, *sorted({float(f"{x:.2g}") for x in np.geomspace(top / 300, top, n - 1)})]


def _spread(first: float, last: float, n: int) -> list[float]:
    return list(dict.fromkeys(round(x) for x in np.geomspace(first, last, n)))


def _cutter(name: str, algorithm: Algorithm) -> Callable[[Node, int, float], bool] | None:
    """If a tighter limit only cuts the tree back: whether it cuts the i-th node to be split."""
    limits = algorithm.limits
    if algorithm.rules.collapse or limits.cp is not None:  # those look at the tree as a whole
        return None
    if name == "max_leaf_nodes":
        binary = algorithm.categories is not Categories.VALUES and algorithm.splits != "fuzzy"
        return (lambda node, i, most: i + 2 > most) if binary else None
    if limits.max_leaf_nodes:  # what one branch loses, another may use
        return None
    return {
        "max_depth": lambda node, i, most: node.depth >= most,
        "min_samples_split": lambda node, i, least: node.size < least - ROW_SLACK,
    }.get(name)


class Sweep:
    """One option at each of its values, from loose to tight, with all else the same."""

    def __init__(self, options: Options, name: str, values: Sequence[float], data: Dataset) -> None:
        self.name, self.values = name, values
        self._algorithms = [_with(options, name, value).resolve(data) for value in values]
        self._cuts = _cutter(name, self._algorithms[0])

    def _groups(self, draft: Draft) -> list[list[Node]]:
        """The nodes that each value cuts, and the one before it did not."""
        assert self._cuts
        left, groups = list(enumerate(sorted(draft.bottom_up(), key=lambda node: node.id))), []
        for value in self.values:
            groups.append([node for i, node in left if self._cuts(node, i, value)])
            left = [(i, node) for i, node in left if not self._cuts(node, i, value)]
        return groups

    def drafts(self, training: Dataset) -> list[Draft]:
        """The tree at each value."""
        if not self._cuts:
            return [unpruned(training, algorithm) for algorithm in self._algorithms]
        draft = unpruned(training, self._algorithms[0])
        for step, group in enumerate(self._groups(draft)):
            draft.cut_at |= dict.fromkeys(group, step)
        return [draft.before(step + 1) for step in range(len(self.values))]

    def losses(self, training: Dataset, held: Dataset) -> Floats:
        """Where the trees are nested, only the largest is grown."""
        if self.name == "ccp_alpha":
            draft, alphas = (
                unpruned(training, self._algorithms[0]),
                [v or -np.inf for v in self.values],
            )
            return alpha_losses(draft, self._algorithms[0].pruning.cost, alphas, held)
        if not self._cuts:
            return np.concatenate(
                [path_losses(draft, [[]], held) for draft in self.drafts(training)]
            )
        draft = unpruned(training, self._algorithms[0])
        return path_losses(draft, self._groups(draft), held)

    def cross_validate(self, data: Dataset, progress: Progress | None = None) -> Curve:
        with collector_paused():
            return cross_validate(data, self._algorithms[0], self.losses, progress)


@dataclass(frozen=True, eq=False)
class Swept:
    values: Sequence[float]
    drafts: list[Draft]
    training: Floats  # the loss a row
    curve: Curve


def sweep(data: Dataset, options: Options, name: str, progress: Progress | None = None) -> Swept:
    options = _with(options, name, None)
    plan = Sweep(options, name, values_of(name, unpruned(data, options.resolve(data)), 12), data)
    drafts = plan.drafts(data)
    training = np.concatenate([path_losses(draft, [[]], draft.data) for draft in drafts])
    return Swept(plan.values, drafts, training, plan.cross_validate(data, progress))


class Search:
    """Two options together. `run` fills `losses` a line at a time, and can be left and resumed."""

    def __init__(
        self, data: Dataset, options: Options, names: tuple[str, str], random: bool
    ) -> None:
        self.data, self.names = data, names
        self.options = _with(_with(options, names[0], None), names[1], None)
        algorithm = self.options.resolve(data)
        whole = unpruned(data, algorithm)
        # The option that is cheap to sweep goes along the lines.
        self.turned = names[1] == "ccp_alpha" or (
            names[0] != "ccp_alpha" and not _cutter(names[0], algorithm)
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
