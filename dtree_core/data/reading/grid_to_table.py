"""Turns a grid into a table, handling titles, header, totals, ragged rows and empty columns."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dtree_core.data.cells import FORMULA
from dtree_core.data.dataset import Ints
from dtree_core.data.limits import HEAD, MAX_BYTES, check_size
from dtree_core.data.notes import Note, Refusal
from dtree_core.data.preprocessing.identifiers import ID_NAME
from dtree_core.data.preprocessing.units import ESCAPED_FORMULA, look_like_numbers
from dtree_core.data.reading.cell_names import cell_name
from dtree_core.data.reading.comments import without_comments
from dtree_core.data.reading.grid import Grid
from dtree_core.data.reading.header import find_top, further_rows, is_data, unique_names, votes
from dtree_core.data.reading.orange import orange_rows
from dtree_core.data.table import Field, Table, Texts, among, excerpt, matches

TOTAL = re.compile(r"(?i)((grand )?totals?|sum|summe|gesamt|итого|[合总總][计計])[:：]?")
ROW_NAMES = ("", "Unnamed: 0")  # as R and pandas head them


def grid_to_table(grid: Grid, header: int | None, *, aligned: bool = False) -> Table:
    """`header` is the line of the names, 0 for none. `aligned` text cannot show an empty cell."""
    notes = list(grid.notes)
    grid = _unescape_formulas(without_comments(grid, header, notes), notes)
    if not len(grid):
        raise Refusal("refusal.empty")
    check_size(columns=int(grid.extents[:HEAD].max()))
    _check_not_abridged(grid)
    typed, body = _split_header(grid, header, notes)
    header_row = len(grid) - len(body) - 1  # only if any names are typed
    header_cells = int(grid.lengths[header_row]) if typed else 0  # counting empty ones
    header_line = int(grid.lines[header_row])
    if typed and _has_unnamed_index(typed, header_cells, body, aligned):
        typed = ["", *typed]
        header_cells += 1
    if aligned and len(body) and len(typed) > body.usual_length:
        width = body.usual_length
        raise Refusal("refusal.spaced_names", line=header_line, names=len(typed), width=width)
    kinds, target, further = orange_rows(body, len(typed)) if typed else ([], None, 0)
    if further:
        notes.append(Note("note.declared"))
    elif typed and header is None:
        further = further_rows(body)
        if further:
            facts = {"n": further, "line": int(body.lines[0]), "header": header_line}
            notes.append(Note("note.further_header", facts))
    body = body[further:]
    last_header = grid.lines[-len(body) - 1] if typed else grid.lines[-len(body)]
    body = _without_total(_without_repeats(body, typed, notes), notes)
    if not len(body):
        raise Refusal("refusal.no_rows")
    check_size(rows=len(body))
    width = _width(body, len(typed), header_cells, aligned, notes)
    check_size(columns=width)

    names = typed + [""] * (width - len(typed))
    kinds += [None] * (width - len(kinds))
    columns = {j: body.column(j) for j in range(width)}
    empty = [j for j in columns if not names[j] and among(columns[j], ("",)).all()]
    if n := len(empty) + max(0, body.usual_length - width):
        notes.append(Note("note.empty_columns", {"n": n}))
    kept = [j for j in columns if j not in empty]
    row_names = None
    if typed and len(kept) > 1 and names[kept[0]] in ROW_NAMES and _all_differ(columns[kept[0]]):
        notes.append(Note("note.row_names"))
        row_names = Field("", columns[kept.pop(0)])
    shown = unique_names([names[j] for j in kept], notes if typed else [])
    fields = {j: Field(name, columns[j], kinds[j]) for j, name in zip(kept, shown, strict=True)}
    # An empty line is a row only in a table of one column.
    blank = (grid.blank_lines > last_header) & (grid.blank_lengths >= (2 if width > 1 else 0))
    return Table(
        tuple(fields.values()),
        body.lines,
        tuple(notes),
        fields[target].name if target in fields else None,
        row_names=row_names,
        blank_lines=tuple(grid.blank_lines[blank].tolist()),
    )


def _unescape_formulas(grid: Grid, notes: list[Note]) -> Grid:
    """Remove the apostrophes that keep a spreadsheet from running cells as formulas."""
    if not pc.any(pc.starts_with(grid.cells, "'")).as_py():
        return grid
    escaped = grid.cells.filter(matches(grid.cells, f"'{FORMULA}"))
    if not len(escaped):
        return grid
    notes.append(Note("note.unguarded", {"text": excerpt(escaped[0].as_py())}))
    return replace(grid, cells=pc.replace_substring_regex(grid.cells, ESCAPED_FORMULA, r"\1"))


def _split_header(grid: Grid, header: int | None, notes: list[Note]) -> tuple[list[str], Grid]:
    """The names as typed, if there are any, and the rows under them."""
    if header and header not in grid.lines:
        raise Refusal("refusal.header_line", line=header)
    top = find_top(grid) if header is None else int(grid.lines.searchsorted(header))
    if top:
        text = excerpt(" ".join(grid.row(0)).strip())
        notes.append(Note("note.titles", {"n": top, "text": text}))
    grid = grid[top:]
    line = {"line": int(grid.lines[0])}
    if header == 0 or (header is None and is_data(grid)):
        notes.append(Note("note.no_header", line))
        return [], grid
    if header is None and votes(grid).data:
        notes.append(Note("note.doubtful_header", line))
    return grid.row(0), grid[1:]


def _check_not_abridged(grid: Grid) -> None:
    """Refuse a table that pandas printed with dots in place of its middle rows or columns."""
    head = grid[:HEAD]
    for i in np.flatnonzero(among(head.column(0), ("..", "..."))).tolist():
        if head.filled[i] > 1 and set(head.row(i)) <= {"..", "..."}:
            raise Refusal("refusal.abridged", line=int(head.lines[i]))
    if len(head) > 2 and all("..." in head.row(i) for i in range(3)):
        raise Refusal("refusal.abridged", line=int(head.lines[0]))


def _has_unnamed_index(names: list[str], header_cells: int, body: Grid, aligned: bool) -> bool:
    """Whether each row starts with a name that has no cell in the header, as R and pandas write."""
    if len(body) < 2 or header_cells != len(names) or (body.lengths != header_cells + 1).any():
        return False
    if ID_NAME.search(names[0]) or (body.extents <= header_cells).all():
        return False
    index = body.column(0)
    if aligned:
        return _all_differ(index)
    # Between commas the extra cell is more often a typo, so only a row counter is believed.
    if not matches(index, r"\d{1,9}").all():
        return False
    numbers = np.asarray(index.cast(pa.int64()))
    return len(body) > 2 and bool(numbers[0] <= 1 and (np.diff(numbers) == 1).all())


def _without_repeats(body: Grid, names: list[str], notes: list[Note]) -> Grid:
    """Drop repeats of the header, which tables that were joined end to end have."""
    again = np.flatnonzero(body.extents == len(names))
    for j, name in enumerate(names):
        again = again[among(body[again].column(j), (name,))]
    if not len(again):
        return body
    notes.append(Note("note.header_again", {"line": int(body.lines[again[0]])}))
    return body[np.delete(np.arange(len(body)), again)]


def _without_total(body: Grid, notes: list[Note]) -> Grid:
    """Drop a last row that is the word "Total" and otherwise only numbers."""
    if len(body) < 2:
        return body
    last = body.row(-1)
    j, word = next((j, cell) for j, cell in enumerate(last) if cell)
    if not TOTAL.fullmatch(word) or among(body[:-1].column(j), (word,)).any():
        return body
    cells = body.cells.slice(body.starts[-1], len(last))
    if look_like_numbers(cells).sum() < body.filled[-1] - 1:
        return body
    notes.append(Note("note.total", {"line": int(body.lines[-1]), "text": word}))
    return body[:-1]


def _width(body: Grid, names: int, header_cells: int, aligned: bool, notes: list[Note]) -> int:
    """The number of columns, having checked each row against it."""
    usual = int(np.quantile(body.extents, 0.5, method="higher"))
    if names:  # past the last name, only a column that the header left room for and most rows fill
        width = max(names, min(usual, header_cells))
        room = max(header_cells, body.usual_length)
    else:
        room = body.usual_length
        width = min(room, int(body.extents.max()))

    def first(rows: Ints) -> dict[str, object]:
        return {"line": int(body.lines[rows[0]]), "cells": cells[rows[0]].item(), "width": width}

    cells = np.where(body.extents > width, body.extents, body.lengths)
    if len(long := np.flatnonzero((body.extents > width) | (body.lengths > room))):
        if body.columns_before is not None:
            cell = cell_name(int(body.lines[long[0]]), body.columns_before + int(cells[long[0]]))
            raise Refusal("refusal.outside_table", cell=cell, width=width)
        raise Refusal("refusal.long_row", **first(long))
    if len(short := np.flatnonzero(body.lengths < width)):
        if aligned or len(body) * width > MAX_BYTES:
            raise Refusal("refusal.short_row", **first(short))
        notes.append(Note("note.short_rows", {"n": len(short), **first(short)}))
    return width


def _all_differ(texts: Texts) -> bool:
    return len(pc.unique(texts)) == len(texts)
