"""Data: was my table read correctly, and what am I predicting?"""

from functools import partial

import streamlit as st

from dtree_core.data.editing import to_csv
from dtree_core.draw.style import render
from dtree_core.ui.data import grid, style
from dtree_core.ui.data.columns import column_controls
from dtree_core.ui.data.guesses import guesses, refusal
from dtree_core.ui.data.intake import intake
from dtree_core.ui.data.target import target_controls
from dtree_core.ui.link import write_link
from dtree_core.ui.shell import open_screen, page
from dtree_core.ui.toolbar import credit, table_picker
from dtree_core.ui.widgets import download, progress, show_refusal

me = open_screen("data")
style()
with progress("data.reading"):
    me.take_offer()
words, table, data, source = me.words, me.table, me.data, me.source
choices, sheet = st.columns([1, 2.9], gap="medium")

with choices:
    intake(me)
    table_picker(me, labelled=True)
    target_controls(me)
    if st.button(words("data.grow"), type="primary", width="stretch"):
        st.switch_page(page("grow"))
    credit(me)

with sheet, st.container(key="sheet", gap="xsmall"):
    with st.container():  # a message that comes or goes must not move the grid to a new place
        refusal(me)
        show_refusal()
    column_controls(me)
    with st.container():
        if data.notes:
            st.html(render("notes.html", notes=list(map(words.note, data.notes)), words=words))
    cells = st.container(key="cells")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(words("reading.size", n=len(table), columns=len(table.names)), width="content")
        start = grid.pager(me)
        st.space("stretch")
        editing = st.toggle(words("data.edit"), key="edit", persist_state="session")
        if original := me.upload and me.upload.original:
            st.button(words("data.undo"), on_click=setattr, args=(me, "offered", original))
        guesses(me, source, table, "guess.title")
        download(words("data.download"), partial(to_csv, table), "table.csv")
    with cells:
        (grid.editor if editing else grid.view)(me, start)

write_link(me)
