"""Splits delimited text, such as CSV, into a grid of cells."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from operator import or_

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from dtree_core.data.cells import SPACES
from dtree_core.data.dataset import Ints
from dtree_core.data.limits import HEAD, MAX_CELL_BYTES
from dtree_core.data.notes import Note, Refusal
from dtree_core.data.reading.grid import Grid, to_arrow
from dtree_core.data.reading.text_limits import QUOTED, check_cells, check_rows
from dtree_core.data.table import trim

SEPARATORS = (",", ";", "\t", "|", "，", " ")
SAMPLE = 10_000  # characters that decide the separator, which is slow work
FENCE = r"(?m)^(?:```|~~~)\w*[ \t]*$"
RULE = r"(?m)^(?=.*\|)[ |:]*-[- |:]*$"  # under a Markdown header
COLUMN_TYPES = r"(?m)^(?: +<\w+>)+ *$"  # under the header of a printed tibble
INDEX_NAME = r"\A(?P<names> +\S.*)\n(?P<index>\S+) *(?=\n)"  # under that of a printed DataFrame
BLOCK = 2**17  # bytes searched at a time, so that they stay in the processor's cache
NEWLINE, QUOTE = b'\n"'
ASCII_SPACES = "".join(filter(str.isascii, SPACES))


def split(text: str, separator: str | None) -> tuple[Grid, str]:
    """The cells and their separator. Lines that are not cells are blanked, to keep the count."""
    check_rows(text)
    if hint := re.match(r'"?sep=(.)"?(?=\n)', text):
        text, separator = text[hint.end() :], separator or hint[1]
    if re.search(FENCE, text[:SAMPLE]):
        text = re.sub(FENCE, "", text)
    text = text.rstrip(" \n\0\x1a") or "\n"  # blank lines at the end are not rows
    if separator in (None, "|") and _is_markdown(text):
        check_cells(text, "|")
        text = re.sub(r"(?m)^[ \t]*\||\|[ \t]*$", "", re.sub(RULE, "", text, count=1))
        grid = _split_plain(text, "|")
        no_rows = np.zeros(0, np.intp)
        return replace(grid, blank_lines=no_rows, blank_lengths=no_rows), "|"
    separator = separator or _find_separator(text)
    check_cells(text, separator)
    if separator == " ":
        return _split_spaces(text), " "
    regular = _split_regular(text, separator) if separator.isascii() else None
    if regular is not None:
        return regular, separator
    if '"' in text:
        return _split_quoted(text, separator), separator
    return _split_plain(text, separator), separator


def _is_markdown(text: str) -> bool:
    rule = re.search(RULE, text[:SAMPLE])
    return rule is not None and text.count("|", 0, rule.start()) <= rule[0].count("|") + 2


def _find_separator(text: str) -> str:
    import clevercsv  # slow to import, and no sample needs it

    text = QUOTED.sub('"x"', text[: 20 * SAMPLE])  # what is inside quotes separates nothing
    lines = text[:SAMPLE].replace("\0", "").split("\n")
    if len(text) > SAMPLE and len(lines) > 1:
        lines.pop()  # cut short
    lines = [_plain_spaces(line).strip(" ") for line in lines[:HEAD] if line.strip()]
    uncommented = [line for line in lines if not re.match(r"#(\s|[^\W\d]+\s|#|$)", line)]
    lines = uncommented if len(uncommented) > 1 else lines
    dialect = clevercsv.Detector().detect("\n".join(lines), delimiters=SEPARATORS)
    if dialect is None:
        raise Refusal("refusal.separator")
    if dialect.delimiter == " " and 2 * sum(" " in line for line in lines) <= len(lines):
        return ","  # one column, with a space here and there
    return dialect.delimiter or ","


def _plain_spaces(text: str) -> str:
    return re.sub("[ \u3000]+", " ", text)


def _lines(text: str) -> pa.Array:
    return pc.split_pattern(pa.array([text]), "\n").flatten()


def _split_plain(text: str, separator: str) -> Grid:
    rows = pc.split_pattern(_lines(text), separator)
    return Grid.of(rows, np.arange(1, len(rows) + 1))


def _byte_positions(data: NDArray[np.uint8], *signs: int) -> NDArray[np.int32]:
    def within(start: int) -> NDArray[np.int32]:
        found = reduce(or_, (data[start : start + BLOCK] == sign for sign in signs))
        return (np.flatnonzero(found) + start).astype(np.int32)

    return np.concatenate([within(start) for start in range(0, len(data), BLOCK)])


def _split_regular(text: str, separator: str) -> Grid | None:
    """Split all at once, unless a quote stands anywhere but around a cell or doubled inside one.

    Separators and the quotes around cells are overwritten by spaces, which are then trimmed.
    """
    data = np.append(np.frombuffer(text.encode(), np.uint8), np.uint8(NEWLINE))
    ends = _byte_positions(data, ord(separator), NEWLINE)
    last = np.flatnonzero(data[ends] == NEWLINE)  # each row's last cell
    breaks = ends[last]
    doubled = False
    if '"' in text:
        quotes = _byte_positions(data, QUOTE)
        beside = data[np.concatenate([quotes[::2] - 1, quotes[1::2] + 1])]
        if len(quotes) % 2 or not np.isin(beside, (ord(separator), NEWLINE, QUOTE)).all():
            return None
        first, after = ends.searchsorted(quotes[::2]), ends.searchsorted(quotes[1::2])
        if (first < after).any():  # some are inside quotes
            ends = ends[quotes.searchsorted(ends) % 2 == 0]
            last = np.flatnonzero(data[ends] == NEWLINE)
        doubled = bool((beside == QUOTE).any())
        data[np.concatenate([quotes[::2], quotes[1::2]])[beside != QUOTE]] = ord(" ")
    data[ends] = ord(" ")
    offsets = np.append(np.int32(0), ends + 1)
    cells = pa.StringArray.from_buffers(len(ends), pa.py_buffer(offsets), pa.py_buffer(data))
    cells = pc.ascii_trim(cells, ASCII_SPACES) if text.isascii() else trim(cells)
    cells = pc.replace_substring(cells, '""', '"') if doubled else cells
    lines = np.append(1, breaks.searchsorted(ends[last]) + 2)
    return Grid.cut(cells, np.append(0, last + 1), lines[:-1], _line_break_notes(lines))


def _split_spaces(text: str) -> Grid:
    """Split at spaces. If runs of spaces alone line the columns up, single ones stay in cells."""
    text = re.sub(COLUMN_TYPES, "", text, count=1)
    text = re.sub(INDEX_NAME, r"\g<index> \g<names>\n", text)
    indented = np.asarray(pc.starts_with(_lines(text), " "))
    lines = trim(_lines(text))
    wide = pc.split_pattern_regex(lines, r"[ \t\x{3000}]{2,}|[\t\x{3000}]")
    grid = Grid.of(wide, np.arange(1, len(lines) + 1))
    lengths = grid.lengths.copy()
    indented = indented[grid.lines - 1]
    if len(grid) > 1 and indented[0] and not indented[1:].any() and lengths[0] < lengths[1]:
        lengths[0] += 1  # a printed DataFrame's index has no name
    if '"' not in text and len(grid) and lengths.min() == lengths.max() > 1:
        return grid
    return _split_quoted(_plain_spaces("\n".join(lines.to_pylist()).replace("\t", " ")), " ")


def _split_quoted(text: str, separator: str) -> Grid:
    if '" ' in text and separator != " ":
        text = re.sub(f'" +(?={re.escape(separator)}|$)', '"', text, flags=re.MULTILINE)
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_BYTES))  # one for the whole process
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    starts = [1]

    def rows() -> Iterator[list[str]]:
        for row in reader:
            starts.append(reader.line_num + 1)
            yield row

    try:
        cells = to_arrow(rows())
    except csv.Error:
        raise Refusal("refusal.quote", line=starts[-1]) from None
    lines = np.array(starts)
    return Grid.of(cells, lines[:-1], _line_break_notes(lines))


def _line_break_notes(lines: Ints) -> tuple[Note, ...]:
    """A note on rows that span lines. `lines` has each row's start, and then the end."""
    tall = lines[:-1][np.diff(lines) > 1]
    return (Note("note.line_break", {"n": len(tall), "line": int(tall[0])}),) if len(tall) else ()
