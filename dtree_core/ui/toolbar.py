"""The few controls: table, algorithm, and one popover of settings."""

import streamlit as st

from dtree_core.data.samples import samples
from dtree_core.trees.algorithm import ALGORITHMS
from dtree_core.trees.options import PRUNING
from dtree_core.ui.link import OWN
from dtree_core.ui.settings import settings
from dtree_core.ui.visit import Source, Visit
from dtree_core.ui.widgets import bound, literal, show_refusal


def table_picker(me: Visit, labelled: bool = False, stepped: bool = True) -> None:
    def title(name: str) -> str:
        if me.upload and name == OWN:
            return me.words("app.table", title=me.upload.name, n=len(me.upload.table))
        return me.words("app.table", title=samples()[name].title[me.lang], n=samples()[name].rows)

    st.selectbox(
        me.words("app.choose_table"),
        [OWN] * bool(me.upload) + list(samples()),
        format_func=title,
        label_visibility="visible" if labelled else "collapsed",
        filter_mode=None,
        width="stretch" if labelled else 290 if stepped else 230,
        **bound(
            f"table-{id(me.upload)}",
            me.sample or OWN,
            lambda name: me.use(me.own if me.own and name == OWN else Source(name)),
        ),
    )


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
        st.caption(literal(samples()[me.sample].credit[me.lang]))
