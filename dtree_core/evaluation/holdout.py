"""Which rows train a tree, and which judge it. Every draw is seeded and stratified."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dtree_core.data.dataset import Dataset, Ints
from dtree_core.data.notes import Refusal
from dtree_core.trees.algorithm import Algorithm, Holdout
from dtree_core.trees.preparation import prepare_rows

TRAINING, VALIDATION, TEST = range(3)
BAND_ROWS, MOST_BANDS = 5, 10  # a numeric target is stratified by bands of at least so many rows


class HoldoutSplit(NamedTuple):
    training: Dataset
    validation: Dataset | None = None
    test: Dataset | None = None


def _dealt(data: Dataset, rows: Ints, seed: int) -> Ints:
    """Rows shuffled and then put in order of their target, so that any even pick is stratified."""
    shuffled = np.random.default_rng(seed).permutation(rows)
    strata = data.target.values[shuffled]
    if not data.classes:  # in bands, or the order would leave nothing to the seed
        bands = min(max(len(rows) // BAND_ROWS, 1), MOST_BANDS)
        strata = strata.argsort(kind="stable").argsort() * bands // len(rows)
    return np.asarray(shuffled[strata.argsort(kind="stable")])


def _draw(data: Dataset, rows: Ints, n: int, seed: int) -> Ints:
    """About n of the rows. The first row of each class stays, so that training sees them all."""
    order = _dealt(data, rows, seed)
    y = data.target.values[order]
    picked = ((np.arange(n) + 0.5) * len(order) / n).astype(np.intp)
    spare = (
        np.flatnonzero(np.diff(y, prepend=np.nan) == 0) if data.classes else np.arange(1, len(y))
    )
    if not len(spare):
        raise Refusal("prune.too_few", n=len(data))
    return np.asarray(
        order[np.unique(spare[np.minimum(spare.searchsorted(picked), len(spare) - 1)])]
    )


def assign_roles(data: Dataset, holdout: Holdout) -> Ints:
    """Each row's role. Rows picked by hand go first. A share is a share of the whole table."""
    wishes = {VALIDATION: holdout.validation, TEST: holdout.test}
    role = np.full(len(data), TRAINING, np.intp)
    for code, wish in wishes.items():
        if isinstance(wish, tuple):
            if role[list(wish)].any():
                raise Refusal("prune.two_roles")
            role[list(wish)] = code
    for code, wish in reversed(wishes.items()):  # so the test rows are the same for every method
        if wish and not isinstance(wish, tuple):
            n = max(1, round(wish * len(data)))
            role[_draw(data, np.flatnonzero(role == TRAINING), n, holdout.seed)] = code
    if role.all():
        raise Refusal("prune.no_training")
    return role


def split_rows(data: Dataset, holdout: Holdout) -> HoldoutSplit:
    if not (holdout.validation or holdout.test):
        return HoldoutSplit(data)
    role = assign_roles(data, holdout)
    train, validation, test = (data.take(np.flatnonzero(role == code)) for code in range(3))
    return HoldoutSplit(train, validation or None, test or None)


def fold_numbers(data: Dataset, holdout: Holdout) -> Ints:
    """Each row's fold. With fewer rows than folds, each row is one."""
    if (k := min(holdout.folds, len(data))) < 2:
        raise Refusal("prune.too_few", n=len(data))
    fold = np.empty(len(data), np.intp)
    fold[_dealt(data, np.arange(len(data)), holdout.seed)] = np.arange(len(data)) % k
    return fold


def split_fold(data: Dataset, fold: Ints, number: int) -> tuple[Dataset, Dataset]:
    """One fold's training and held-out rows."""
    return data.take(np.flatnonzero(fold != number)), data.take(np.flatnonzero(fold == number))


def with_class_weights(held: Dataset, train: Dataset, algorithm: Algorithm) -> Dataset:
    """Held-out rows, with the class weights that the training rows were given."""
    if not algorithm.class_weight:
        return held
    weighed, plain = (
        np.bincount(rows.target.values.astype(np.intp), rows.weights, len(rows.classes))
        for weight in (algorithm.class_weight, None)
        for rows in [prepare_rows(train, replace(algorithm, class_weight=weight))]
    )
    typed = algorithm.class_weight  # which also holds for a class that no training row has
    factors = np.ones(len(plain)) if isinstance(typed, str) else np.array(typed, np.float64)
    np.divide(weighed, plain, out=factors, where=plain > 0)
    weights = factors[held.target.values.astype(np.intp)]
    return replace(held, weights=weights if held.weights is None else weights * held.weights)
