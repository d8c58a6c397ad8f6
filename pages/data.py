"""Data: was my table read correctly, and what am I predicting?"""

from dataclasses import replace

import streamlit as st

from dtree_core.explain.reading import column_summaries
from dtree_core.ui.link import write_link
from dtree_core.ui.settings import columns_in_use
from dtree_core.ui.shell import open_screen, page
from dtree_core.ui.table_view import table_view
from dtree_core.ui.toolbar import credit, table_picker
from dtree_core.ui.upload import uploader
from dtree_core.ui.visit import Source
from dtree_core.ui.widgets import bound, literal, show_refusal

me = open_screen("data")
words, table, data = me.words, me.table, me.data
choices, view = st.columns([1, 2.3], gap="medium")

with choices:
    uploader(me)
    show_refusal()
    table_picker(me, labelled=True)
    st.selectbox(
        words("data.target"),
        range(len(table.names)),
        format_func=table.names.__getitem__,
        **bound(
            f"target-{hash(table.names)}",
            table.names.index(data.target.name),
            lambda place: me.use(Source(me.source.table, place)),
        ),
    )
    if any(note.key.startswith("note.as_") for note in data.notes) or me.source.task:
        st.segmented_control(
            words("data.task"),
            ["classification", "regression"],
            format_func=lambda task: words(f"data.{task}"),
            required=True,
            **bound(
                "task",
                "classification" if data.classes else "regression",
                lambda task: me.use(replace(me.source, task=task)),
            ),
        )
    columns_in_use(me)
    if st.button(words("data.grow"), type="primary", width="stretch"):
        st.switch_page(page("grow"))
    credit(me)

with view:
    if data.notes:
        with st.container(height=130 if len(data.notes) > 4 else "content", border=False):
            st.markdown("\n".join(f"- {literal(words.note(note))}" for note in data.notes))
    table_view(table, data, column_summaries(table, data, words), words)

write_link(me)
