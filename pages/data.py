"""The Data screen: load a table, check how it was read, and choose the target."""

from dataclasses import replace

import streamlit as st

from dtree_core.data.editing import Edits
from dtree_core.data.notes import Note
from dtree_core.draw.style import render
from dtree_core.teaching.exercises import sample
from dtree_core.ui.bindings import bind_choice, pop_refusals
from dtree_core.ui.data import grid
from dtree_core.ui.data.columns import column_controls
from dtree_core.ui.data.reading_options import reading_popover, refused_table
from dtree_core.ui.data.stored_work import stored_work_menu
from dtree_core.ui.data.target import count_toggle, target_controls
from dtree_core.ui.data.upload import load_controls
from dtree_core.ui.shell import open_screen
from dtree_core.ui.state.choices import EDITING
from dtree_core.ui.status import escape_markdown
from dtree_core.ui.toolbar import table_picker
from dtree_core.ui.widgets import add_styles, control_row

session = open_screen("data")
add_styles("data/data.css")
tr, table, data = session.tr, session.table, session.data
choices, sheet = st.columns([1, 2.9], gap="medium")


def discard_edits() -> None:
    session.change_source(lambda source: replace(source, edits=Edits()), Note("undo.edits"))


with choices:
    load_controls(session)
    table_picker(session, labelled=True)
    target_controls(session)
    count_toggle(session)
    st.button(tr("data.grow"), type="primary", width="stretch", on_click=session.go, args=("grow",))
    if name := session.source.sample:
        st.caption(escape_markdown(sample(name).credit[session.lang]))

with sheet, st.container(key="sheet", gap="xsmall"):
    with st.container():  # a message that comes or goes must not move the grid to a new place
        refused_table(session)
        for text in pop_refusals():
            st.error(escape_markdown(text))
    column_controls(session)
    with st.container():
        if data.notes:
            st.html(render("notes.html", notes=list(map(tr.note, data.notes)), tr=tr))
    cells = st.container(key="cells")
    with control_row():
        st.markdown(tr("reading.size", n=len(table), columns=len(table.names)), width="content")
        start = grid.pager(session)
        st.space("stretch")
        editing = st.toggle(tr("data.edit"), **bind_choice(EDITING))
        if session.source.edits:
            st.button(tr("data.undo"), on_click=discard_edits)
        reading_popover(session, session.workspace.table, table, "title")
        stored_work_menu(session)
    with cells:
        if editing:
            grid.editor(session, start)
        else:
            grid.view(session, start)
