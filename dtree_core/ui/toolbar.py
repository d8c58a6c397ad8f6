"""The few controls: table, algorithm, and one popover of settings."""

import streamlit as st

from dtree_core.data.samples import samples
from dtree_core.teaching.exercises import sample
from dtree_core.trees.algorithm import ALGORITHMS
from dtree_core.trees.options import PRUNING
from dtree_core.ui.session import Session
from dtree_core.ui.settings import settings
from dtree_core.ui.state.workspace import WorkspaceTable
from dtree_core.ui.widgets import bound, literal

UPLOAD = "+"  # no table's ID


def table_picker(session: Session, labelled: bool = False, stepped: bool = True) -> None:
    """The visitor's own tables and exercises, the latest first, and then the samples.

    On Data it is `labelled`, and has the upload box beside it. Elsewhere it can upload too.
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

    st.selectbox(
        tr("app.choose_table"),
        entries,
        format_func=entries.__getitem__,
        label_visibility="visible" if labelled else "collapsed",
        filter_mode=None,
        width="stretch" if labelled else 290 if stepped else 256,
        **bound(f"table-{hash(tuple(entries.items()))}", workspace.current, pick),
    )


def toolbar(session: Session, stepped: bool = True) -> st.delta_generator.DeltaGenerator:
    """Draw the controls, and return their row for a screen to add to."""
    tr = session.tr

    def switch(name: str) -> None:
        session.set(algorithm=name, like=None, criterion=None, categories=None)

    row = st.container(horizontal=True, vertical_alignment="center", key="toolbar")
    with row:
        table_picker(session, stepped=stepped)
        st.segmented_control(
            tr("settings.algorithm"),
            ALGORITHMS,
            format_func=lambda name: tr(f"algorithm.{name}"),
            required=True,
            label_visibility="collapsed",
            **bound("algorithm", session.algorithm.name, switch),
        )
        changed = len(session.options.given().keys() - {"algorithm", *PRUNING})
        label = tr("settings.changed", n=changed) if changed else tr("settings.title")
        with st.popover(label, key="settings"):
            settings(session, stepped)
    return row


def credit(session: Session) -> None:
    if name := session.source.sample:
        st.caption(literal(sample(name).credit[session.lang]))
