"""A table made ready for learning: typed features and a target, as arrays."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from dtree_core.data.notes import Note

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Column:
    """One value a row, with NaN for a gap.

    A column of categories has `labels`, in order of first appearance, and its values are
    positions in them. A numeric column has none.
    """

    name: str
    values: Floats
    labels: tuple[str, ...] | None = None

    @property
    def numeric(self) -> bool:
        return self.labels is None

    def take(self, rows: Ints) -> "Column":
        return replace(self, values=self.values[rows])


@dataclass(frozen=True, eq=False)
class Dataset:
    """The rows that have a target. A numeric target means regression."""

    features: tuple[Column, ...]
    target: Column
    row_names: Column  # the table's ID column, or else each row's number in the table, from 1
    notes: tuple[Note, ...] = ()

    def __len__(self) -> int:
        return len(self.target.values)

    @property
    def classes(self) -> tuple[str, ...]:
        return self.target.labels or ()

    def take(self, rows: Ints) -> "Dataset":
        """Some of the rows, with every label keeping its code."""
        return replace(
            self,
            features=tuple(column.take(rows) for column in self.features),
            target=self.target.take(rows),
            row_names=self.row_names.take(rows),
        )
