"""Prepares rows before growing: missing values, class weights and the bootstrap sample."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dtree_core.data.dataset import Bools, Column, Dataset
from dtree_core.data.notes import Refusal
from dtree_core.data.preprocessing.preprocessors import fit_transform
from dtree_core.trees.algorithm import Algorithm
from dtree_core.trees.bagging import bootstrap
from dtree_core.trees.conventions import Placement


def prepare_rows(data: Dataset, algorithm: Algorithm) -> Dataset:
    data = fit_transform(data)
    if algorithm.convention.placement is Placement.FLOAT32:
        for column in data.features:
            if (np.abs(column.values) > np.finfo(np.float32).max).any():
                raise Refusal("option.beyond_float32", column=column.name)
    is_weighted = data.weights is not None or algorithm.class_weight
    if algorithm.gaps == "fill":
        data = _filled(data)
    elif algorithm.gaps == "drop":
        data = _without(data, np.any(_is_missing(data), axis=0))
    elif algorithm.convention.needs_a_value and not is_weighted:
        data = _without(data, np.all(_is_missing(data), axis=0))
    if algorithm.class_weight:
        data = _with_class_weights(data, algorithm)
    return bagged(data, algorithm)


def _is_missing(data: Dataset) -> Bools:
    return np.array([np.isnan(column.values) for column in data.features])


def _filled(data: Dataset) -> Dataset:
    fills = tuple(map(_typical, data.features))
    filled = tuple(np.flatnonzero(_is_missing(data).any(1) & ~np.isnan(fills)).tolist())
    return replace(data, features=fill(data.features, fills), fills=fills, filled=filled)


def _without(data: Dataset, dropped: Bools) -> Dataset:
    if dropped.all():
        raise Refusal("option.all_dropped")
    if not dropped.any():
        return data
    return replace(data.take(np.flatnonzero(~dropped)), dropped=int(dropped.sum()))


def _with_class_weights(data: Dataset, algorithm: Algorithm) -> Dataset:
    y = data.class_codes
    if algorithm.class_weight == "balanced":
        counts = np.bincount(y, None if algorithm.convention.balances_rows else data.weights)
        by_class = counts.sum() / np.count_nonzero(counts) / np.where(counts, counts, 1)
    else:
        by_class = np.array(algorithm.class_weight)
    return replace(data, weights=by_class[y] * (1.0 if data.weights is None else data.weights))


def bagged(data: Dataset, algorithm: Algorithm) -> Dataset:
    """The bootstrap sample, if it is a forest's tree."""
    if not algorithm.bag:
        return data
    return data.take(np.arange(len(data)).repeat(bootstrap(len(data), algorithm.bag)))


def _typical(column: Column) -> float:
    """The mean; or, of categories, the commonest."""
    known = column.known_values
    if not len(known):
        return np.nan
    if column.labels or column.levels:
        return float(np.bincount(known.astype(np.intp)).argmax())
    return float(known.mean())


def fill(features: Sequence[Column], fills: Sequence[float] | None) -> tuple[Column, ...]:
    if fills is None:
        return tuple(features)
    return tuple(
        replace(column, values=np.where(np.isnan(column.values), typical, column.values))
        for column, typical in zip(features, fills, strict=True)
    )
