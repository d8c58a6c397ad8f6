"""The ways in: bytes, a file, a sample's name or a DataFrame."""

import os
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

import pandas as pd

from dtree_core.data.delimited import split
from dtree_core.data.frame import from_frame
from dtree_core.data.home import HOME
from dtree_core.data.limits import MAX_BYTES, check_size
from dtree_core.data.notes import Note, Refusal
from dtree_core.data.numbers import shown_mark
from dtree_core.data.shape import shape
from dtree_core.data.table import GAPS, Table
from dtree_core.data.text import decode

SAMPLES = HOME / "datasets"


def read_bytes(
    data: bytes,
    *,
    encoding: str | None = None,
    separator: str | None = None,
    header: int | None = None,
    decimal: str | None = None,
    keep_case: bool = False,
    not_missing: Collection[str] = (),
) -> Table:
    """Read a text table. Each option replaces a guess.

    `header` is the line that holds the names, or 0 if none does. `decimal` settles columns such
    as 1,250 that fit both marks. `not_missing` lists gap markers that are real values.
    """
    check_size(size=len(data))
    if separator is not None and (len(separator) != 1 or separator in '"\r\n'):
        raise Refusal("refusal.reading_option", option="separator", value=separator)
    if decimal not in (None, ".", ","):
        raise Refusal("refusal.reading_option", option="decimal", value=decimal)
    text, encoding = decode(data, encoding)
    if not text or text.isspace():
        raise Refusal("refusal.empty")
    grid, separator = split(text, separator)
    table = shape(grid, header, aligned=separator == " ")
    notes = table.notes
    if not encoding.lower().startswith("utf"):
        if text.isascii():
            encoding = "utf-8"  # which reads it as well as any code page
        else:
            notes = (Note("note.encoding", {"encoding": encoding}), *notes)
    decimal = decimal or shown_mark(table.fields)
    return replace(
        table,
        notes=notes,
        decimal=decimal or ("," if separator == ";" else "."),
        decimal_known=decimal is not None or separator == ",",
        keep_case=keep_case,
        markers=GAPS - (set(not_missing) - {""}),
        encoding=encoding,
        separator=separator,
    )


def read_table(source: str | os.PathLike[str] | pd.DataFrame | Table) -> Table:
    """Read a DataFrame, a file, or the sample of that name if there is no such file."""
    if isinstance(source, Table):
        return source
    if isinstance(source, pd.DataFrame):
        return from_frame(source)
    name, path = os.fspath(source), Path(source)
    samples = {sample.stem: sample for sample in SAMPLES.glob("*.csv")}
    if name in samples and not path.is_file():
        path = samples[name]
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except FileNotFoundError:
        raise Refusal("refusal.no_file", path=name, samples=sorted(samples)) from None
    except (OSError, ValueError):
        raise Refusal("refusal.unreadable", path=name) from None
    return read_bytes(data)
