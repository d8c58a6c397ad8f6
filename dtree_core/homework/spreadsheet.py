"""Lines of text as a CSV file in which no cell is taken for a formula."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from dtree_core.data.editing import to_csv
from dtree_core.data.table import Field, Table


def spreadsheet(header: Sequence[str], lines: Sequence[Sequence[str]]) -> bytes:
    columns = zip(header, zip(*lines, strict=True), strict=True)
    fields = tuple(Field(name, pa.array(cells, pa.string())) for name, cells in columns)
    return to_csv(Table(fields, np.arange(len(lines)) + 1))
