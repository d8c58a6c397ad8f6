"""A table as it was typed: named columns of cells, before any is given a type."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dtree_core.data.cells import SPACES, lowered
from dtree_core.data.dataset import Bools, Floats, Ints
from dtree_core.data.limits import HEAD, LISTED
from dtree_core.data.notes import Note, Refusal

Texts: TypeAlias = pa.Array  # of trimmed strings, never null
ColumnKind = Literal["numeric", "categorical", "ignore"]

MISSING_MARKERS = frozenset(
    {"", "?", "？", "-", "–", "—", "－", "NA", "N/A", "n/a", "NaN", "nan", "<NA>"}
    | {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!"}
    | {"#ERROR!", "#NV", "#WERT!", "#Н/Д", "#ДЕЛ/0!"}
)
DASHES = frozenset("-–—－")
PLUSES = ("+", "＋", "++", "+++")


@dataclass(frozen=True, eq=False)
class Field:
    """One column. Its cells are text, unless the source held real numbers."""

    name: str
    cells: Texts | Floats
    declared: ColumnKind | None = None  # by the source itself
    order: tuple[str, ...] = ()  # of its values, if the source declares that too
    off: str | None = None  # why it started switched off, which outlasts edits

    def take(self, rows: Ints) -> "Field":
        return replace(self, cells=self.cells.take(rows))

    @cached_property
    def ends_in_digits(self) -> bool:
        """Whether every cell ends in a digit: a quick way to rule out words."""
        cells = self.texts().cast(pa.binary())
        ends = (pc.binary_slice(part, -1, 2**31 - 1) for part in (cells[:HEAD], cells))
        return all(pc.all(pc.ascii_is_decimal(end.view(pa.string()))).as_py() for end in ends)

    @cached_property
    def coded(self) -> tuple[Texts, Ints]:
        """The distinct cells in order of first appearance, and each row's place among them."""
        if isinstance(self.cells, np.ndarray):  # only the distinct numbers become text
            coded = pa.array(self.cells + 0.0).dictionary_encode()  # adding 0 makes -0 into 0
            return Field(self.name, np.asarray(coded.dictionary)).texts(), np.asarray(coded.indices)
        coded = self.cells.dictionary_encode()
        return coded.dictionary, np.asarray(coded.indices)

    def texts(self) -> Texts:
        if not isinstance(self.cells, np.ndarray):
            return self.cells
        return pa.array(self.cells, from_pandas=True).cast(pa.string()).fill_null("")


@dataclass(frozen=True)
class CellOptions:
    """What the user says that cells mean."""

    decimal: str | None = None  # for columns such as 1,250, which fit both marks
    keep_case: bool = False
    missing: tuple[str, ...] = ()  # further markers of a missing value
    not_missing: tuple[str, ...] = ()  # usual markers that are real values here


@dataclass(frozen=True, eq=False)
class Table:
    """Named columns of cells, with how the file was read and what its cells mean."""

    fields: tuple[Field, ...]
    lines: Ints  # where each row starts, as an editor counts; in a DataFrame, its position from 1
    notes: tuple[Note, ...] = ()
    target: str | None = None  # if the source declares one
    decimal: str = "."  # the mark for columns such as 1,250, which fit either
    decimal_known: bool = True  # or only likely
    spelling: CellOptions = CellOptions()  # all that the user has said, which the next two include
    keep_case: bool = False
    markers: frozenset[str] = MISSING_MARKERS
    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    sheets: tuple[str, ...] = ()
    row_names: Field | None = None  # an unnamed first column, which is not among the fields
    blank_lines: tuple[int, ...] = ()  # of rows that have cells, all empty
    title: str = ""  # an exercise's, which has its number
    notation: str = "plain"  # that of a sample's book

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(field.name for field in self.fields)

    def with_cell_options(self, new: CellOptions) -> "Table":
        if new.decimal not in (None, ".", ","):
            raise Refusal("refusal.reading_option", option="decimal", value=new.decimal)
        old = self.spelling
        combined = CellOptions(
            new.decimal or old.decimal,
            new.keep_case or old.keep_case,
            (*old.missing, *new.missing),
            (*old.not_missing, *new.not_missing),
        )
        return replace(
            self,
            decimal=new.decimal or self.decimal,
            decimal_known=self.decimal_known or new.decimal is not None,
            keep_case=self.keep_case or new.keep_case,
            markers=self.markers.union(new.missing) - (set(new.not_missing) - {""}),
            spelling=combined,
        )

    def with_blank_rows(self) -> "Table":
        """Put back the rows of empty cells: training skips them, but each needs a prediction."""
        if not self.blank_lines:
            return self
        lines = np.append(self.lines, self.blank_lines)
        order = lines.argsort()
        blanks = pa.array([""] * len(self.blank_lines))

        def padded(field: Field) -> Field:
            return replace(field, cells=pa.concat_arrays([field.texts(), blanks]).take(order))

        return replace(
            self,
            fields=tuple(map(padded, self.fields)),
            lines=lines[order],
            row_names=self.row_names and padded(self.row_names),
            blank_lines=(),
        )

    def find(self, name: str) -> Field | None:
        """The column of that name, or else the only one that differs in case or spacing."""
        found = [field for field in self.fields if field.name == name]
        found = found or [field for field in self.fields if lowered(field.name) == lowered(name)]
        return found[0] if len(found) == 1 else None

    def preview(self, n: int) -> pd.DataFrame:
        """The first n rows, as text."""
        return pd.DataFrame(self.rows(0, n), columns=list(self.names), dtype=str)

    def rows(self, start: int, end: int) -> list[tuple[str, ...]]:
        """The rows from `start` up to `end`, as text."""
        rows = np.arange(start, min(end, len(self)))
        columns = [field.take(rows).texts().to_pylist() for field in self.fields]
        return list(zip(*columns, strict=True))

    def is_missing(self, field: Field) -> Bools:
        """Which cells are missing. Beside a plus, a dash is a value."""
        missing = self._has_marker(field)
        if codes := [re.escape(marker) for marker in self.markers if marker[-1:].isdigit()]:
            pattern = rf"(?:{'|'.join(codes)})(?:[.,]00?)?"  # such as -999 or -999.0
            missing = missing | matches(field.texts(), pattern)
        return missing

    def _has_marker(self, field: Field) -> Bools:
        if isinstance(field.cells, np.ndarray):
            return np.isnan(field.cells)
        if field.ends_in_digits:
            return np.zeros(len(field.cells), np.bool_)
        # Numbers seldom repeat, so it does not pay to find the distinct ones.
        numeric = not len(field.cells) or matches(field.cells[:HEAD], r".*\d").mean() > 0.5
        cells, rows = (field.cells, slice(None)) if numeric else field.coded
        missing = among(cells, self.markers)
        if missing.any() and among(cells, PLUSES).any():
            missing = among(cells, self.markers - DASHES)
        return missing[rows]


def trim(texts: Texts) -> Texts:
    return pc.utf8_trim(texts, SPACES)


def among(texts: Texts, values: frozenset[str] | tuple[str, ...]) -> Bools:
    return np.asarray(pc.is_in(texts, pa.array(values, texts.type)))


def matches(texts: Texts, pattern: str) -> Bools:
    """Which cells match as a whole. The pattern is in RE2's syntax."""
    return np.asarray(pc.match_substring_regex(texts, f"^(?:{pattern})$"))


def excerpt(text: str, length: int = 40) -> str:
    """A cell cut short enough to quote in a message."""
    return text if len(text) <= length else text[:length] + "…"


def first_few(items: Sequence[str], n: int = LISTED) -> list[str]:
    """The first n items to quote in a message, and then an ellipsis if there are more."""
    shown = [excerpt(item) for item in items[:n]]
    return [*shown, "…"] if len(items) > n else shown


def examples(texts: Texts) -> list[str]:
    """The first few distinct cells, to quote in a message."""
    return first_few(texts.unique()[: LISTED + 1].to_pylist())
