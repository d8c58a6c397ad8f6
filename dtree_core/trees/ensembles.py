"""Many trees from the one builder: a forest gives it new rows, and boosting new targets."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from dtree_core.data.dataset import Column, Dataset, Floats
from dtree_core.data.notes import Refusal
from dtree_core.trees.algorithm import Algorithm, Bag, Limits, Pruning
from dtree_core.trees.arrays import NONE, Records, TreeArrays
from dtree_core.trees.bagging import bootstrap
from dtree_core.trees.compilation.compiler import prepare_for
from dtree_core.trees.criteria import CRITERIA
from dtree_core.trees.driver import TreeBuilder, estimate_work
from dtree_core.trees.options import PRUNING, Options
from dtree_core.trees.parallel import in_parallel
from dtree_core.trees.preparation import bagged, prepare_rows
from dtree_core.trees.search.table import SortedTable, sort_table
from dtree_core.trees.tree import Tree

BOOSTING_DEPTH = 3  # unless a limit is given
FLAT = 1e-150  # a leaf whose rows are all this certain takes no step, as in scikit-learn
LEAST_SHARE = 1e-12  # of a class that no training row has

Round = tuple[Tree, ...]  # one tree or, when boosting several classes, one for each


@dataclass(frozen=True)
class EnsembleSettings:
    kind: str  # "forest" or "boosting"
    trees: int = 100
    learning_rate: float = 0.1
    max_features: int | None = None


_FOREIGN = {"like", "force", "cp", "member", "order", *PRUNING} - {"seed", "test", "test_rows"}
_FOREIGN_TO = {
    "forest": _FOREIGN | {"learning_rate"},
    "boosting": (_FOREIGN | {"max_features", "criterion", "purity"})
    - {"validation", "validation_rows"},
}


def resolve_ensemble(options: Options, data: Dataset) -> tuple[Algorithm, EnsembleSettings]:
    """What grows each tree, and how the trees are put together."""
    assert options.ensemble
    given = options.given()
    if foreign := sorted(given.keys() & _FOREIGN_TO[options.ensemble]):
        raise Refusal("option.not_for", name=foreign[0], ensemble=options.ensemble)
    own = {
        name: given[name] for name in ("trees", "learning_rate", "max_features") if name in given
    }
    alone: dict[str, Any] = dict.fromkeys(["ensemble", *own])
    algorithm = replace(replace(options, **alone).resolve(data), pruning=Pruning())
    return algorithm, EnsembleSettings(options.ensemble, **own)


@dataclass(eq=False)
class Ensemble:
    settings: EnsembleSettings
    base: Tree  # the root alone, with the prepared rows: what is predicted before any tree
    rounds: list[Round] = field(default_factory=list)

    @property
    def start(self) -> Floats:
        """Boosting's first sum: the mean, the log-odds, or each class's logarithm of its share."""
        value = self.base.value(self.base.root)
        if not self.base.data.classes:
            return value
        logs = np.log(np.maximum(value, LEAST_SHARE))
        return np.asarray(logs[1:] - logs[0] if len(logs) == 2 else logs - logs.mean())

    def link(self, sums: Floats) -> Floats:
        """From boosting's sums to predictions."""
        if not (n := len(self.base.data.classes)):
            return sums
        sums = np.c_[np.zeros(len(sums)), sums] if n == 2 else sums
        odds = np.exp(sums - sums.max(1, keepdims=True))
        return np.asarray(odds / odds.sum(1, keepdims=True))

    def said(self, trees: Round, features: Sequence[Column]) -> Floats:
        return np.hstack([tree.predict(features) for tree in trees])

    def staged(self, features: Sequence[Column]) -> Iterator[Floats]:
        """The predictions after each round."""
        features, forest = self.base.prepared(features), self.settings.kind == "forest"
        prepare_for(
            sum(tree.work(len(features[0].values)) for trees in self.rounds for tree in trees)
        )
        total = np.zeros(1) if forest else self.start
        for n, trees in enumerate(self.rounds, 1):
            total = total + self.said(trees, features) * (
                1 if forest else self.settings.learning_rate
            )
            yield total / n if forest else self.link(total)

    def predict(self, features: Sequence[Column]) -> Floats:
        return deque(self.staged(features), maxlen=1)[0]


def member_algorithm(algorithm: Algorithm, settings: EnsembleSettings, number: int) -> Algorithm:
    """What grows a forest's tree by itself. They are numbered from 1."""
    return replace(algorithm, bag=Bag(algorithm.holdout.seed, number, settings.max_features))


def start_ensemble(
    data: Dataset, algorithm: Algorithm, settings: EnsembleSettings
) -> tuple[Ensemble, Iterator[Round]]:
    """An ensemble with no trees yet, and the lazy steps that add them."""
    rows = prepare_rows(data, algorithm)
    n_trees = settings.trees * (1 if settings.kind == "forest" else len(boosting_targets(rows)[0]))
    each = algorithm if settings.kind == "forest" else _booster(algorithm)
    prepare_for(work := n_trees * estimate_work(rows, each))
    table = sort_table(rows, algorithm)
    base = TreeBuilder(rows, replace(algorithm, limits=Limits(max_depth=0)), table).finish()
    ensemble = Ensemble(settings, replace(base, algorithm=algorithm))

    def steps() -> Iterator[Round]:
        rounds = (
            _forest(ensemble, table, work)
            if settings.kind == "forest"
            else _boosting(ensemble, table)
        )
        for trees in rounds:
            ensemble.rounds.append(trees)
            yield trees

    return ensemble, steps()


def _forest(ensemble: Ensemble, table: SortedTable, work: float) -> Iterator[Round]:
    """Breiman (2001)."""
    data, settings = ensemble.base.data, ensemble.settings
    members = [
        member_algorithm(ensemble.base.algorithm, settings, number + 1)
        for number in range(settings.trees)
    ]
    jobs = [partial(_grow_member, data, algorithm, table) for algorithm in members]
    for algorithm, arrays in zip(members, in_parallel(jobs, work), strict=True):
        yield (Tree.of_arrays(data, algorithm, arrays),)


def _grow_member(data: Dataset, algorithm: Algorithm, table: SortedTable) -> TreeArrays:
    assert algorithm.bag
    if algorithm.splits == "fuzzy":  # each tree places its sets on its own sample
        data = bagged(data, algorithm)
        table = sort_table(data, algorithm)
    else:
        copies = bootstrap(len(data), algorithm.bag).astype(np.float64)
        table = table._replace(copies=copies, weights=table.weights * copies)
    return TreeBuilder(data, algorithm, table).finish().nodes.arrays


def boosting_targets(data: Dataset) -> Floats:
    """[row, sum]: the number, or 1 for a row of the class. Two classes need only one sum."""
    y, n = data.target.values[:, None], len(data.classes)
    return (y == np.arange(n == 2, n)) * 1.0 if n else y


def _booster(algorithm: Algorithm) -> Algorithm:
    """What grows each of boosting's trees."""
    limits = algorithm.limits
    if limits.max_depth is None and not limits.max_leaf_nodes:
        limits = replace(limits, max_depth=BOOSTING_DEPTH)
    return replace(algorithm, criterion=CRITERIA["squared-error"], limits=limits)


def _boosting(ensemble: Ensemble, table: SortedTable) -> Iterator[Round]:
    """Friedman (2001): a regression tree for the residuals, whose leaves take one Newton step."""
    data, algorithm = ensemble.base.data, _booster(ensemble.base.algorithm)
    wanted, n_classes = boosting_targets(data), len(data.classes)
    # The trees keep no residuals, so that memory follows the trees.
    numbers = replace(data, target=Column(data.target.name, np.zeros(0)))
    sums = np.tile(ensemble.start, (len(data), 1))
    damping = (n_classes - 1) / n_classes if n_classes > 2 else 1.0
    for _ in range(ensemble.settings.trees):
        predicted, trees = ensemble.link(sums)[:, -wanted.shape[1] :].copy(), []
        for k, (y, p) in enumerate(zip(wanted.T, predicted.T, strict=True)):
            residuals = replace(data, target=Column(data.target.name, y - p))
            arrays = (
                TreeBuilder(residuals, algorithm, table._replace(targets=y - p))
                .finish()
                .nodes.arrays
            )
            trees.append(tree := Tree.of_arrays(numbers, algorithm, arrays))
            if n_classes:
                bends = tree.sum_at_ends(data.features, (table.weights * p * (1 - p))[:, None])
                _take_newton_steps(arrays.nodes, bends[:, 0], damping)
            sums[:, k] += ensemble.settings.learning_rate * tree.predict(data.features)[:, 0]
        yield tuple(trees)


def _take_newton_steps(nodes: Records, bends: Floats, damping: float) -> None:
    """Each leaf's mean residual is divided by its rows' mean p·(1 − p)."""
    leaves = np.flatnonzero((nodes["split"] == NONE) & (nodes["weight"] > 0))
    bend = bends[leaves] / nodes["weight"][leaves]
    steps = damping * nodes["mean"][leaves] / np.maximum(bend, FLAT)
    nodes["mean"][leaves] = np.where(bend > FLAT, steps, 0.0)
