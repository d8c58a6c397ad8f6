"""Which rows train a tree, and which judge it. Every draw is seeded and stratified."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dtree_core.data.dataset import Dataset, Ints
from dtree_core.data.notes import Refusal
from dtree_core.trees.algorithm import Algorithm, Holdout
from dtree_core.trees.preparation import prepare_rows


class Parts(NamedTuple):
    training: Dataset
    validation: Dataset | None = None
    test: Dataset | None = None


def _dealt(data: Dataset, rows: Ints, seed: int) -> Ints:
    """Rows shuffled and then put in order of their target, so that any even pick is stratified."""
    shuffled = np.random.default_rng(seed).permutation(rows)
    return np.asarray(shuffled[data.target.values[shuffled].argsort(kind="stable")])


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


def split_rows(data: Dataset, holdout: Holdout) -> Parts:
    """Rows picked by hand go first. A share is a share of the whole table."""
    wishes = {1: holdout.validation, 2: holdout.test}
    if not any(wishes.values()):
        return Parts(data)
    role = np.zeros(len(data), np.intp)
    for code, wish in wishes.items():
        if isinstance(wish, tuple):
            if role[list(wish)].any():
                raise Refusal("prune.two_roles")
            role[list(wish)] = code
    for code, wish in reversed(wishes.items()):  # so the test rows are the same for every method
        if wish and not isinstance(wish, tuple):
            n = max(1, round(wish * len(data)))
            role[_draw(data, np.flatnonzero(role == 0), n, holdout.seed)] = code
    if role.all():
        raise Refusal("prune.no_training")
    training, validation, test = (data.take(np.flatnonzero(role == code)) for code in range(3))
    return Parts(training, validation or None, test or None)


def folds(data: Dataset, holdout: Holdout) -> Iterator[tuple[Dataset, Dataset]]:
    """Training and held-out rows for each fold. With fewer rows than folds, each row is one."""
    if (k := min(holdout.folds, len(data))) < 2:
        raise Refusal("prune.too_few", n=len(data))
    fold = np.empty(len(data), np.intp)
    fold[_dealt(data, np.arange(len(data)), holdout.seed)] = np.arange(len(data)) % k
    for i in range(k):
        yield data.take(np.flatnonzero(fold != i)), data.take(np.flatnonzero(fold == i))


def weighed_like(held: Dataset, training: Dataset, algorithm: Algorithm) -> Dataset:
    """Held-out rows, with the class weights that the training rows were given."""
    if not algorithm.class_weight:
        return held
    weighed, plain = (
        np.bincount(rows.target.values.astype(np.intp), rows.weights, len(rows.classes))
        for weight in (algorithm.class_weight, None)
        for rows in [prepare_rows(training, replace(algorithm, class_weight=weight))]
    )
    factors = np.divide(weighed, plain, out=np.ones(len(plain)), where=plain > 0)
    weights = factors[held.target.values.astype(np.intp)]
    return replace(held, weights=weights if held.weights is None else weights * held.weights)
