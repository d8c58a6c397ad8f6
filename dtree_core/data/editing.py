"""A table changed by hand, and written out again."""

import csv
import io
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dtree_core.data.cells import FORMULA
from dtree_core.data.limits import BATCH_ROWS, check_size
from dtree_core.data.notes import Refusal
from dtree_core.data.preprocessing.units import look_like_numbers
from dtree_core.data.table import Field, Table, Texts, matches, trim


@dataclass(frozen=True)
class Edits:
    """Changes by hand. They go by a file's lines, so they outlast another encoding or header."""

    cells: tuple[tuple[int, int, str], ...] = ()  # a line, a column's place, and the new text
    deleted: tuple[int, ...] = ()  # lines
    added: int = 0  # rows, whose lines follow the last one

    def _cell_texts(self) -> dict[tuple[int, int], str]:
        return {(line, column): text for line, column, text in self.cells}

    def __bool__(self) -> bool:
        return bool(self.cells or self.deleted or self.added)

    def then(self, later: "Edits") -> "Edits":
        """These edits followed by later ones."""
        texts = self._cell_texts() | later._cell_texts()
        cells = tuple((line, column, text) for (line, column), text in texts.items())
        return Edits(cells, (*self.deleted, *later.deleted), self.added + later.added)

    def merged(self, other: "Edits", base: "Edits") -> "Edits | None":
        """A three-way merge from `base`. None if the two disagree or both add rows."""
        old, mine, theirs = base._cell_texts(), self._cell_texts(), other._cell_texts()
        cells = []
        for place in mine | theirs:
            changes = {mine.get(place), theirs.get(place)} - {old.get(place)}
            if len(changes) > 1:
                return None
            text = changes.pop() if changes else old[place]
            if text is not None:
                cells.append((*place, text))
        if min(self.added, other.added) != base.added:
            return None
        restored = set(base.deleted) - (set(self.deleted) & set(other.deleted))
        deleted = sorted({*self.deleted, *other.deleted} - restored)
        return Edits(tuple(cells), tuple(deleted), max(self.added, other.added))

    def apply(self, table: Table) -> Table:
        if not self:
            return table
        check_size(rows=len(table) + self.added - len(self.deleted))
        lines = np.append(table.lines, table.lines[-1] + 1 + np.arange(self.added))
        kept = np.flatnonzero(~np.isin(lines, self.deleted))
        if not len(kept):
            raise Refusal("refusal.no_rows")

        def edited(place: int, field: Field) -> Field:
            typed = {line: text for line, column, text in self.cells if column == place}
            if not (typed or self.added):
                return field.take(kept)
            texts = pa.concat_arrays([field.texts(), pa.array([""] * self.added, pa.string())])
            changed = np.isin(lines, list(typed))
            new = trim(pa.array([typed[line] for line in lines[changed].tolist()], pa.string()))
            cells = pc.replace_with_mask(texts, pa.array(changed), new)
            return replace(field, cells=cells.take(kept))

        fields = tuple(edited(place, field) for place, field in enumerate(table.fields))
        changed = replace(table, fields=fields, lines=lines[kept])
        return replace(changed, row_names=None, blank_lines=(), title="")


def _escape_formulas(texts: Texts) -> Texts:
    """Put an apostrophe before whatever a spreadsheet would take for a formula."""
    risky = matches(texts, FORMULA)
    if not risky.any():
        return texts
    risky &= ~look_like_numbers(texts)
    return pc.if_else(risky, pc.binary_join_element_wise("'", texts, ""), texts)


def to_csv(table: Table) -> bytes:
    """UTF-8 with a byte order mark for Excel, and a separator that suits the decimal mark."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=";" if table.decimal == "," else ",")
    writer.writerow(_escape_formulas(pa.array(table.names)).to_pylist())
    columns = [_escape_formulas(field.texts()) for field in table.fields]
    for start in range(0, len(table), BATCH_ROWS):
        batch = [column.slice(start, BATCH_ROWS).to_pylist() for column in columns]
        writer.writerows(zip(*batch, strict=True))
    return text.getvalue().encode("utf-8-sig")
