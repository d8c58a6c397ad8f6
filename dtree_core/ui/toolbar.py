"""The few controls: table, algorithm, and one popover of settings."""

from functools import partial

import streamlit as st

from dtree_core.data.samples import samples
from dtree_core.trees.algorithm import ALGORITHMS, Order
from dtree_core.trees.options import LEAST, criteria_for
from dtree_core.ui.visit import Source, Visit
from dtree_core.ui.widgets import bound, literal

_OWN = "own"  # stands for the upload among the samples' names


def table_picker(me: Visit, labelled: bool = False) -> None:
    def title(name: str) -> str:
        if me.upload and name == _OWN:
            return me.words("app.table", title=me.upload.name, n=len(me.upload.table))
        return me.words("app.table", title=samples()[name].title[me.lang], n=samples()[name].rows)

    st.selectbox(
        me.words("app.choose_table"),
        [_OWN] * bool(me.upload) + list(samples()),
        format_func=title,
        label_visibility="visible" if labelled else "collapsed",
        filter_mode=None,
        width="stretch" if labelled else 290,
        **bound(
            f"table-{id(me.upload)}",
            me.sample or _OWN,
            lambda name: me.use(me.own if me.own and name == _OWN else Source(name)),
        ),
    )


def _set(me: Visit, name: str, value: object) -> None:
    me.set(**{name: value})


def _limit(me: Visit, name: str) -> None:
    st.number_input(
        me.words(f"settings.{name}"),
        min_value=int(LEAST[name]),
        value=None,
        placeholder=me.words("settings.no_limit"),
        **bound(name, getattr(me.options, name), partial(_set, me, name)),
    )


def _settings(me: Visit, stepped: bool) -> None:
    words, criteria = me.words, criteria_for(me.data)
    if len(criteria) > 1:
        own = ALGORITHMS[me.algorithm.name].criterion.name
        st.radio(
            words("settings.criterion"),
            criteria,
            format_func=lambda name: words(f"criterion.{name}"),
            **bound(
                "criterion",
                me.algorithm.criterion.name,
                lambda name: me.set(criterion=None if name == own else name),
            ),
        )
    _limit(me, "max_depth")
    with st.expander(words("settings.more")):
        for name in ("min_samples_split", "min_samples_leaf", "max_leaf_nodes"):
            _limit(me, name)
        if stepped and not me.options.max_leaf_nodes:
            st.radio(
                words("settings.order"),
                [order.value for order in Order],
                format_func=lambda order: words(f"settings.order_{order}"),
                horizontal=True,
                **bound("order", me.algorithm.order.value, partial(_set, me, "order")),
            )


def toolbar(me: Visit, stepped: bool = True) -> st.delta_generator.DeltaGenerator:
    """Draw the controls, and return their row for a screen to add to."""
    words = me.words
    row = st.container(horizontal=True, vertical_alignment="center", key="toolbar")
    with row:
        table_picker(me)
        st.segmented_control(
            words("settings.algorithm"),
            ALGORITHMS,
            format_func=lambda name: words(f"algorithm.{name}"),
            required=True,
            label_visibility="collapsed",
            **bound(
                "algorithm", me.algorithm.name, lambda name: me.set(algorithm=name, criterion=None)
            ),
        )
        changed = len(me.options.given().keys() - {"algorithm"})
        label = words("settings.changed", n=changed) if changed else words("settings.title")
        with st.popover(label, key="settings"):
            _settings(me, stepped)
    return row


def credit(me: Visit) -> None:
    if me.sample:
        st.caption(literal(samples()[me.sample].credit[me.lang]))
