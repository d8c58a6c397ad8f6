"""Random forests and gradient boosting, on the one builder: with new rows, or new targets."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from dtree_core.data.dataset import Column, Dataset, Floats
from dtree_core.data.notes import Refusal
from dtree_core.trees.algorithm import Algorithm, Bag, Limits
from dtree_core.trees.arrays import NONE, Records, TreeArrays
from dtree_core.trees.bagging import bootstrap
from dtree_core.trees.cancellation import make_room
from dtree_core.trees.compilation.compiler import prepare_for
from dtree_core.trees.criteria import CRITERIA
from dtree_core.trees.driver import TreeBuilder, estimate_work
from dtree_core.trees.options import PRUNING, TEST_OPTIONS, Options
from dtree_core.trees.parallel import in_parallel
from dtree_core.trees.preparation import bagged, prepare_rows
from dtree_core.trees.search.table import SortedTable, sort_table
from dtree_core.trees.tree import Tree

BOOSTING_DEPTH = 3  # unless a limit is given
MIN_HESSIAN = 1e-150  # a leaf whose rows are all this certain takes no step, as in scikit-learn
MIN_SHARE = 1e-12  # of a class that no training row has

Round = tuple[Tree, ...]  # one tree or, when boosting several classes, one for each


@dataclass(frozen=True)
class EnsembleSettings:
    kind: str  # "forest" or "boosting"
    trees: int = 100
    learning_rate: float = 0.1
    max_features: int | None = None


# The options that each kind of ensemble refuses.
_FOR_SCORING = {"seed", "folds", "cross_validate", *TEST_OPTIONS}
_SINGLE_TREE = {"like", "force", "cp", "member", "order", *PRUNING} - _FOR_SCORING
_NOT_BOOSTING = _SINGLE_TREE | {"max_features", "criterion", "purity"}
_REFUSED = {
    "forest": _SINGLE_TREE | {"learning_rate"},
    "boosting": _NOT_BOOSTING - {"validation", "validation_rows"},
}


def resolve_ensemble(options: Options, data: Dataset) -> tuple[Algorithm, EnsembleSettings]:
    """The algorithm that grows each tree, and the settings that put the trees together."""
    assert options.ensemble
    if refused := sorted(options.given().keys() & _REFUSED[options.ensemble]):
        raise Refusal("option.not_for", name=refused[0], ensemble=options.ensemble)
    own = options.given_for(EnsembleSettings)
    algorithm = options.without("ensemble", *own).resolve(data).without_pruning()
    return algorithm, EnsembleSettings(options.ensemble, **own)


@dataclass(eq=False)
class Ensemble:
    settings: EnsembleSettings
    base: Tree  # the root alone, with the prepared rows: what is predicted before any tree
    rounds: list[Round] = field(default_factory=list)

    @property
    def start(self) -> Floats:
        """Boosting's first sum: the mean, the log-odds, or the logarithm of each class's share."""
        value = self.base.value(self.base.root)
        if not self.base.data.classes:
            return value
        logs = np.log(np.maximum(value, MIN_SHARE))
        return np.asarray(logs[1:] - logs[0] if len(logs) == 2 else logs - logs.mean())

    def link(self, sums: Floats) -> Floats:
        """From boosting's sums to predictions."""
        if not (n := len(self.base.data.classes)):
            return sums
        sums = np.c_[np.zeros(len(sums)), sums] if n == 2 else sums
        odds = np.exp(sums - sums.max(1, keepdims=True))
        return np.asarray(odds / odds.sum(1, keepdims=True))

    def staged(self, features: Sequence[Column]) -> Iterator[Floats]:
        """The predictions after each round."""
        features, n_rows = self.base.prepared(features), len(features[0].values)
        prepare_for(sum(tree.work(n_rows) for trees in self.rounds for tree in trees))
        is_forest = self.settings.kind == "forest"
        total = np.zeros(1) if is_forest else self.start
        rate = 1 if is_forest else self.settings.learning_rate
        for n, trees in enumerate(self.rounds, 1):
            total = total + predict_round(trees, features) * rate
            yield total / n if is_forest else self.link(total)

    def predict(self, features: Sequence[Column]) -> Floats:
        return deque(self.staged(features), maxlen=1)[0]


def predict_round(trees: Round, features: Sequence[Column]) -> Floats:
    """The predictions of a round's trees, side by side."""
    return np.hstack([tree.predict(features) for tree in trees])


def member_algorithm(algorithm: Algorithm, settings: EnsembleSettings, number: int) -> Algorithm:
    """The algorithm that grows one of a forest's trees by itself. They are numbered from 1."""
    return replace(algorithm, bag=Bag(algorithm.holdout.seed, number, settings.max_features))


def start_ensemble(
    data: Dataset, algorithm: Algorithm, settings: EnsembleSettings
) -> tuple[Ensemble, Iterator[Round]]:
    """An ensemble with no trees yet, and a generator that adds one round at a time."""
    rows = prepare_rows(data, algorithm)
    if settings.kind == "forest":
        work = settings.trees * estimate_work(rows, algorithm)
    else:
        n_trees = settings.trees * boosting_targets(rows).shape[1]
        work = n_trees * estimate_work(rows, _booster(algorithm))
    prepare_for(work)
    table = sort_table(rows, algorithm)
    base = TreeBuilder(rows, replace(algorithm, limits=Limits(max_depth=0)), table).finish()
    ensemble = Ensemble(settings, replace(base, algorithm=algorithm))

    def add_rounds(rounds: Iterator[Round]) -> Iterator[Round]:
        for trees in rounds:
            if not ensemble.rounds:  # the others will be about as large
                make_room((settings.trees - 1) * sum(tree.nodes.nbytes for tree in trees))
            ensemble.rounds.append(trees)
            yield trees

    if settings.kind == "forest":
        return ensemble, add_rounds(_forest(ensemble, table, work))
    return ensemble, add_rounds(_boosting(ensemble, table))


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
    """[row, sum]: the number, or 1 for a row of the class. Of two classes, only the second."""
    y, n = data.target.values[:, None], len(data.classes)
    if not n:
        return y
    return np.asarray(y == np.arange(1 if n == 2 else 0, n), np.float64)


def _booster(algorithm: Algorithm) -> Algorithm:
    """The algorithm that grows each of boosting's trees."""
    limits = algorithm.limits
    if limits.max_depth is None and not limits.max_leaf_nodes:
        limits = replace(limits, max_depth=BOOSTING_DEPTH)
    return replace(algorithm, criterion=CRITERIA["squared-error"], limits=limits)


def _boosting(ensemble: Ensemble, table: SortedTable) -> Iterator[Round]:
    """Friedman (2001): a regression tree for the residuals, whose leaves take one Newton step."""
    data, algorithm = ensemble.base.data, _booster(ensemble.base.algorithm)
    wanted, n_classes = boosting_targets(data), len(data.classes)
    # The trees keep no residuals, so that memory follows the trees.
    without_targets = replace(data, target=Column(data.target.name, np.zeros(0)))
    sums = np.tile(ensemble.start, (len(data), 1))
    damping = (n_classes - 1) / n_classes if n_classes > 2 else 1.0
    for _ in range(ensemble.settings.trees):
        predicted, trees = ensemble.link(sums)[:, -wanted.shape[1] :].copy(), []
        for k, (y, p) in enumerate(zip(wanted.T, predicted.T, strict=True)):
            residuals = replace(data, target=Column(data.target.name, y - p))
            builder = TreeBuilder(residuals, algorithm, table._replace(targets=y - p))
            arrays = builder.finish().nodes.arrays
            tree = Tree.of_arrays(without_targets, algorithm, arrays)
            trees.append(tree)
            if n_classes:
                hessians = tree.sum_at_ends(data.features, (table.weights * p * (1 - p))[:, None])
                _take_newton_steps(arrays.nodes, hessians[:, 0], damping)
            sums[:, k] += ensemble.settings.learning_rate * tree.predict(data.features)[:, 0]
        yield tuple(trees)


def _take_newton_steps(nodes: Records, hessians: Floats, damping: float) -> None:
    """Each leaf's mean residual is divided by its rows' mean p·(1 − p)."""
    leaves = np.flatnonzero((nodes["split"] == NONE) & (nodes["weight"] > 0))
    hessian = hessians[leaves] / nodes["weight"][leaves]
    steps = damping * nodes["mean"][leaves] / np.maximum(hessian, MIN_HESSIAN)
    nodes["mean"][leaves] = np.where(hessian > MIN_HESSIAN, steps, 0.0)
