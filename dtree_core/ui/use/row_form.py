"""One row to ask about: picked from the table, and then changed at will."""

import json
import math
from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st

from dtree_core.data.dataset import Column
from dtree_core.training.fitted import Fitted
from dtree_core.ui.state.cache import cached
from dtree_core.ui.state.choices import CELLS, ROW
from dtree_core.ui.use.selected_model import SelectedModel
from dtree_core.ui.widgets import bound, literal

Row = tuple[float | None, ...]  # a number or a label's code for each column, or None for a gap


def as_columns(fitted: Fitted, row: Row) -> list[Column]:
    pairs = zip(fitted.template.features, row, strict=True)
    return [replace(column, values=np.array([x], np.float64)) for column, x in pairs]


@cached()
def _table_rows(fitted: Fitted) -> tuple[Column, ...] | None:
    """Every row of the tree's table, also those that are held out or have no target."""
    return None if fitted.table is None else fitted.features(fitted.table)


def _typed(text: str, shape: list[int]) -> dict[str, float | None]:
    """The cells that have been changed, by place. They lapse if the columns are other ones."""
    try:
        stored_shape, cells = json.loads(text)
    except (ValueError, TypeError):
        return {}
    return cells if stored_shape == shape else {}


def row_form(selected: SelectedModel) -> Row:
    """Only the columns that the tree uses are shown."""
    session, fitted = selected.session, selected.fitted
    tr, columns, tree = session.tr, fitted.template.features, fitted.tree
    rows = selected.new.features if selected.new else _table_rows(fitted)
    n = len(rows[0].values) if rows else 0
    number, shape = min(session[ROW], n), [len(column.codes()) for column in columns]
    values = [float(column.values[number - 1]) if rows else math.nan for column in rows or columns]
    typed = _typed(session[CELLS], shape)
    row = tuple(typed.get(str(i), None if math.isnan(x) else x) for i, x in enumerate(values))

    def pick(number: int) -> None:
        session[ROW], session[CELLS] = number, ""

    def fill(place: int, value: float | None) -> None:
        session[CELLS] = json.dumps([shape, _typed(session[CELLS], shape) | {str(place): value}])

    if rows:
        label = tr("predict.new_row" if selected.new else "predict.row", n=n)
        st.number_input(label, 1, n, **bound(f"row-{n}", number, pick))
    used = sorted({tree.data.sources[column][0] for column in tree.columns})
    with st.container(key="cells-form"):
        for place in used:
            column, x, change = columns[place], row[place], partial(fill, place)
            key = f"cell-{place}-{hash((column.name, column.labels))}"
            if labels := column.labels:
                shown = bound(key, None if x is None else int(x), change)
                st.selectbox(
                    literal(column.name),
                    range(len(labels)),
                    None,
                    labels.__getitem__,
                    placeholder=tr("rows.missing"),
                    **shown,
                )
            else:
                shown = bound(key, x, change)
                st.number_input(
                    literal(column.name),
                    value=None,
                    step=0.1,
                    format="%g",
                    placeholder=tr("rows.missing"),
                    **shown,
                )
    return row
