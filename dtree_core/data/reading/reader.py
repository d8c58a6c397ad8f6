"""Reads a table from bytes, a file, a sample's name or a DataFrame."""

import os
import tomllib
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from dtree_core.data.declarations import with_signature
from dtree_core.data.limits import MAX_BYTES, check_size
from dtree_core.data.notes import Note, Refusal
from dtree_core.data.options import ReadingOptions
from dtree_core.data.paths import HOME
from dtree_core.data.preprocessing.numeric import shown_mark
from dtree_core.data.reading.arff import is_arff, read_arff
from dtree_core.data.reading.dataframe import from_dataframe
from dtree_core.data.reading.decoding import decode, encoding_name, foreign_words
from dtree_core.data.reading.delimited import split
from dtree_core.data.reading.grid_to_table import grid_to_table
from dtree_core.data.reading.workbook import is_workbook, read_sheet
from dtree_core.data.synthetic import TOYS, toy
from dtree_core.data.table import CellOptions, Table

SAMPLES = HOME / "datasets"
SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " "}
Readable = str | os.PathLike[str] | bytes | pd.DataFrame | Table


@dataclass(frozen=True)
class Layout:
    """How a file is written. What is None is guessed."""

    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    header: int | None = None  # the line that holds the names, or 0 if none does
    lang: str = "en"  # the user's, which helps to guess the encoding


def parse(data: bytes, layout: Layout) -> Table:
    """Read a file's bytes. The content decides the format."""
    check_size(size=len(data))
    if data.isspace():
        raise Refusal("refusal.empty")
    if is_workbook(data):
        grid, sheet, sheets = read_sheet(data, layout.sheet)
        return replace(grid_to_table(grid, layout.header), sheet=sheet, sheets=sheets)
    separator = SEPARATOR_NAMES.get(layout.separator or "", layout.separator)
    if separator is not None and (len(separator) != 1 or separator in '"\r\n'):
        raise Refusal("refusal.reading_option", option="separator", value=separator)
    text, encoding = decode(data, layout.encoding, layout.lang)
    if not text or text.isspace():
        raise Refusal("refusal.empty")
    if is_arff(text):
        table = read_arff(text)
    else:
        grid, separator = split(text, separator)
        table = grid_to_table(grid, layout.header, aligned=separator == " ")
        mark = shown_mark(table.fields)
        likely = "," if separator == ";" else "."
        known = bool(mark) or separator == ","
        table = replace(table, decimal=mark or likely, decimal_known=known, separator=separator)
    if encoding.lower().startswith("utf"):
        return replace(table, encoding=encoding)
    if text.isascii():  # UTF-8 reads it as well as any code page
        return replace(table, encoding="utf-8")
    note = Note("note.encoding", {"encoding": encoding_name(encoding), "text": foreign_words(text)})
    return replace(table, encoding=encoding, notes=(note, *table.notes))


@cache
def sample_catalogue() -> dict[str, Any]:
    return tomllib.loads((SAMPLES / "catalogue.toml").read_text("utf-8"))


def _samples() -> dict[str, Path]:
    return {sample.stem: sample for sample in SAMPLES.glob("*.csv")}


def file_path(name: str) -> Path:
    """The path of a file, or of the sample of that name if there is no such file."""
    samples = _samples()
    return samples[name] if name in samples and not Path(name).is_file() else Path(name)


def file_content(name: str) -> bytes:
    path = file_path(name)
    try:
        with path.open("rb") as file:
            check_size(size=os.fstat(file.fileno()).st_size)
            return file.read(MAX_BYTES + 1)
    except FileNotFoundError:
        known = sorted([*_samples(), *TOYS])
        raise Refusal("refusal.no_file", path=name, samples=known) from None
    except Refusal:
        raise
    except (OSError, ValueError):
        raise Refusal("refusal.unreadable", path=name) from None


def _as_sample(layout: Layout) -> Layout:
    """Every sample is UTF-8 with commas, so the slow guesses are not needed."""
    separator = "," if layout.separator is None else layout.separator
    return replace(layout, encoding=layout.encoding or "utf-8", separator=separator)


def _markers(given: Collection[str]) -> tuple[str, ...]:
    markers = [given] if isinstance(given, str | int | float) else given
    return tuple(str(marker).strip() for marker in markers)


@dataclass(frozen=True)
class ReadingArguments(ReadingOptions):
    """The parameters of `read_table`."""

    source: Readable
    lang: str = field(default="en", kw_only=True)


@with_signature(ReadingArguments)
def read_table(source: Readable, *, lang: str = "en", **given: Any) -> Table:
    """Read a DataFrame, bytes, a file, or the sample of that name if there is no such file."""
    options = ReadingOptions(**given)
    if isinstance(source, pd.DataFrame):
        source = from_dataframe(source)
    elif isinstance(source, str) and source in TOYS and not Path(source).is_file():
        source = toy(source)
    elif not isinstance(source, Table):
        data = source if isinstance(source, bytes) else file_content(os.fspath(source))
        layout = Layout(options.encoding, options.separator, options.sheet, options.header, lang)
        path = None if isinstance(source, bytes) else file_path(os.fspath(source))
        if path and path.parent == SAMPLES:
            notation = (
                sample_catalogue()["sample"].get(path.stem, {}).get("notation", Table.notation)
            )
            source = replace(parse(data, _as_sample(layout)), notation=notation)
        else:
            source = parse(data, layout)
    missing, not_missing = _markers(options.missing), _markers(options.not_missing)
    cell_options = CellOptions(options.decimal, options.keep_case, missing, not_missing)
    return source.with_cell_options(cell_options)
