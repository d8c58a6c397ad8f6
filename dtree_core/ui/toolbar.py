"""The few controls: table, algorithm, and one popover of settings."""

import streamlit as st

from dtree_core.analysis.exercises import sample
from dtree_core.data.samples import samples
from dtree_core.trees.algorithm import ALGORITHMS
from dtree_core.trees.options import PRUNING
from dtree_core.ui.session import Session
from dtree_core.ui.settings import settings
from dtree_core.ui.state.workspace import KeptTable
from dtree_core.ui.widgets import bound, literal

UPLOAD = "+"  # no table's ID


def table_picker(session: Session, labelled: bool = False, stepped: bool = True) -> None:
    """The visitor's own tables and exercises, the latest first, and then the samples.

    On Data it is `labelled`, and has the upload box beside it. Elsewhere it can upload too.
    """
    words, workspace = session.words, session.workspace
    own = [table for table in reversed(workspace.tables) if table.id not in samples()]
    tables = {table.id: table for table in (*own, *map(KeptTable.of_sample, samples()))}
    entries = {} if labelled else {UPLOAD: words("data.upload_entry")}
    for id, table in tables.items():
        entries[id] = words("app.table", title=table.title(session.lang), n=table.rows)

    def pick(id: str) -> None:
        if id == UPLOAD:
            session.dialog = "upload"
        else:
            session.open(tables[id])

    st.selectbox(
        words("app.choose_table"),
        entries,
        format_func=entries.__getitem__,
        label_visibility="visible" if labelled else "collapsed",
        filter_mode=None,
        width="stretch" if labelled else 290 if stepped else 256,
        **bound(f"table-{hash(tuple(entries.items()))}", workspace.current, pick),
    )


def toolbar(session: Session, stepped: bool = True) -> st.delta_generator.DeltaGenerator:
    """Draw the controls, and return their row for a screen to add to."""
    words = session.words

    def switch(name: str) -> None:
        session.set(algorithm=name, like=None, criterion=None, categories=None)

    row = st.container(horizontal=True, vertical_alignment="center", key="toolbar")
    with row:
        table_picker(session, stepped=stepped)
        st.segmented_control(
            words("settings.algorithm"),
            ALGORITHMS,
            format_func=lambda name: words(f"algorithm.{name}"),
            required=True,
            label_visibility="collapsed",
            **bound("algorithm", session.algorithm.name, switch),
        )
        changed = len(session.options.given().keys() - {"algorithm", *PRUNING})
        label = words("settings.changed", n=changed) if changed else words("settings.title")
        with st.popover(label, key="settings"):
            settings(session, stepped)
    return row


def credit(session: Session) -> None:
    if name := session.source.sample:
        st.caption(literal(sample(name).credit[session.lang]))
