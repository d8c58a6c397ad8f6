"""A table changed by hand, and written out again."""

import csv
import io
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dtree_core.data.cells import FORMULA
from dtree_core.data.limits import check_size
from dtree_core.data.notes import Refusal
from dtree_core.data.numbers import look_like_numbers
from dtree_core.data.table import Table, Texts, matches, trim


def splice(table: Table, start: int, end: int, rows: Sequence[Sequence[str]]) -> Table:
    """With these rows in place of those from `start` up to `end`. Lines are now rows, from 1."""
    if not (n := len(table) - (end - start) + len(rows)):
        raise Refusal("refusal.no_rows")
    check_size(rows=n)
    fields = []
    for j, field in enumerate(table.fields):
        old, new = field.texts(), trim(pa.array([row[j] for row in rows], pa.string()))
        fields.append(replace(field, cells=pa.concat_arrays([old[:start], new, old[end:]])))
    lines = np.arange(1, n + 1)
    return replace(
        table, fields=tuple(fields), lines=lines, notes=(), row_names=None, blank_lines=()
    )


def _inert(texts: Texts) -> Texts:
    """An apostrophe before whatever a spreadsheet would take for a formula."""
    risky = matches(texts, FORMULA)
    if not risky.any():
        return texts
    risky &= ~look_like_numbers(texts)
    return pc.if_else(risky, pc.binary_join_element_wise("'", texts, ""), texts)


def to_csv(table: Table) -> bytes:
    """With the mark that tells Excel it is UTF-8, and a separator that suits the decimal mark."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=";" if table.decimal == "," else ",")
    writer.writerow(_inert(pa.array(table.names)).to_pylist())
    columns = [_inert(field.texts()) for field in table.fields]
    for start in range(0, len(table), 10_000):
        writer.writerows(zip(*(c.slice(start, 10_000).to_pylist() for c in columns), strict=True))
    return text.getvalue().encode("utf-8-sig")
