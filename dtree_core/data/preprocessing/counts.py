"""A column of counts, which says how many rows each line of a table stands for."""

import re

import numpy as np

from dtree_core.data.cells import lowered
from dtree_core.data.dataset import Ints
from dtree_core.data.limits import MAX_ROWS
from dtree_core.data.notes import Refusal
from dtree_core.data.preprocessing.numeric import read_numbers
from dtree_core.data.table import Field, Table

COUNT_NAME = re.compile(
    r"counts?|cnt|n|freq|frequency|(number|no\.?|#) ?of (instances|cases|rows|records|people)"
    r"|[计計][数數]|[频頻][数數]|人[数數]|[个個][数數]|(样本|樣本|实例)[数數]量?"
)


def read_counts(table: Table, field: Field, rows: Ints) -> Ints:
    """Some lines' counts. Each must be a whole number from 0, and not all 0."""
    counts = read_numbers(table, field).values[rows]
    bad = ~((counts >= 0) & (counts == np.floor(counts)))
    if bad.any() or not counts.any():
        raise Refusal("counts.bad", column=field.name, line=table.lines[rows[bad.argmax()]])
    if counts.sum() > MAX_ROWS:
        raise Refusal("counts.too_many", column=field.name, most=MAX_ROWS)
    return counts.astype(np.intp)


def likely_count_column(table: Table) -> str | None:
    """A column that is named like a count, and can be read as one."""
    for field in table.fields if len(table.fields) > 2 else ():
        if COUNT_NAME.fullmatch(lowered(field.name)):
            try:
                read_counts(table, field, np.arange(len(table)))
            except Refusal:
                continue
            return field.name
    return None
