"""Data: was my table read correctly, and what am I predicting?"""

from dataclasses import replace

import streamlit as st

from dtree_core.data.editing import Edits
from dtree_core.data.notes import Note
from dtree_core.draw.style import render
from dtree_core.ui.data import grid, style
from dtree_core.ui.data.columns import column_controls
from dtree_core.ui.data.reading_options import guesses, refusal
from dtree_core.ui.data.stored_work import kept_menu
from dtree_core.ui.data.target import target_controls
from dtree_core.ui.data.upload import intake
from dtree_core.ui.shell import open_screen
from dtree_core.ui.state.choices import EDITING
from dtree_core.ui.toolbar import credit, table_picker
from dtree_core.ui.widgets import chosen, literal, refusal_texts

session = open_screen("data")
style()
tr, table, data = session.tr, session.table, session.data
choices, sheet = st.columns([1, 2.9], gap="medium")


def back_to_the_original() -> None:
    session.reread(lambda source: replace(source, edits=Edits()), Note("undo.edits"))


with choices:
    intake(session)
    table_picker(session, labelled=True)
    target_controls(session)
    st.button(tr("data.grow"), type="primary", width="stretch", on_click=session.go, args=("grow",))
    credit(session)

with sheet, st.container(key="sheet", gap="xsmall"):
    with st.container():  # a message that comes or goes must not move the grid to a new place
        refusal(session)
        for text in refusal_texts():
            st.error(literal(text))
    column_controls(session)
    with st.container():
        if data.notes:
            st.html(render("notes.html", notes=list(map(tr.note, data.notes)), tr=tr))
    cells = st.container(key="cells")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(tr("reading.size", n=len(table), columns=len(table.names)), width="content")
        start = grid.pager(session)
        st.space("stretch")
        editing = st.toggle(tr("data.edit"), **chosen(EDITING))
        if session.source.edits:
            st.button(tr("data.undo"), on_click=back_to_the_original)
        guesses(session, session.workspace.table, table, "guess.title")
        kept_menu(session)
    with cells:
        (grid.editor if editing else grid.view)(session, start)
