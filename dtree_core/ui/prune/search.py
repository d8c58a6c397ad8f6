"""Grid and random search over two options, as a heat map."""

from functools import partial

import streamlit as st

from dtree_core.analysis.sweeps import SEARCHED, Search
from dtree_core.draw.effects import heat_map
from dtree_core.explain.summary import Measure
from dtree_core.ui.toolbar import toolbar
from dtree_core.ui.visit import Visit
from dtree_core.ui.widgets import bound, chart, progress, refusals


def _axes(me: Visit) -> None:
    def pick(axis: int, name: str) -> None:
        x, y = me.searched
        me.searched = (y, x) if name in (x, y) else (name, y) if axis == 0 else (x, name)

    for axis, name in enumerate(me.searched):
        st.selectbox(
            me.words(f"search.axis_{axis}"),
            SEARCHED,
            format_func=lambda option: me.words(f"settings.{option}"),
            label_visibility="collapsed",
            filter_mode=None,
            width=190,
            **bound(f"axis-{axis}", name, partial(pick, axis)),
        )
    st.segmented_control(
        me.words("search.kind"),
        [False, True],
        format_func=lambda random: me.words("search.random" if random else "search.grid"),
        required=True,
        label_visibility="collapsed",
        **bound("random", me.random, lambda random: setattr(me, "random", random)),
    )


def show(me: Visit) -> None:
    words, measure = me.words, Measure.of(me.data, me.algorithm, me.words)
    with toolbar(me, stepped=False):
        _axes(me)
    with refusals(), progress("app.growing"):
        data, options, key = me.tuning(*me.searched)
        search = me.privately(
            "search",
            (key, me.searched, me.random),
            lambda: Search(data, options, me.searched, me.random),
        )

    # Any click ends this run of the script, and so the search. What it has found is kept.
    running = st.session_state.pop("searching", None) is search and search.done < 1
    with st.container(horizontal=True, vertical_alignment="center", key="searcher"):
        if running:
            st.button(words("search.stop"))
        elif search.done < 1:
            label = words("search.resume" if search.done else "search.start")
            st.button(
                label,
                type="primary",
                on_click=st.session_state.__setitem__,
                args=("searching", search),
            )
        if search.done and not running:
            cell = search.best()
            best = {
                name: values[i]
                for name, values, i in zip(search.names, search.values, cell, strict=True)
            }
            st.button(words("search.apply"), type="primary", on_click=me.apply, args=(best,))
            found = [f"{words(f'settings.{name}')} = {value:g}" for name, value in best.items()]
            st.markdown(
                words(
                    "search.best",
                    best=found,
                    measure=measure.name,
                    score=measure.text(search.losses[cell]),
                )
            )
        elif not running:
            st.markdown(words("search.about", n=int(search.wanted.sum()), rows=len(data)))
        bar = st.empty()
    with st.container(key="wide", height="stretch"):
        place = st.empty()
    with place:
        chart(heat_map(search, words, measure), "heat")
    if running:
        with refusals():
            for line, _ in enumerate(search.run(lambda _: bar.progress(search.done))):
                with place:
                    chart(heat_map(search, words, measure), f"heat-{line}")
        st.rerun()
