"""Many trees from the one builder: a forest gives it new rows, and boosting new targets."""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from dtree_core.data.dataset import Column, Dataset, Floats
from dtree_core.data.notes import Refusal
from dtree_core.trees.algorithm import Algorithm, Bag, Limits, Pruning
from dtree_core.trees.builder import Growth
from dtree_core.trees.criteria import CRITERIA
from dtree_core.trees.decide import Decider
from dtree_core.trees.lanes import Ranks
from dtree_core.trees.options import PRUNING, Options
from dtree_core.trees.preparation import bagged, prepare_rows
from dtree_core.trees.rows import Rows
from dtree_core.trees.tree import Tree

TOGETHER = 250_000  # a forest's trees are grown in groups with about this many rows in all
BOOSTING_DEPTH = 3  # unless a limit is given
FLAT = 1e-150  # a leaf whose rows are all this certain takes no step, as in scikit-learn
LEAST_SHARE = 1e-12  # of a class that no training row has

Round = tuple[Tree, ...]  # one tree or, when boosting several classes, one for each


@dataclass(frozen=True)
class Plan:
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


def planned(options: Options, data: Dataset) -> tuple[Algorithm, Plan]:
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
    return algorithm, Plan(options.ensemble, **own)


@dataclass(eq=False)
class Ensemble:
    plan: Plan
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
        features, forest = self.base.prepared(features), self.plan.kind == "forest"
        total = np.zeros(1) if forest else self.start
        for n, trees in enumerate(self.rounds, 1):
            total = total + self.said(trees, features) * (1 if forest else self.plan.learning_rate)
            yield total / n if forest else self.link(total)

    def predict(self, features: Sequence[Column]) -> Floats:
        return deque(self.staged(features), maxlen=1)[0]


def member(algorithm: Algorithm, plan: Plan, number: int) -> Algorithm:
    """What grows a forest's tree by itself. They are numbered from 1."""
    return replace(algorithm, bag=Bag(algorithm.holdout.seed, number, plan.max_features))


def begin(data: Dataset, algorithm: Algorithm, plan: Plan) -> tuple[Ensemble, Iterator[Round]]:
    """An ensemble with no trees yet, and the lazy steps that add them."""
    rows = prepare_rows(data, algorithm)
    ranks = Ranks(rows, algorithm)
    root = Decider(_for(ranks, rows, replace(algorithm, limits=Limits(max_depth=0))), False).roots[
        0
    ]
    root.id = 0
    ensemble = Ensemble(plan, Tree(rows, algorithm, root))

    def steps() -> Iterator[Round]:
        for trees in _forest(ranks, plan) if plan.kind == "forest" else _boosting(ranks, ensemble):
            ensemble.rounds.append(trees)
            yield trees

    return ensemble, steps()


def _for(ranks: Ranks, data: Dataset, algorithm: Algorithm) -> Ranks:
    """The columns are sorted once for all the trees."""
    own = copy(ranks)
    own.data, own.algorithm = data, algorithm
    return own


def _forest(ranks: Ranks, plan: Plan) -> Iterator[Round]:
    """Breiman (2001). The first tree is grown alone, so that it can be shown at once."""
    members = [member(ranks.algorithm, plan, number + 1) for number in range(plan.trees)]
    if ranks.sets:  # each tree places its fuzzy sets on its own sample
        for algorithm in members:
            own = Decider(Ranks(bagged(ranks.data, algorithm), algorithm), True)
            yield (Growth(own, own.roots[0]).finish(),)
        return
    size = math.ceil(TOGETHER / len(ranks.data))
    for group in [members[:1], *(members[i : i + size] for i in range(1, plan.trees, size))]:
        bags = [each.bag for each in group if each.bag]
        decider = Decider(_for(ranks, ranks.data, group[0]), True, bags)
        for algorithm, root in zip(group, decider.roots, strict=True):
            yield (replace(Growth(decider, root).finish(), algorithm=algorithm),)


def targets(data: Dataset) -> Floats:
    """[row, sum]: the number, or 1 for a row of the class. Two classes need only one sum."""
    y, n = data.target.values[:, None], len(data.classes)
    return (y == np.arange(n == 2, n)) * 1.0 if n else y


def _boosting(ranks: Ranks, ensemble: Ensemble) -> Iterator[Round]:
    """Friedman (2001): a regression tree for the residuals, whose leaves take one Newton step."""
    data, limits = ranks.data, ranks.algorithm.limits
    if limits.max_depth is None and not limits.max_leaf_nodes:
        limits = replace(limits, max_depth=BOOSTING_DEPTH)
    algorithm = replace(ranks.algorithm, criterion=CRITERIA["squared-error"], limits=limits)
    wanted, n_classes = targets(data), len(data.classes)
    sums = np.tile(ensemble.start, (len(data), 1))
    damping = (n_classes - 1) / n_classes if n_classes > 2 else 1.0
    for _ in range(ensemble.plan.trees):
        predicted, trees = ensemble.link(sums)[:, -wanted.shape[1] :].copy(), []
        for k, (y, p) in enumerate(zip(wanted.T, predicted.T, strict=True)):
            residuals = replace(data, target=Column(data.target.name, y - p))
            decider = Decider(_for(ranks, residuals, algorithm), True)
            tree = Growth(decider, decider.roots[0]).finish()
            for node, _, rows in tree.visit(data.features):
                if rows and n_classes:
                    w, own = Rows(rows.at, rows.weights(data.weights)).shares, p[rows.at]
                    bend = float(w @ (own * (1 - own))) / node.weight
                    node.mean = damping * node.mean / bend if bend > FLAT else 0.0
                if rows:
                    sums[rows.at, k] += ensemble.plan.learning_rate * node.mean * rows.shares
            # It keeps no residuals, so that memory follows the trees.
            trees.append(
                replace(tree, data=replace(data, target=Column(data.target.name, np.zeros(0))))
            )
        yield tuple(trees)
