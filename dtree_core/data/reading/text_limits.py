"""Refuses text that is past a limit, before it is split into cells."""

import re
from collections.abc import Iterator
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dtree_core.data import limits
from dtree_core.data.cells import SPACES
from dtree_core.data.limits import HEAD, MAX_CELL_BYTES, MAX_LINE_BYTES, check_size
from dtree_core.data.notes import Refusal
from dtree_core.data.table import excerpt

QUOTED = re.compile(r'(?<![^\n,;\t|， ])"(?:[^"]++|"")*+"(?![^\n,;\t|， ])')
_UP_TO_LONE_QUOTE = re.compile(r'(?:[^"]++|"")*+')


def first_long_line(data: bytes) -> int | None:
    """The number of the first line that is over the limit, if there is one."""
    start = 0
    while (end := start + MAX_LINE_BYTES + 1) <= len(data):
        last_break = data.rfind(b"\n", start, end)
        if last_break < 0:
            last_break = data.rfind(b"\r", start, end)
        if last_break < 0:
            return 1 + (data.count(b"\n", 0, start) or data.count(b"\r", 0, start))
        start = last_break + 1
    return None


def check_rows(text: str) -> None:
    """Refuse too many lines or rows. A blank line is not a row."""
    n_lines = text.count("\n")
    check_size(lines=n_lines)
    if n_lines - HEAD <= limits.MAX_ROWS:
        return
    rows = quotes = 0
    for lines in _batches_of_lines(text):
        so_far = quotes + np.cumsum(np.asarray(pc.count_substring(lines, '"')))
        filled = np.asarray(pc.match_substring_regex(lines, r"[\pL\pN]"))
        rows += int((filled & (so_far % 2 == 0)).sum())  # after an odd number, a cell runs on
        quotes = int(so_far[-1])
        check_size(rows=rows - HEAD)


def check_cells(text: str, separator: str) -> None:
    """Refuse too many columns, too many cells on a line or in all, and too long a cell."""
    _check_columns(text, separator)
    _check_cells_per_line(text, separator)
    if len(text) > limits.MAX_TEXT_CELLS and separator != " ":
        _check_cells_in_all(text, separator)
    # Every long cell has one of these positions in its first half, so few need to be looked at.
    for position in range(1, len(text), MAX_CELL_BYTES // 2):
        _check_quoted_cell_at(position, text, separator)
        _check_plain_cell_at(position, text, separator)


def _batches_of_lines(text: str) -> Iterator[pa.Array]:
    start = 0
    while start < len(text):
        end = _line_end(text, start + MAX_LINE_BYTES)
        yield pc.split_pattern(pa.array([text[start:end]]), "\n").flatten()
        start = end + 1


def _line_end(text: str, position: int) -> int:
    end = text.find("\n", position)
    return len(text) if end < 0 else end


def _line_number(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


def _without_quoted(text: str) -> str:
    """Replace each quoted cell by one letter, even if the text ends inside it."""
    return QUOTED.sub("x", text + '"' if text.count('"') % 2 else text)


def _check_columns(text: str, separator: str) -> None:
    """Count the columns of the first lines. Empty ones at the end do not count."""
    first_lines = re.compile(r".*\n?").finditer(text, 0, _line_end(text, MAX_LINE_BYTES))
    head = "".join(line[0] for line in islice(first_lines, HEAD))
    if separator == " " and re.search("  |[\t\u3000]", head):
        return  # where columns are lined up, a single space may be inside a cell
    lines = _without_quoted(head).split("\n")
    check_size(columns=max(line.rstrip(separator + SPACES).count(separator) for line in lines) + 1)


def _check_cells_per_line(text: str, separator: str) -> None:
    limit = limits.MAX_LINE_CELLS
    start = 0
    while start + limit <= len(text):
        last_break = text.rfind("\n", start, start + limit)
        if last_break >= 0:  # the lines up to it are too short to have that many cells
            start = last_break + 1
            continue
        end = _line_end(text, start)
        if text.count(separator, start, end) >= limit:
            opening = '"' if text.count('"', 0, start) % 2 else ""  # a cell may run on into it
            cells = _without_quoted(opening + text[start:end]).count(separator) + 1
            if cells > limit:
                line = _line_number(text, start)
                raise Refusal("refusal.crowded_line", line=line, n=cells, limit=limit)
        start = end + 1


def _check_cells_in_all(text: str, separator: str) -> None:
    separators, breaks = text.count(separator), text.count("\n")
    if separators + breaks == len(text):
        raise Refusal("refusal.empty")
    if separators + breaks > limits.MAX_TEXT_CELLS:
        raise Refusal("refusal.too_many_cells", limit=limits.MAX_TEXT_CELLS)


def _distance_to_lone_quote(text: str, start: int) -> int:
    """How far off the next quote that is not doubled is. The search ends past a cell's limit."""
    match = _UP_TO_LONE_QUOTE.match(text, start, start + MAX_CELL_BYTES + 1)
    return match.end() - start if match else 0


def _check_quoted_cell_at(position: int, text: str, separator: str) -> None:
    if text.find('"', max(position - MAX_CELL_BYTES, 0), position) < 0:
        return
    if _distance_to_lone_quote(text, position) < MAX_CELL_BYTES // 2:
        return
    backwards = text[max(position - MAX_CELL_BYTES, 0) : position][::-1]
    start = position - _distance_to_lone_quote(backwards, 0)
    if not text.endswith('"', 0, start):
        return
    before = text[text.rfind("\n", 0, start) + 1 : start - 1]  # on the quote's line
    starts_cell = re.search(f"(^|{re.escape(separator)}) *$", before[-100:])
    too_long = starts_cell and _distance_to_lone_quote(text, start) > MAX_CELL_BYTES
    if too_long and text.count('"', 0, start) % 2:  # an even quote closes a cell
        line, words = _line_number(text, start), _first_words(text[start : start + MAX_CELL_BYTES])
        limit = limits.MAX_CELL_MEGABYTES
        raise Refusal("refusal.long_quoted_cell", line=line, text=words, limit=limit)


def _check_plain_cell_at(position: int, text: str, separator: str) -> None:
    line_start = text.rfind("\n", 0, position) + 1
    start = max(line_start, text.rfind(separator, line_start, position) + 1)
    end = start + MAX_CELL_BYTES + 1
    if end <= len(text) and all(text.find(sign, start, end) < 0 for sign in ("\n", separator, '"')):
        raise long_cell(_line_number(text, start), text[start:end])


def _first_words(cell: str) -> str:
    return excerpt(cell).replace("\n", " ")


def long_cell(line: int, text: str) -> Refusal:
    words = _first_words(text)
    return Refusal("refusal.long_cell", line=line, text=words, limit=limits.MAX_CELL_MEGABYTES)
