"""What a recipe has learned: how to turn any rows' raw column into the tree's."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from dtree_core.data.dataset import Column
from dtree_core.data.digits import exact_text


@dataclass(frozen=True)
class Identity:
    def __call__(self, raw: Column) -> Sequence[Column]:
        return [raw]


@dataclass(frozen=True)
class OrdinalCodes:
    """Labels as their places in order."""

    def __call__(self, raw: Column) -> Sequence[Column]:
        return [Column(raw.name, raw.values, levels=raw.labels)]


@dataclass(frozen=True)
class BinEdges:
    edges: Sequence[float]

    def __call__(self, raw: Column) -> Sequence[Column]:
        ends = ["−∞", *(exact_text(x) for x in self.edges), "∞"]
        labels = tuple(f"({a}, {b}{')' if b == '∞' else ']'}" for a, b in pairwise(ends))
        codes = np.where(np.isnan(raw.values), np.nan, np.searchsorted(self.edges, raw.values))
        return [Column(raw.name, codes, labels)]


@dataclass(frozen=True)
class TargetMeans:
    """For each new column, a number for every label."""

    means: dict[str, Sequence[float]]

    def __call__(self, raw: Column) -> Sequence[Column]:
        codes = np.fmin(raw.values, len(raw.labels or ())).astype(np.intp)
        return [Column(name, np.append(means, np.nan)[codes]) for name, means in self.means.items()]
