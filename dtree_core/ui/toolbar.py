"""The few controls: table, algorithm, and one popover of settings."""

import streamlit as st

from dtree_core.analysis.exercises import sample
from dtree_core.data.samples import samples
from dtree_core.trees.algorithm import ALGORITHMS
from dtree_core.trees.options import PRUNING
from dtree_core.ui.data.intake import upload_dialog
from dtree_core.ui.settings import settings
from dtree_core.ui.source import Source, Upload
from dtree_core.ui.visit import Visit
from dtree_core.ui.widgets import bound, literal, show_refusal

UPLOAD = "+"  # no sample's name


def table_picker(me: Visit, labelled: bool = False, stepped: bool = True) -> None:
    """The visitor's own tables, by their place on the shelf, and then the samples.

    On Data it is `labelled`, and has the upload box beside it. Elsewhere it can upload too.
    """
    shelf = {str(place): source for place, source in enumerate(me.shelf)}
    offered = samples() | ({me.sample: sample(me.sample)} if me.sample else {})  # or an exercise
    titles = {name: (each.title[me.lang], each.rows) for name, each in offered.items()}
    for place, source in shelf.items():
        assert isinstance(source.table, Upload)
        twins = sum(title.startswith(source.table.name) for title, _ in titles.values())
        titles[place] = (
            source.table.name + f" ({twins + 1})" * bool(twins),
            len(source.table.parse(source.layout)),
        )
    entries = {} if labelled else {UPLOAD: me.words("data.upload_entry")}
    for name in (*shelf, *offered):
        entries[name] = me.words("app.table", title=titles[name][0], n=titles[name][1])

    def pick(name: str) -> None:
        if name == UPLOAD:
            st.session_state["uploading"] = True
        else:
            me.use(shelf.get(name) or Source(name))

    st.selectbox(
        me.words("app.choose_table"),
        entries,
        format_func=entries.__getitem__,
        label_visibility="visible" if labelled else "collapsed",
        filter_mode=None,
        width="stretch" if labelled else 290 if stepped else 256,
        **bound(f"table-{hash(tuple(titles.values()))}", me.sample or "0", pick),
    )
    if st.session_state.pop("uploading", False):
        upload_dialog(me)


def toolbar(me: Visit, stepped: bool = True) -> st.delta_generator.DeltaGenerator:
    """Draw the controls, and return their row for a screen to add to."""
    words = me.words

    def switch(name: str) -> None:
        me.set(algorithm=name, like=None, criterion=None, categories=None)

    row = st.container(horizontal=True, vertical_alignment="center", key="toolbar")
    with row:
        table_picker(me, stepped=stepped)
        st.segmented_control(
            words("settings.algorithm"),
            ALGORITHMS,
            format_func=lambda name: words(f"algorithm.{name}"),
            required=True,
            label_visibility="collapsed",
            **bound("algorithm", me.algorithm.name, switch),
        )
        changed = len(me.options.given().keys() - {"algorithm", *PRUNING})
        label = words("settings.changed", n=changed) if changed else words("settings.title")
        with st.popover(label, key="settings"):
            settings(me, stepped)
        show_refusal(toast=True)
    return row


def credit(me: Visit) -> None:
    if me.sample:
        st.caption(literal(sample(me.sample).credit[me.lang]))
