"""A table made ready for learning: typed features and a target, as arrays."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from dtree_core.data.notes import Note

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]


def evenly_spaced(length: int, most: int) -> Ints:
    """At most so many places in a list, from its first to its last."""
    return np.unique(np.linspace(0, length - 1, most).astype(np.intp))


def drop_missing(values: Floats) -> Floats:
    return values[~np.isnan(values)]


@dataclass(frozen=True)
class CellFormat:
    """How the training table wrote a column. New rows are read by it; see `cells`."""

    decimal: str | None = None  # its decimal mark, if any number has a mark or a separator
    units: tuple[str, ...] = ()  # the currency signs, percent sign or unit beside its numbers
    spellings: Mapping[str, str] = field(default_factory=dict)  # cells that mean another label


@dataclass(frozen=True, eq=False)
class Column:
    """One value a row, with NaN for a missing value.

    A column of categories has `labels`, in order of first appearance, and its values are
    positions in them. A numeric column has none.
    """

    name: str
    values: Floats
    labels: tuple[str, ...] | None = None
    levels: tuple[str, ...] | None = None  # the names of 0, 1, 2 … if those stand for an order
    transformed: bool = False  # the table's preprocessors, if any, have been applied
    format: CellFormat = field(default_factory=CellFormat)

    @property
    def numeric(self) -> bool:
        return self.labels is None

    @property
    def known_values(self) -> Floats:
        return drop_missing(self.values)

    def texts(self) -> list[str]:
        """Each row's label or whole number as text. No value may be missing."""
        codes = self.values.astype(np.intp).tolist()
        return [self.labels[code] for code in codes] if self.labels else list(map(str, codes))

    def codes(self) -> Ints:
        return np.arange(len(self.labels or ()))

    def row_codes(self) -> Ints:
        """Each row's code, with one past the last for a missing value."""
        return np.fmin(self.values, len(self.labels or ())).astype(np.intp)

    def map_codes(self, numbers: Sequence[float]) -> Floats:
        """Replace each code by the number at that position. A missing value stays missing."""
        return np.append(numbers, np.nan)[self.row_codes()]

    def sorted_codes(self) -> Ints:
        """The codes, sorted by label: by number if all are numbers, or else as text."""
        labels = self.labels or ()
        try:
            return np.array([float(label) for label in labels]).argsort(kind="stable")
        except ValueError:
            return np.array(labels, object).argsort(kind="stable")

    def take(self, rows: Ints) -> "Column":
        return replace(self, values=self.values[rows])


Transform = Callable[[Column], Sequence[Column]]


class Preprocessor(Protocol):
    """A way to prepare a feature, such as binning, that is fitted to the training rows."""

    def fit_transform(self, column: Column, data: "Dataset") -> tuple[Sequence[Column], Transform]:
        """Fit to a training column. Returns its new columns, and the transform for other rows."""


@dataclass(frozen=True, eq=False)
class Dataset:
    """The rows that have a target. A numeric target means regression."""

    features: tuple[Column, ...]
    target: Column
    row_numbers: Ints  # each row's number in the table, from 1, counting those with no target
    ids: Column | None = None  # the table's ID column, if every row has one
    notes: tuple[Note, ...] = ()
    weights: Floats | None = None  # above zero; None if every row weighs 1
    weight_column: str | None = None
    unlabelled: int = 0  # rows of the table that have no target
    off: Mapping[str, str] = field(default_factory=dict)  # why columns start switched off
    class_threshold: float | None = None  # if the classes are a numeric target cut in two
    dropped: int = 0  # rows left out for their missing values
    fills: tuple[float, ...] | None = None  # the value imputed for each feature
    filled: tuple[int, ...] = ()  # the features that had missing values to impute
    case_and_markers: tuple[bool, frozenset[str]] = False, frozenset()  # keep_case, missing markers
    decimal: str | None = None  # its decimal mark, if the user chose that
    preprocessors: tuple[Preprocessor | None, ...] = ()  # for each feature, not yet fitted
    # Once they are fitted: each raw feature, without its rows, and its transform.
    transforms: tuple[tuple[Column, Transform], ...] = ()
    title: str = ""  # the table's
    notation: str = "plain"  # the table's
    count_column: str | None = None  # each line of the table is repeated as often as it says

    def __len__(self) -> int:
        return len(self.target.values)

    @property
    def classes(self) -> tuple[str, ...]:
        return self.target.labels or ()

    @property
    def class_codes(self) -> Ints:
        """Each row's class, as its place in `classes`."""
        return self.target.values.astype(np.intp)

    def class_counts(self, weights: Floats | None = None) -> Floats:
        return np.bincount(self.class_codes, weights, len(self.classes)).astype(np.float64)

    @property
    def feature_names(self) -> list[str]:
        return [column.name for column in self.features]

    @cached_property
    def row_names(self) -> Column:
        """What each row is called on screen: its ID, or else its number."""
        return self.ids or Column("#", self.row_numbers.astype(np.float64))

    @cached_property
    def sources(self) -> list[tuple[int, int]]:
        """For each feature: the index of its raw column, and its index among that one's outputs."""
        counts = [len(transform(raw)) for raw, transform in self.transforms]
        counts = counts or [1] * len(self.features)
        return [(raw, i) for raw, count in enumerate(counts) for i in range(count)]

    def transform(self, features: Sequence[Column]) -> Sequence[Column]:
        """Apply the fitted transforms to other rows' raw features."""
        if not self.transforms or features[0].transformed:
            return features
        pairs = zip(self.transforms, features, strict=True)
        columns = [column for (_, transform), raw in pairs for column in transform(raw)]
        return [replace(column, transformed=True) for column in columns]

    @property
    def weight(self) -> float:
        return len(self) if self.weights is None else float(self.weights.sum())

    @cached_property
    def all_numeric(self) -> bool:
        return all(column.numeric for column in self.features)

    def repeated(self, counts: Ints) -> "Dataset":
        return self.take(np.arange(len(self)).repeat(counts))

    def take(self, rows: Ints) -> "Dataset":
        """Some of the rows, with every label keeping its code."""
        return replace(
            self,
            features=tuple(column.take(rows) for column in self.features),
            target=self.target.take(rows),
            row_numbers=self.row_numbers[rows],
            ids=self.ids and self.ids.take(rows),
            weights=None if self.weights is None else self.weights[rows],
        )
