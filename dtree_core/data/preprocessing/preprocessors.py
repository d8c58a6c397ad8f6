"""Optional preparation of a column: an order, bins, or target encoding.

A preprocessor is fitted to the training rows alone. Its transform is then applied to any others.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from dtree_core.data.cells import EXACT_DIGITS, parse_number
from dtree_core.data.dataset import Column, Dataset, Floats, Transform, drop_missing
from dtree_core.data.digits import exact_text, round_significant
from dtree_core.data.notes import Refusal
from dtree_core.data.preprocessing.transforms import BinEdges, Identity, OrdinalCodes, TargetMeans

MAX_BINS = 100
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
        """Parse `width:4`, `frequency:4`, or edges such as `18, 65`."""
        text = typed if isinstance(typed, str) else " ".join(map(str, typed))
        rule, _, rest = text.rpartition(":")
        rule = rule or "edges"
        numbers = sorted(set(_typed_numbers(rest, column)))
        if rule in ("width", "frequency"):
            valid = len(numbers) == 1 and numbers[0] in range(2, MAX_BINS + 1)
        else:
            valid = 0 < len(numbers) < MAX_BINS and all(map(math.isfinite, numbers))
        if rule not in ("width", "frequency", "edges") or not valid:
            raise Refusal("refusal.bins", column=column.name, value=typed, most=MAX_BINS)
        return cls(rule, tuple(numbers))

    def edges(self, values: Floats) -> Floats:
        known = np.sort(drop_missing(values))
        if self.rule == "edges" or not len(known):
            return np.array(self.numbers)
        shares = np.arange(1, self.numbers[0]) / self.numbers[0]
        if self.rule == "width":
            edges = known[0] * (1 - shares) + known[-1] * shares
        else:
            edges = np.quantile(known, shares)
        edges = np.array([round_significant(edge, EXACT_DIGITS) for edge in edges])
        # The shortest edges, of at least four digits, that bin these rows in the same way.
        for digits in range(4, EXACT_DIGITS + 1):
            short = np.array([round_significant(edge, digits) for edge in edges])
            same = known.searchsorted(short, "right") == known.searchsorted(edges, "right")
            if same.all() and len(set(short)) == len(set(edges)):
                break
        return np.unique(short[short < known[-1]])

    def fit_transform(self, column: Column, data: Dataset) -> tuple[Sequence[Column], Transform]:
        transform = BinEdges(self.edges(column.known_values).tolist())
        return transform(column), transform

    def __str__(self) -> str:
        return f"{self.rule}:{','.join(map(exact_text, self.numbers))}"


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
        leading_zero = any(re.fullmatch(r"0\d+", part) for part in parts)
        if len(parts) == 1:
            numbers += apart
        elif leading_zero or (len(items) > 1 and whole is not None):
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
        y, codes, n_values = data.target.values, column.row_codes(), len(column.codes())
        targets = {f"P({label})": (y == k).astype(float) for k, label in enumerate(data.classes)}
        if len(data.classes) == 2:  # one share says it all
            del targets[f"P({data.classes[0]})"]
        elif not data.classes:
            targets = {f"E({data.target.name})": y}
        w = np.ones(len(y)) if data.weights is None else data.weights / data.weights.mean()

        def means(target: Floats, weight: Floats) -> Floats:
            """The smoothed mean of each category, and then NaN for a missing value."""
            prior = np.average(target, weights=weight if weight.any() else None)
            sums = np.bincount(codes, weight * target, n_values + 1)
            counts = np.bincount(codes, weight, n_values + 1)
            return np.append(((sums + PRIOR_ROWS * prior) / (counts + PRIOR_ROWS))[:-1], np.nan)

        fold = np.random.default_rng(0).permutation(len(y)) % FOLDS
        tables: dict[str, Sequence[float]] = {}
        train = []
        for title, target in targets.items():
            name = f"{column.name} → {title}"
            tables[name] = means(target, w)[:-1].tolist()
            others = np.array([means(target, w * (fold != i)) for i in range(FOLDS)])
            train.append(Column(name, others[fold, codes]))
        return train, TargetMeans(tables)


def fit_transform(data: Dataset) -> Dataset:
    """Fit each feature's preprocessor to these rows, and transform them."""
    if not any(data.preprocessors):
        return data
    features, transforms = [], []
    for column, preprocessor in zip(data.features, data.preprocessors, strict=True):
        outputs: Sequence[Column] = [column]
        transform: Transform = Identity()
        if preprocessor:
            outputs, transform = preprocessor.fit_transform(column, data)
        features += [replace(output, transformed=True) for output in outputs]
        transforms.append((column.take(np.zeros(0, np.intp)), transform))
    return replace(data, features=tuple(features), preprocessors=(), transforms=tuple(transforms))
