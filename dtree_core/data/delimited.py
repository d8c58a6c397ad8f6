"""Delimited text to a grid of cells."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice

import clevercsv
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dtree_core.data.grid import Grid
from dtree_core.data.limits import HEAD, check_size
from dtree_core.data.notes import Note, Refusal
from dtree_core.data.table import trim

SEPARATORS = (",", ";", "\t", "|", "，", " ")
SAMPLE = 10_000  # characters that decide the separator, which is slow work
FENCE = r"(?m)^(?:```|~~~)\w*[ \t]*$"
RULE = r"(?m)^(?=.*\|)[ |:]*-[- |:]*$"  # under a Markdown header
BATCH = 1_000  # rows held as Python strings at a time
ROW = pa.list_(pa.string())


def split(text: str, separator: str | None) -> tuple[Grid, str]:
    """The cells and their separator. Lines that are not cells are blanked, to keep the count."""
    check_size(rows=text.count("\n") // 2 - HEAD)  # even if every other line is blank
    if hint := re.match(r'"?sep=(.)"?(?=\n)', text):
        text, separator = text[hint.end() :], separator or hint[1]
    if re.search(FENCE, text[:SAMPLE]):
        text = re.sub(FENCE, "", text)
    if separator in (None, "|") and _is_markdown(text):
        text = re.sub(r"(?m)^[ \t]*\||\|[ \t]*$", "", re.sub(RULE, "", text, count=1))
        return _split_plain(text, "|"), "|"
    separator = separator or _find_separator(text)
    if separator == " ":
        return _split_spaces(text), " "
    if '"' in text:
        return _split_quoted(text, separator), separator
    return _split_plain(text, separator), separator


def _is_markdown(text: str) -> bool:
    rule = re.search(RULE, text[:SAMPLE])
    return rule is not None and text.count("|", 0, rule.start()) <= rule[0].count("|") + 2


def _find_separator(text: str) -> str:
    lines = text[:SAMPLE].replace("\0", "").split("\n")
    if len(text) > SAMPLE and len(lines) > 1:
        lines.pop()  # cut short
    lines = [_plain_spaces(line).strip(" ") for line in lines[:HEAD] if line.strip()]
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


def _split_spaces(text: str) -> Grid:
    """Where wide gaps alone line the columns up, a single space is part of a cell."""
    lines = trim(_lines(text))
    wide = pc.split_pattern_regex(lines, r"[ \t\x{3000}]{2,}|[\t\x{3000}]")
    grid = Grid.of(wide, np.arange(1, len(lines) + 1))
    if '"' not in text and grid.lengths.min() == grid.lengths.max() > 1:
        return grid
    return _split_quoted(_plain_spaces("\n".join(lines.to_pylist()).replace("\t", " ")), " ")


def _split_quoted(text: str, separator: str) -> Grid:
    if '" ' in text and separator != " ":
        text = re.sub(f'" +(?={re.escape(separator)}|$)', '"', text, flags=re.MULTILINE)
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    starts = [1]

    def rows() -> Iterator[list[str]]:
        for row in reader:
            starts.append(reader.line_num + 1)
            yield row

    batches, source = [pa.array([], ROW)], rows()
    try:
        while batch := list(islice(source, BATCH)):
            batches.append(pa.array(batch, ROW))
    except csv.Error:
        raise Refusal("refusal.quote", line=starts[-1]) from None
    lines = np.array(starts)
    tall = lines[:-1][np.diff(lines) > 1]
    notes = (Note("note.line_break", {"n": len(tall), "line": int(tall[0])}),) if len(tall) else ()
    return Grid.of(pa.concat_arrays(batches), lines[:-1], notes)
