"""What an algorithm does to its rows before it grows: weigh the classes, and drop or fill gaps."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dtree_core.data.dataset import Column, Dataset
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
    weighted = data.weights is not None or algorithm.class_weight
    if algorithm.gaps == "fill":
        fills = tuple(map(_typical, data.features))
        filled = [
            i
            for i, c in enumerate(data.features)
            if np.isnan(c.values).any() and not np.isnan(fills[i])
        ]
        data = replace(data, features=fill(data.features, fills), fills=fills, filled=tuple(filled))
    elif algorithm.gaps == "drop" or (algorithm.convention.needs_a_value and not weighted):
        gaps = np.array([np.isnan(column.values) for column in data.features])
        if (dropped := gaps.any(0) if algorithm.gaps == "drop" else gaps.all(0)).all():
            raise Refusal("option.all_dropped")
        if dropped.any():
            data = replace(data.take(np.flatnonzero(~dropped)), dropped=int(dropped.sum()))
    if algorithm.class_weight:
        y = data.target.values.astype(np.intp)
        counts = np.bincount(y, None if algorithm.convention.balances_rows else data.weights)
        balanced = counts.sum() / np.count_nonzero(counts) / np.where(counts, counts, 1)
        typed = algorithm.class_weight
        weights = (balanced if isinstance(typed, str) else np.array(typed))[y]
        data = replace(data, weights=weights if data.weights is None else weights * data.weights)
    return bagged(data, algorithm)


def bagged(data: Dataset, algorithm: Algorithm) -> Dataset:
    """The bootstrap sample, if it is a forest's tree."""
    if not algorithm.bag:
        return data
    return data.take(np.arange(len(data)).repeat(bootstrap(len(data), algorithm.bag)))


def _typical(column: Column) -> float:
    """The mean; or of categories, in order or not, the commonest."""
    known = column.values[~np.isnan(column.values)]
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
