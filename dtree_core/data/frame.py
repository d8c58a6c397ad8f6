"""A DataFrame to a table. Numbers never pass through text."""

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api.types import is_float_dtype, is_integer_dtype

from dtree_core.data.header import unique_names
from dtree_core.data.limits import check_size
from dtree_core.data.notes import Note, Refusal
from dtree_core.data.table import Field, Table, trim

EXACT = 2**53  # past this, whole numbers that differ can share a float


def from_frame(frame: pd.DataFrame) -> Table:
    if frame.empty:
        raise Refusal("refusal.no_rows" if len(frame.columns) else "refusal.empty")
    check_size(rows=len(frame), columns=len(frame.columns))
    notes: list[Note] = []
    names = unique_names([str(name) for name in frame.columns], notes)
    fields = (_field(name, series) for name, (_, series) in zip(names, frame.items(), strict=True))
    return Table(tuple(fields), np.arange(1, len(frame) + 1), tuple(notes))


def _field(name: str, series: "pd.Series[float]") -> Field:
    whole = is_integer_dtype(series.dtype)
    if whole or is_float_dtype(series.dtype):
        values = series.to_numpy(np.float64, copy=True, na_value=np.nan)
        if not (whole and (np.abs(values) >= EXACT).any()):
            values.flags.writeable = False
            return Field(name, values)
    categorical = isinstance(series.dtype, pd.CategoricalDtype)
    source = series.astype(object) if categorical else series  # or a gap would turn 2 into 2.0
    texts = pa.table({name: source.astype("str")})[0].combine_chunks()
    cells = trim(texts.cast(pa.string()).fill_null(""))
    return Field(name, cells, "categorical" if categorical else None)
