"""Cross-validation. A fold's tree learns everything, fills and weights too, from its own rows."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

import numpy as np

from dtree_core.data.dataset import Dataset, Floats
from dtree_core.evaluation.holdout import fold_numbers, split_fold, with_class_weights
from dtree_core.evaluation.stage_losses import path_losses
from dtree_core.trees.algorithm import Algorithm, Pruning
from dtree_core.trees.cancellation import Progress
from dtree_core.trees.conventions import TIE
from dtree_core.trees.driver import TreeBuilder, estimate_work
from dtree_core.trees.parallel import in_parallel
from dtree_core.trees.pruning.cost_complexity import Stage, WeakestLinks, alpha_tolerance
from dtree_core.trees.pruning.passes import own_passes
from dtree_core.trees.pruning.pruned_tree import PrunedTree

Losses = Callable[[Dataset, Dataset], Floats]  # from training and held-out rows, one for each tree
Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class FoldLosses:
    """The held-out loss a row of several trees, from the most complex to the simplest."""

    by_fold: Floats  # [fold, tree]
    mean: Floats  # over all the rows

    @property
    def error(self) -> Floats:
        """The standard error of the mean, from the spread of the folds."""
        return np.asarray(self.by_fold.std(0, ddof=1) / np.sqrt(len(self.by_fold)))

    def choose(self, rule: str = "min") -> int:
        """The simplest tree with the least loss or, by the 1-SE rule, within one error of it."""
        bar = self.mean.min() * (1 + TIE) + TIE * self.mean.max()
        best = int(np.flatnonzero(self.mean <= bar)[-1])
        return (
            best if rule == "min" else int(np.flatnonzero(self.mean <= bar + self.error[best])[-1])
        )


def over_folds(
    data: Dataset,
    algorithm: Algorithm,
    job: Callable[[Dataset, Dataset], Result],
    progress: Progress | None = None,
    n_trees: int = 1,
) -> Iterator[Result]:
    """The one loop over folds. A job gets training and held-out rows, and grows `n_trees`."""
    fold = fold_numbers(data, algorithm.holdout)

    def run(number: int) -> Result:
        train, held = split_fold(data, fold, number)
        return job(train, with_class_weights(held, train, algorithm))

    jobs, report = [partial(run, number) for number in range(fold.max() + 1)], progress or _unheard
    report(0.0)
    for done, result in enumerate(
        in_parallel(jobs, len(jobs) * n_trees * estimate_work(data, algorithm))
    ):
        yield result
        report((done + 1) / len(jobs))


def _unheard(done: float) -> None:
    pass


def cross_validate(
    data: Dataset,
    algorithm: Algorithm,
    losses: Losses,
    progress: Progress | None = None,
    n_trees: int = 1,
) -> FoldLosses:
    def job(train: Dataset, held: Dataset) -> tuple[Floats, float]:
        return losses(train, held), held.weight

    by_fold, weights = zip(*over_folds(data, algorithm, job, progress, n_trees), strict=True)
    return FoldLosses(np.array(by_fold), np.average(by_fold, axis=0, weights=weights))


def grow_unpruned(data: Dataset, algorithm: Algorithm) -> PrunedTree:
    """The tree that a pruning method starts from."""
    pruned = PrunedTree(TreeBuilder.of(data, replace(algorithm, pruning=Pruning())).finish())
    for verdicts in own_passes(pruned).values():
        for verdict in verdicts:
            pruned.apply(verdict, 0)
    return pruned


def alpha_losses(
    pruned: PrunedTree, cost: str, alphas: Sequence[float] | Floats, held: Dataset
) -> Floats:
    """One tree's loss when it is pruned at each α, from one trip of the rows down it."""
    cuts = WeakestLinks.of(pruned, cost)
    at = cuts.alphas.searchsorted(np.add(alphas, alpha_tolerance(pruned, cost)), "right")
    return np.asarray(path_losses(pruned, cuts, held)[np.maximum(at - 1, 0)])


def _typical_alphas(path: Sequence[Stage]) -> Iterator[float]:
    """Each stage stands for a range of α, and is tested at its geometric mean (Breiman, 3.4.2)."""
    yield -np.inf  # the whole tree
    for stage, following in zip(path[1:], [*path[2:], None], strict=False):
        yield float(np.sqrt(stage.alpha * following.alpha)) if following else np.inf


def alpha_curve(
    data: Dataset, algorithm: Algorithm, path: Sequence[Stage], progress: Progress | None = None
) -> FoldLosses:
    """The cross-validated loss of each stage of a path. A fold grows one tree for all of them."""
    alphas, cost = list(_typical_alphas(path)), algorithm.pruning.cost
    return cross_validate(
        data,
        algorithm,
        lambda train, held: alpha_losses(grow_unpruned(train, algorithm), cost, alphas, held),
        progress,
    )
