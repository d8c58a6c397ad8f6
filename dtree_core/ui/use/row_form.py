"""A form for the row to predict, which starts as a row of the table and can then be changed."""

import json
import math
from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st

from dtree_core.data.dataset import Column
from dtree_core.training.fitted import Fitted
from dtree_core.ui.bindings import bind
from dtree_core.ui.state.cache import cached
from dtree_core.ui.state.choices import CELLS, ROW
from dtree_core.ui.status import escape_markdown
from dtree_core.ui.use.selected_model import SelectedModel
from dtree_core.ui.widgets import select

FormRow = tuple[float | None, ...]  # by column: a number, a label's code, or None if missing


def as_columns(fitted: Fitted, row: FormRow) -> list[Column]:
    pairs = zip(fitted.template.features, row, strict=True)
    return [replace(column, values=np.array([x], np.float64)) for column, x in pairs]


@cached()
def _table_rows(fitted: Fitted) -> tuple[Column, ...] | None:
    """Every row of the tree's table, also those that are held out or have no target."""
    return None if fitted.table is None else fitted.features(fitted.table)


def _changed_cells(text: str, shape: list[int]) -> dict[str, float | None]:
    """The cells that the user has changed, by position. They are dropped if the columns differ."""
    try:
        stored_shape, cells = json.loads(text)
    except (ValueError, TypeError):
        return {}
    return cells if stored_shape == shape else {}


def row_form(selected: SelectedModel) -> FormRow:
    """Draw a control for each column that the tree uses, and return the whole row."""
    session, fitted = selected.session, selected.fitted
    tr, columns, tree = session.tr, fitted.template.features, fitted.tree
    rows = selected.new.features if selected.new else _table_rows(fitted)
    n = len(rows[0].values) if rows else 0
    number = min(session[ROW], n)
    shape = [len(column.codes()) for column in columns]
    values = [float(column.values[number - 1]) if rows else math.nan for column in rows or columns]
    typed = _changed_cells(session[CELLS], shape)
    row = tuple(typed.get(str(i), None if math.isnan(x) else x) for i, x in enumerate(values))

    def pick(number: int) -> None:
        session[ROW] = number
        session[CELLS] = ""

    def fill(place: int, value: float | None) -> None:
        cells = _changed_cells(session[CELLS], shape) | {str(place): value}
        session[CELLS] = json.dumps([shape, cells])

    if rows:
        label = tr("predict.new_row" if selected.new else "predict.row", n=n)
        st.number_input(label, 1, n, **bind(f"row-{n}", number, pick))
    used = sorted({tree.data.sources[column][0] for column in tree.columns})
    with st.container(key="cells-form"):
        for place in used:
            column, x, change = columns[place], row[place], partial(fill, place)
            key = f"cell-{place}-{hash((column.name, column.labels))}"
            label, hint = escape_markdown(column.name), tr("rows.missing")
            if column.labels:
                titles = dict(enumerate(column.labels))
                binding = bind(key, None if x is None else int(x), change)
                select(label, titles, searchable=True, index=None, placeholder=hint, **binding)
            else:
                binding = bind(key, x, change)
                st.number_input(
                    label, value=None, step=0.1, format="%g", placeholder=hint, **binding
                )
    return row
