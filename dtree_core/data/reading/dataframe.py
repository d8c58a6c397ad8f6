"""Turns a DataFrame into a table. Numbers never pass through text."""

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api.types import is_float_dtype, is_integer_dtype

from dtree_core.data.limits import check_size
from dtree_core.data.notes import Note, Refusal
from dtree_core.data.reading.header import unique_names
from dtree_core.data.table import Field, Table, trim

EXACT = 2**53  # past this, whole numbers that differ can share a float


def from_dataframe(frame: pd.DataFrame, copy: bool = True) -> Table:
    """Without `copy`, the table changes if the frame does, so it must not be kept."""
    if frame.empty:
        raise Refusal("refusal.no_rows" if len(frame.columns) else "refusal.empty")
    check_size(rows=len(frame), columns=len(frame.columns))
    notes: list[Note] = []
    names = unique_names([str(name) for name in frame.columns], notes)
    pairs = zip(names, frame.items(), strict=True)
    fields = (_field(name, series, copy) for name, (_, series) in pairs)
    return Table(tuple(fields), np.arange(1, len(frame) + 1), tuple(notes))


def _field(name: str, series: "pd.Series[float]", copy: bool) -> Field:
    whole = is_integer_dtype(series.dtype)
    if whole or is_float_dtype(series.dtype):
        values = series.to_numpy(np.float64, copy=copy, na_value=np.nan).view()
        if not (whole and (np.abs(values) >= EXACT).any()):
            values.flags.writeable = False
            return Field(name, values)
    if isinstance(series.dtype, pd.CategoricalDtype):
        codes = series.cat.codes.to_numpy()
        labels = trim(pa.array(map(str, series.cat.categories), pa.string()))
        cells = labels.take(pa.array(codes, mask=codes < 0)).fill_null("")
        return Field(name, cells, "categorical")
    texts = pa.table({name: series.astype("str")})[0].combine_chunks()
    return Field(name, trim(texts.cast(pa.string()).fill_null("")))
