"""One row to ask about: picked from the table, and then changed at will."""

import math
from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st

from dtree_core.data.dataset import Column
from dtree_core.ui.use.subject import Subject
from dtree_core.ui.widgets import bound, literal


def _fill(values: list[float], place: int, value: float | None) -> None:
    values[place] = math.nan if value is None else value


def _table_rows(subject: Subject) -> tuple[Column, ...] | None:
    """Every row of the tree's table, also those that are held out or have no target."""
    fitted, table = subject.fitted, subject.fitted.table
    if table is None:
        return None
    return subject.me.privately("table-rows", fitted, lambda: fitted.features(table))


def row_form(subject: Subject) -> list[Column]:
    """Only the columns that the tree uses are shown."""
    me, fitted = subject.me, subject.fitted
    words, columns, tree = me.words, fitted.template.features, fitted.tree
    rows = subject.new.features if subject.new else _table_rows(subject)
    n = len(rows[0].values) if rows else 0

    def picked(number: int) -> list[float]:
        return [
            float(column.values[number - 1]) if rows else math.nan for column in rows or columns
        ]

    # The row outlasts a change of language or tree, as long as the columns are the same.
    number, values = me.privately(
        "row", (me.opened, me.tree == "file", me.new_rows, n), lambda: ([1], picked(1))
    )

    def pick(new: int) -> None:
        number[0], values[:] = new, picked(new)

    if rows:
        st.number_input(
            words("predict.new_row" if subject.new else "predict.row", n=n),
            1,
            n,
            **bound(f"row-{n}", number[0], pick),
        )
    used = sorted({tree.data.sources[column][0] for column in tree.columns})
    with st.container(key="cells-form"):
        for place in used:
            column, x = columns[place], values[place]
            key, change = (
                f"cell-{place}-{hash((column.name, column.labels))}",
                partial(_fill, values, place),
            )
            if labels := column.labels:
                shown = bound(key, None if math.isnan(x) else int(x), change)
                st.selectbox(
                    literal(column.name),
                    range(len(labels)),
                    None,
                    labels.__getitem__,
                    placeholder=words("rows.missing"),
                    **shown,
                )
            else:
                shown = bound(key, None if math.isnan(x) else x, change)
                st.number_input(
                    literal(column.name),
                    value=None,
                    step=0.1,
                    format="%g",
                    placeholder=words("rows.missing"),
                    **shown,
                )
    return [
        replace(column, values=np.array([x])) for column, x in zip(columns, values, strict=True)
    ]
