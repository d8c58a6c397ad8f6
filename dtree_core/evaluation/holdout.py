"""Divides rows into training, validation and test rows, or into folds."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dtree_core.data.dataset import Dataset, Ints
from dtree_core.data.notes import Refusal
from dtree_core.evaluation import sklearn_sampling, weka_sampling
from dtree_core.trees.algorithm import Algorithm, Holdout, Sampling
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


def _hold_out(
    data: Dataset, rows: Ints, role: int, share: float, holdout: Holdout
) -> tuple[Ints, Ints]:
    """The rows that are left, in the order in which the program leaves them, and those held out."""
    if holdout.sampling is Sampling.SKLEARN:
        n = math.ceil(share * len(data))
        left, held = sklearn_sampling.train_test_split(rows, n, holdout.seed)
    elif holdout.sampling is Sampling.WEKA and role == TEST and len(rows) == len(data):
        left, held = weka_sampling.percentage_split(data, share, holdout.seed)
    else:
        if holdout.sampling is Sampling.WEKA and role == VALIDATION:
            held = weka_sampling.pruning_set(data, rows, share)
        else:
            held = _draw(data, rows, max(1, round(share * len(data))), holdout.seed)
        left = rows[~np.isin(rows, held)]
    if not len(held):
        raise Refusal("prune.none_held", n=len(data))
    return left, held


def assign_roles(data: Dataset, holdout: Holdout) -> Ints:
    """Each row's role. Rows named by the user go first. A share is a share of the whole table."""
    wanted = {TEST: holdout.test, VALIDATION: holdout.validation}
    roles = np.full(len(data), TRAINING, np.intp)
    for role, rows in wanted.items():
        if isinstance(rows, tuple):
            if roles[list(rows)].any():
                raise Refusal("prune.two_roles")
            roles[list(rows)] = role
    left = np.flatnonzero(roles == TRAINING)
    for role, share in wanted.items():  # the test rows first, so they are the same for every pruner
        if share and not isinstance(share, tuple):
            left, held = _hold_out(data, left, role, share, holdout)
            roles[held] = role
    if roles.all():
        raise Refusal("prune.no_training")
    return roles


def without_test_rows(data: Dataset, holdout: Holdout) -> Dataset:
    """The rows to cross-validate. A program's folds depend on the order that its split leaves."""
    if not holdout.test:
        return data
    if isinstance(holdout.test, tuple) or isinstance(holdout.validation, tuple):
        rows = np.flatnonzero(assign_roles(data, holdout) != TEST)
    else:
        rows, _ = _hold_out(data, np.arange(len(data)), TEST, holdout.test, holdout)
    return data.take(rows)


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


class Fold(NamedTuple):
    """The places of a fold's rows."""

    training: Ints
    held: Ints
    unlabelled: int  # rows with no target that count as training rows, for J48

    def split(self, data: Dataset) -> tuple[Dataset, Dataset]:
        train = replace(data.take(self.training), unlabelled=self.unlabelled)
        return train, data.take(self.held)


def _fold_numbers(data: Dataset, holdout: Holdout, n_folds: int) -> Ints:
    """Each row's fold."""
    if holdout.xval:
        return np.asarray(np.array(holdout.xval)[data.row_numbers - 1])
    if holdout.sampling is Sampling.SKLEARN:
        return sklearn_sampling.fold_numbers(data, n_folds)
    rows, fold = np.arange(len(data)), np.empty(len(data), np.intp)
    fold[_stratified_order(data, rows, holdout.seed)] = rows % n_folds
    return fold


def _folds(data: Dataset, holdout: Holdout, n_folds: int) -> Iterator[Fold]:
    if holdout.sampling is Sampling.WEKA:
        shuffle = bool(holdout.validation)
        for train, held in weka_sampling.folds(data, n_folds, holdout.seed, shuffle):
            labelled = train[train != weka_sampling.NO_CLASS]
            yield Fold(labelled, held[held != weka_sampling.NO_CLASS], len(train) - len(labelled))
        return
    fold = _fold_numbers(data, holdout, n_folds)
    for number in np.unique(fold):
        yield Fold(np.flatnonzero(fold != number), np.flatnonzero(fold == number), data.unlabelled)


def make_folds(data: Dataset, holdout: Holdout) -> list[Fold]:
    """With fewer rows than folds, each row is a fold."""
    n_folds = min(holdout.folds, len(data))
    folds = [x for x in _folds(data, holdout, n_folds) if len(x.held)] if n_folds > 1 else []
    if len(folds) < 2:
        raise Refusal("prune.too_few", n=len(data))
    return folds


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
