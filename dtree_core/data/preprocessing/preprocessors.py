"""Optional preparation of a column: an order, bins, or target encoding.

A recipe is learned from the training rows alone, and then replayed on any others.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from dtree_core.data.cells import parse_number
from dtree_core.data.dataset import Column, Dataset, Floats, Ints, Transform
from dtree_core.data.digits import round_significant
from dtree_core.data.notes import Refusal
from dtree_core.data.preprocessing.transforms import BinEdges, Identity, OrdinalCodes, TargetMeans

MOST_BINS = 100
PRIOR_ROWS = 10  # a value's mean is pulled towards the overall mean by this many rows
FOLDS = 5


@dataclass(frozen=True)
class Ordered:
    """Categories whose labels are in order, so that they split at a threshold."""

    def fit_transform(self, column: Column, data: Dataset) -> tuple[Sequence[Column], Transform]:
        return OrdinalCodes()(column), OrdinalCodes()


@dataclass(frozen=True)
class Bins:
    """Numbers as categories: n of equal `width` or `frequency`, or between typed `edges`."""

    rule: str
    numbers: tuple[float, ...]

    @classmethod
    def read(cls, typed: str | Sequence[float], column: Column) -> "Bins":
        """`width:4`, `frequency:4`, or edges such as `18, 65`."""
        rule, _, rest = (typed if isinstance(typed, str) else " ".join(map(str, typed))).rpartition(
            ":"
        )
        numbers = sorted(set(_typed_numbers(rest, column)))
        counted = (
            rule in ("width", "frequency")
            and len(numbers) == 1
            and numbers[0] in range(2, MOST_BINS + 1)
        )
        edges = (
            rule in ("", "edges")
            and 0 < len(numbers) < MOST_BINS
            and all(map(math.isfinite, numbers))
        )
        if not (counted or edges):
            raise Refusal("refusal.bins", column=column.name, value=typed, most=MOST_BINS)
        return cls(rule or "edges", tuple(numbers))

    def edges(self, values: Floats) -> Floats:
        known = np.sort(values[~np.isnan(values)])
        if self.rule == "edges" or not len(known):
            return np.array(self.numbers)
        shares = np.arange(1, self.numbers[0]) / self.numbers[0]
        edges = (
            known[0] * (1 - shares) + known[-1] * shares
            if self.rule == "width"
            else np.quantile(known, shares)
        )
        edges = np.array([round_significant(edge, 15) for edge in edges])
        # The shortest edges, of at least four digits, that bin these rows in the same way.
        for digits in range(4, 16):
            short = np.array([round_significant(edge, digits) for edge in edges])
            same = known.searchsorted(short, "right") == known.searchsorted(edges, "right")
            if same.all() and len(set(short)) == len(set(edges)):
                break
        return np.unique(short[short < known[-1]])

    def fit_transform(self, column: Column, data: Dataset) -> tuple[Sequence[Column], Transform]:
        transform = BinEdges(self.edges(column.values).tolist())
        return transform(column), transform

    def __str__(self) -> str:
        return f"{self.rule}:{','.join(repr(x).removesuffix('.0') for x in self.numbers)}"


def _typed_numbers(text: str, column: Column) -> list[float]:
    """Numbers with commas, semicolons or spaces between. Any that cannot be read is NaN.

    A comma may also be inside a number, as in the column's cells: 30,000, 60,000.
    """
    mark, units = column.format.decimal or ".", column.format.units
    items = re.split(r"[,，]?\s+|[;；、]\s*", text.strip(" ,，;；"))
    numbers: list[float | None] = []
    for item in filter(None, items):
        parts = re.split("[,，]", item)
        apart = [parse_number(part, ".", units) for part in parts]
        whole = parse_number(item, mark, units)
        if len(parts) == 1:
            numbers += apart
        elif (len(items) > 1 and whole is not None) or any(
            re.fullmatch(r"0\d+", part) for part in parts
        ):
            numbers.append(whole)
        elif _divides(whole, column) and not _divides(apart[0], column):
            numbers.append(None)  # 12,500 is as likely one edge as two
        elif re.fullmatch(r"\d\d?,\d{3}(,\d\d?,\d{3})+", item):
            numbers.append(None)  # as in 1,500,2,500
        else:
            numbers += apart
    return [math.nan if x is None else x for x in numbers]


def _divides(edge: float | None, column: Column) -> bool:
    return edge is not None and bool((column.values <= edge).any() and (column.values > edge).any())


@dataclass(frozen=True)
class TargetEncoded:
    """Categories as their mean target, or share of a class (Micci-Barreca, 2001).

    A training row is encoded from the other folds, so its own target does not leak into it.
    """

    def fit_transform(self, column: Column, data: Dataset) -> tuple[Sequence[Column], Transform]:
        y, classes, n_values = data.target.values, data.classes, len(column.labels or ())
        shown = range(len(classes))[1:] if len(classes) == 2 else range(len(classes))
        targets = {f"P({classes[k]})": (y == k) * 1.0 for k in shown} or {
            f"E({data.target.name})": y
        }
        w = np.ones(len(y)) if data.weights is None else data.weights / data.weights.mean()

        def codes(raw: Column) -> Ints:
            return np.fmin(raw.values, n_values).astype(np.intp)

        def means(target: Floats, weight: Floats) -> Floats:
            """For each value, and then for a gap, which stays one."""
            prior = np.average(target, weights=weight if weight.any() else None)
            sums, counts = (
                np.bincount(codes(column), x, n_values + 1) for x in (weight * target, weight)
            )
            return np.append(((sums + PRIOR_ROWS * prior) / (counts + PRIOR_ROWS))[:-1], np.nan)

        fold = np.random.default_rng(0).permutation(len(y)) % FOLDS
        tables: dict[str, Sequence[float]] = {}
        train = []
        for title, target in targets.items():
            name = f"{column.name} → {title}"
            tables[name] = means(target, w)[:-1].tolist()
            others = np.array([means(target, w * (fold != i)) for i in range(FOLDS)])
            train.append(Column(name, others[fold, codes(column)]))
        return train, TargetMeans(tables)


def fit_transform(data: Dataset) -> Dataset:
    """Learn each feature's recipe from these rows, and apply it."""
    if not any(data.preprocessors):
        return data
    features, transforms = [], []
    for column, preprocessor in zip(data.features, data.preprocessors, strict=True):
        made, transform = (
            preprocessor.fit_transform(column, data) if preprocessor else ([column], Identity())
        )
        features += [replace(each, transformed=True) for each in made]
        transforms.append((column.take(np.zeros(0, np.intp)), transform))
    return replace(data, features=tuple(features), preprocessors=(), transforms=tuple(transforms))
