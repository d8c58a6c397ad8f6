"""Divides rows into training, validation and test rows, or into folds: seeded and stratified."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dtree_core.data.dataset import Dataset, Ints
from dtree_core.data.notes import Refusal
from dtree_core.trees.algorithm import Algorithm, Holdout
from dtree_core.trees.preparation import prepare_rows

TRAINING, VALIDATION, TEST = range(3)
BAND_ROWS, MAX_BANDS = 5, 10  # a numeric target is stratified by bands of at least so many rows


class HoldoutSplit(NamedTuple):
    training: Dataset
    validation: Dataset | None = None
    test: Dataset | None = None

    def by_role(self) -> dict[str, Dataset]:
        """The parts that have rows, by name."""
        return {role: rows for role, rows in self._asdict().items() if rows}


def _stratified_order(data: Dataset, rows: Ints, seed: int) -> Ints:
    """The rows shuffled and then sorted by target, so that evenly spaced picks are stratified."""
    shuffled = np.random.default_rng(seed).permutation(rows)
    strata = data.target.values[shuffled]
    if not data.classes:  # by bands, since a sort by value would leave nothing to the seed
        n_bands = min(max(len(rows) // BAND_ROWS, 1), MAX_BANDS)
        ranks = strata.argsort(kind="stable").argsort()
        strata = ranks * n_bands // len(rows)
    return np.asarray(shuffled[strata.argsort(kind="stable")])


def _draw(data: Dataset, rows: Ints, n: int, seed: int) -> Ints:
    """About n of the rows. The first row of each class stays, so that training sees them all."""
    order = _stratified_order(data, rows, seed)
    if data.classes:
        spare = np.flatnonzero(np.diff(data.target.values[order], prepend=np.nan) == 0)
    else:
        spare = np.arange(1, len(order))
    if not len(spare):
        raise Refusal("prune.too_few", n=len(data))
    evenly_spaced = ((np.arange(n) + 0.5) * len(order) / n).astype(np.intp)
    nearest_spare = spare.take(spare.searchsorted(evenly_spaced), mode="clip")
    return np.asarray(order[np.unique(nearest_spare)])


def assign_roles(data: Dataset, holdout: Holdout) -> Ints:
    """Each row's role. Rows named by the user go first. A share is a share of the whole table."""
    wanted = {TEST: holdout.test, VALIDATION: holdout.validation}
    roles = np.full(len(data), TRAINING, np.intp)
    for role, rows in wanted.items():
        if isinstance(rows, tuple):
            if roles[list(rows)].any():
                raise Refusal("prune.two_roles")
            roles[list(rows)] = role
    for role, share in wanted.items():  # the test rows first, so they are the same for every pruner
        if share and not isinstance(share, tuple):
            n = max(1, round(share * len(data)))
            roles[_draw(data, np.flatnonzero(roles == TRAINING), n, holdout.seed)] = role
    if roles.all():
        raise Refusal("prune.no_training")
    return roles


def split_rows(data: Dataset, holdout: Holdout) -> HoldoutSplit:
    if not (holdout.validation or holdout.test):
        return HoldoutSplit(data)
    roles = assign_roles(data, holdout)
    train, validation, test = (data.take(np.flatnonzero(roles == role)) for role in range(3))
    return HoldoutSplit(train, validation or None, test or None)


def weighted_split(data: Dataset, algorithm: Algorithm) -> HoldoutSplit:
    """As `split_rows`, with the training rows' class weights on the held-out rows."""
    train, *held_out = split_rows(data, algorithm.holdout)
    return HoldoutSplit(train, *(x and with_class_weights(x, train, algorithm) for x in held_out))


def fold_numbers(data: Dataset, holdout: Holdout) -> Ints:
    """Each row's fold. With fewer rows than folds, each row is a fold."""
    n_folds = min(holdout.folds, len(data))
    if n_folds < 2:
        raise Refusal("prune.too_few", n=len(data))
    rows, fold = np.arange(len(data)), np.empty(len(data), np.intp)
    fold[_stratified_order(data, rows, holdout.seed)] = rows % n_folds
    return fold


def split_fold(data: Dataset, fold: Ints, number: int) -> tuple[Dataset, Dataset]:
    """One fold's training and held-out rows."""
    return data.take(np.flatnonzero(fold != number)), data.take(np.flatnonzero(fold == number))


def with_class_weights(held: Dataset, train: Dataset, algorithm: Algorithm) -> Dataset:
    """Held-out rows, with the class weights that the training rows were given."""
    given = algorithm.class_weight
    if not given:
        return held
    with_weights = prepare_rows(train, algorithm)
    without = prepare_rows(train, replace(algorithm, class_weight=None))
    weighted, plain = (rows.class_counts(rows.weights) for rows in (with_weights, without))
    # A class that no training row has keeps the weight that the user gave it.
    factors = np.ones(len(plain)) if isinstance(given, str) else np.array(given, np.float64)
    np.divide(weighted, plain, out=factors, where=plain > 0)
    weights = factors[held.class_codes]
    return replace(held, weights=weights if held.weights is None else weights * held.weights)
