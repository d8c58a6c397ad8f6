"""Tells comment lines from values and column names that also start with #."""

import numpy as np
import pyarrow.compute as pc

from dtree_core.data.notes import Note
from dtree_core.data.reading.grid import Grid
from dtree_core.data.reading.header import find_top, votes
from dtree_core.data.table import MISSING_MARKERS, among, excerpt, matches


def without_comments(grid: Grid, header: int | None, notes: list[Note]) -> Grid:
    """Drop each # line that is prose, has an unusual number of cells, or leads the file."""
    if not len(grid):
        return grid
    first = grid.column(0)
    marked = np.asarray(pc.starts_with(first, "#"))
    if not marked.any():
        return grid
    marked = marked & ~among(first, MISSING_MARKERS) & (grid.lines != header)
    prose = matches(first, r"(?s)#+\s+\D.*")
    if (marked | prose).all():
        return grid
    fits = grid.lengths == grid[~prose].usual_length
    leads = np.logical_and.accumulate(marked)
    is_value = (marked & fits & ~prose & ~leads).any()  # the column holds such cells as #12
    comment = marked & (prose | ~fits | (leads & ~is_value))
    if not comment.any():
        return grid

    rows = np.flatnonzero(~comment)
    top = find_top(grid[rows])
    above = rows[top] - 1
    if header is None and above >= 0 and votes(grid[rows[top:]]).data:  # no names there
        if fits[above]:
            comment[above] = False  # such as "# of rooms"
        elif grid.row(above)[0] == "#" and grid.lengths[above] == grid.lengths[above + 1] + 1:
            comment[above] = False
            grid = grid.without_first_cell(above)  # as NumPy writes a header
    if comment.any():
        text = excerpt(" ".join(grid.row(int(comment.argmax()))))
        notes.append(Note("note.comments", {"n": int(comment.sum()), "text": text}))
    return grid[~comment]
