"""The toolbar: the table, the algorithm, and the Settings popover."""

import streamlit as st

from dtree_core.data.samples import samples
from dtree_core.trees.algorithm import ALGORITHMS
from dtree_core.ui.bindings import bind
from dtree_core.ui.session import Session
from dtree_core.ui.settings import settings_popover
from dtree_core.ui.state.workspace import WorkspaceTable
from dtree_core.ui.widgets import compact_select, control_row, segmented, select, translated

UPLOAD = "+"  # the entry that opens the upload dialog; no table has this ID


def table_picker(session: Session, labelled: bool = False, stepped: bool = True) -> None:
    """A select box of the visitor's own tables and exercises, latest first, and then the samples.

    On Data it is `labelled`, and sits under the upload box. Elsewhere it has an entry to upload.
    """
    tr, workspace = session.tr, session.workspace
    own = [table for table in reversed(workspace.tables) if table.id not in samples()]
    tables = {table.id: table for table in (*own, *map(WorkspaceTable.of_sample, samples()))}
    entries = {} if labelled else {UPLOAD: tr("data.upload_entry")}
    for id, table in tables.items():
        entries[id] = tr("app.table", title=table.title(session.lang), n=table.rows)

    def pick(id: str) -> None:
        if id == UPLOAD:
            session.dialog = "upload"
        else:
            session.open(tables[id])

    label = tr("app.choose_table")
    binding = bind(f"table-{hash(tuple(entries.items()))}", workspace.current, pick)
    if labelled:
        select(label, entries, **binding)
    else:
        compact_select(label, entries, 290 if stepped else 256, **binding)


def toolbar(session: Session, stepped: bool = True) -> st.delta_generator.DeltaGenerator:
    """Draw the controls, and return their row for a screen to add to."""

    def switch(name: str) -> None:
        session.set(algorithm=name, like=None, criterion=None, categories=None)

    with (row := control_row("toolbar")):
        table_picker(session, stepped=stepped)
        names, name = list(ALGORITHMS), session.algorithm.name
        if not session.data.classes:  # they differ only in how categories split, which is a setting
            names, name = ["regression"], "regression"
        binding = bind("algorithm", name, switch)
        segmented(session.tr("settings.algorithm"), translated("algorithm", names), **binding)
        settings_popover(session, stepped)
    return row
