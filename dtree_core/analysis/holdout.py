"""A pruning path, scored on rows that the tree has not seen."""

from dataclasses import dataclass

import numpy as np

from dtree_core.analysis.learning import learn
from dtree_core.analysis.scores import path_scores
from dtree_core.data.dataset import Dataset, Floats
from dtree_core.data.notes import Refusal
from dtree_core.trees.algorithm import Algorithm
from dtree_core.trees.conventions import TIE
from dtree_core.trees.pruning.cost_complexity import Stage, stages
from dtree_core.trees.pruning.draft import Draft
from dtree_core.trees.tree import Tree


def hold_out(data: Dataset, share: float, seed: int) -> tuple[Dataset, Dataset]:
    """Training and validation rows. Each class gives its share, but keeps a row for training."""
    order = np.random.default_rng(seed).permutation(len(data))
    strata = data.target.values[order] if data.classes else np.zeros(len(data))
    held = np.zeros(len(data), bool)
    for stratum in np.unique(strata):
        rows = order[strata == stratum]
        held[rows[: min(round(share * len(rows)), len(rows) - 1)]] = True
    if not held.any():
        raise Refusal("prune.too_few", n=len(data))
    return data.take(np.flatnonzero(~held)), data.take(np.flatnonzero(held))


@dataclass(frozen=True, eq=False)
class ScoredPath:
    tree: Tree  # grown on the training rows
    held: Dataset
    stages: list[Stage]
    training: Floats
    validation: Floats

    @property
    def best(self) -> int:
        """The smallest of the trees that do best on the validation rows."""
        merit = self.validation if self.held.classes else -self.validation
        return int(np.flatnonzero(merit >= merit.max() - TIE * abs(merit.max()))[-1])


def scored_path(data: Dataset, algorithm: Algorithm, share: float, seed: int) -> ScoredPath:
    training, held = hold_out(data, share, seed)
    tree = learn(training, algorithm)
    path = stages(Draft(tree))
    cuts = [stage.cuts for stage in path]
    return ScoredPath(
        tree, held, path, path_scores(tree, cuts, tree.data), path_scores(tree, cuts, held)
    )
