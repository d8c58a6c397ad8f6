"""Fitted preprocessors: each turns any rows' raw column into the tree's features."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from dtree_core.data.dataset import Column
from dtree_core.data.digits import exact_text


@dataclass(frozen=True)
class Identity:
    """Leaves a column as it is."""

    def __call__(self, raw: Column) -> Sequence[Column]:
        return [raw]


@dataclass(frozen=True)
class OrdinalCodes:
    """Replaces each label by its rank."""

    def __call__(self, raw: Column) -> Sequence[Column]:
        return [Column(raw.name, raw.values, levels=raw.labels)]


@dataclass(frozen=True)
class BinEdges:
    """Replaces each number by its bin, which includes its upper edge."""

    edges: Sequence[float]

    def __call__(self, raw: Column) -> Sequence[Column]:
        ends = ["−∞", *(exact_text(x) for x in self.edges), "∞"]
        labels = tuple(f"({a}, {b}{')' if b == '∞' else ']'}" for a, b in pairwise(ends))
        codes = np.where(np.isnan(raw.values), np.nan, np.searchsorted(self.edges, raw.values))
        return [Column(raw.name, codes, labels)]


@dataclass(frozen=True)
class TargetMeans:
    """Replaces each label by its mean target. `means` has a list for each new column."""

    means: dict[str, Sequence[float]]

    def __call__(self, raw: Column) -> Sequence[Column]:
        return [Column(name, raw.map_codes(means)) for name, means in self.means.items()]
