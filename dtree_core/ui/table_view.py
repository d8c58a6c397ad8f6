"""The first rows of a table, under what was made of each column."""

from collections.abc import Mapping

import streamlit as st

from dtree_core.data.dataset import Dataset
from dtree_core.data.table import Table
from dtree_core.draw.style import render
from dtree_core.explain.words import Words

MOST_CELLS, MOST_ROWS = 6000, 200


def table_view(table: Table, data: Dataset, about: Mapping[str, str], words: Words) -> None:
    rows = table.preview(min(MOST_ROWS, MOST_CELLS // len(table.names))).to_numpy().tolist()
    roles = {column.name: "" for column in data.features} | {data.target.name: "target"}
    columns = [(name, about[name], roles.get(name, "off")) for name in table.names]
    st.html(render("table.html", columns=columns, rows=rows))
    size = words("reading.size", n=len(table), columns=len(columns))
    st.caption(
        size if len(rows) == len(table) else words("data.first_rows", size=size, n=len(rows))
    )
