"""Rows of cells, as any source hands them over: titles, header and all."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dtree_core.data.dataset import Bools, Ints
from dtree_core.data.limits import BATCH_ROWS, MAX_CELL_BYTES
from dtree_core.data.notes import Note
from dtree_core.data.reading.text_limits import long_cell
from dtree_core.data.table import Texts, trim


def to_arrow(rows: Iterator[list[str]]) -> pa.ListArray:
    """Convert rows in batches, so that few are held as Python strings at a time."""
    row_type = pa.list_(pa.string())
    batches = [pa.array([], row_type)]
    while batch := list(islice(rows, BATCH_ROWS)):
        batches.append(pa.array(batch, row_type))
    return pa.concat_arrays(batches)


@dataclass(frozen=True, eq=False)
class Grid:
    """Row i is `cells[starts[i]:][:lengths[i]]`. No row is blank."""

    cells: Texts
    starts: Ints
    lengths: Ints
    filled: Ints  # how many of a row's cells hold something
    extents: Ints  # its length without the empty cells at its end
    lines: Ints
    blank_lines: Ints  # of the rows that hold nothing, which are left out of the others
    blank_lengths: Ints
    notes: tuple[Note, ...] = ()
    columns_before: int | None = None  # in a sheet, the unused columns to the left of the cells

    @classmethod
    def of(cls, rows: pa.ListArray, lines: Ints, notes: tuple[Note, ...] = ()) -> "Grid":
        return cls.cut(trim(rows.flatten()), np.asarray(rows.offsets, dtype=np.intp), lines, notes)

    @classmethod
    def cut(cls, cells: Texts, offsets: Ints, lines: Ints, notes: tuple[Note, ...]) -> "Grid":
        """The grid whose row i is `cells[offsets[i]:offsets[i + 1]]`."""
        sizes = np.asarray(pc.binary_length(cells))
        if sizes.max(initial=0) > MAX_CELL_BYTES:
            first = int(np.argmax(sizes > MAX_CELL_BYTES))
            row = offsets.searchsorted(first, "right") - 1
            raise long_cell(int(lines[row]), cells[first].as_py())
        used = np.flatnonzero(sizes > 0)
        before = np.searchsorted(used, offsets)
        filled = np.diff(before)
        keep = np.flatnonzero(filled)
        extents = used[before[keep + 1] - 1] + 1 - offsets[keep]
        lengths, blank = np.diff(offsets), filled == 0
        kept = offsets[keep], lengths[keep], filled[keep], extents, lines[keep]
        return cls(cells, *kept, lines[blank], lengths[blank], notes)

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, rows: slice | Ints | Bools) -> "Grid":
        return replace(
            self,
            starts=self.starts[rows],
            lengths=self.lengths[rows],
            filled=self.filled[rows],
            extents=self.extents[rows],
            lines=self.lines[rows],
        )

    @cached_property
    def usual_length(self) -> int:
        return int(np.quantile(self.lengths, 0.5, method="lower"))

    def without_first_cell(self, row: int) -> "Grid":
        one = np.arange(len(self)) == row
        sizes = {"lengths": self.lengths - one, "filled": self.filled - one}
        return replace(self, starts=self.starts + one, extents=self.extents - one, **sizes)

    def row(self, i: int) -> list[str]:
        """A row up to its last filled cell."""
        return list(self.cells.slice(self.starts[i], self.extents[i]).to_pylist())

    def column(self, j: int) -> Texts:
        short = self.lengths <= j
        places = pa.array(self.starts + j, mask=short if short.any() else None)
        return self.cells.take(places).fill_null("")
