"""Cross-validation. A fold's tree learns everything, fills and weights too, from its own rows."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import numpy as np

from dtree_core.data.dataset import Dataset, Floats
from dtree_core.evaluation.holdout import Fold, make_folds, with_class_weights
from dtree_core.trees.algorithm import Algorithm, Sampling
from dtree_core.trees.cancellation import Progress, no_progress
from dtree_core.trees.conventions import TIE
from dtree_core.trees.driver import estimate_work
from dtree_core.trees.parallel import in_parallel

Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class FoldLosses:
    """The held-out mean loss of several trees, from the most complex to the simplest."""

    by_fold: Floats  # [fold, tree]
    mean: Floats  # over all the rows or, as in scikit-learn, over the folds

    @property
    def error(self) -> Floats:
        """The standard error of the mean, from the spread of the folds."""
        return np.asarray(self.by_fold.std(0, ddof=1) / np.sqrt(len(self.by_fold)))

    def choose(self, rule: str = "min") -> int:
        """The simplest tree with the least loss or, by the 1-SE rule, within one error of it."""
        least = self.mean.min() * (1 + TIE) + TIE * self.mean.max()
        best = int(np.flatnonzero(self.mean <= least)[-1])
        if rule == "min":
            return best
        return int(np.flatnonzero(self.mean <= least + self.error[best])[-1])


def over_folds(
    data: Dataset,
    algorithm: Algorithm,
    folds: Sequence[Fold],
    job: Callable[[Dataset, Dataset], Result],
    progress: Progress = no_progress,
    n_trees: int = 1,
) -> Iterator[Result]:
    """The one loop over folds. A job gets training and held-out rows, and grows `n_trees`."""

    def run(fold: Fold) -> Result:
        train, held = fold.split(data)
        return job(train, with_class_weights(held, train, algorithm))

    jobs = [partial(run, fold) for fold in folds]
    return in_parallel(jobs, len(jobs) * n_trees * estimate_work(data, algorithm), progress)


def cross_validate(
    data: Dataset,
    algorithm: Algorithm,
    losses: Callable[[Dataset, Dataset], Floats],
    progress: Progress = no_progress,
    n_trees: int = 1,
) -> FoldLosses:
    """`losses` gets a fold's training and held-out rows, and gives each tree's mean loss."""

    def job(train: Dataset, held: Dataset) -> tuple[Floats, float]:
        return losses(train, held), held.weight

    folds = make_folds(data, algorithm.holdout)
    results = over_folds(data, algorithm, folds, job, progress, n_trees)
    by_fold, weights = zip(*results, strict=True)
    if algorithm.holdout.sampling is Sampling.SKLEARN:
        return FoldLosses(np.array(by_fold), np.mean(by_fold, axis=0))
    return FoldLosses(np.array(by_fold), np.average(by_fold, axis=0, weights=weights))
