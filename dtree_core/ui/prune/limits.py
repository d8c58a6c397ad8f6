"""Pre-pruning by one limit: the tree follows the chart's cursor."""

import streamlit as st

from dtree_core.analysis.sweeps import LIMITS, sweep
from dtree_core.draw.effects import score_chart
from dtree_core.draw.frames import still_window
from dtree_core.explain.summary import Measure, size
from dtree_core.ui.player import still
from dtree_core.ui.toolbar import toolbar
from dtree_core.ui.visit import Visit
from dtree_core.ui.widgets import bound, chart, progress, refusals


def show(me: Visit) -> None:
    words, name = me.words, me.limit
    row = toolbar(me, stepped=False)
    with row:
        st.selectbox(
            words("limits.which"),
            LIMITS,
            format_func=lambda limit: words(f"settings.{limit}"),
            label_visibility="collapsed",
            filter_mode=None,
            width=210,
            **bound("limit", name, lambda limit: setattr(me, "limit", limit)),
        )
    with refusals(), progress("app.sweeping") as report:
        data, options, key = me.tuning(name)
        swept = me.remember("sweep", (key, name), lambda: sweep(data, options, name, report))

    values, best, cursor = swept.values, swept.curve.choose(), f"cursor-{id(swept)}"
    st.session_state.setdefault(cursor, best)
    with row:
        if len(values) > 1:
            st.select_slider(
                words(f"settings.{name}"),
                sorted(range(len(values)), key=values.__getitem__),
                format_func=lambda i: f"{values[i]:g}",
                label_visibility="collapsed",
                key=cursor,
            )
        now = st.session_state[cursor]
        st.button(
            words("limits.apply", value=f"{values[now]:g}"),
            type="primary",
            on_click=lambda: me.apply({name: values[now]}),
        )

    def clicked() -> None:
        for point in st.session_state["sweep"]["selection"]["points"]:
            st.session_state[cursor] = min(point["point_index"], len(values) - 1)

    draft = swept.drafts[now]
    measure = Measure.of(data, me.algorithm, words)
    left, right = st.columns(2)
    with left:
        still(still_window(f"{id(swept)}-{me.lang}", draft, now, words))
    with right, st.container(key="tall", height="stretch"):
        facts = {
            "limit": words(f"settings.{name}"),
            "measure": measure.name,
            "training": measure.text(swept.training[now]),
            "validation": measure.text(swept.curve.mean[now]),
        }
        shape = size(draft.tree(), words)
        st.markdown(
            "##### " + words("limits.headline", value=f"{values[now]:g}", size=shape, **facts),
            anchors=False,
        )
        st.markdown(
            words(
                "limits.scores",
                n=len(data),
                folds=len(swept.curve.by_fold),
                best=f"{values[best]:g}",
                **facts,
            )
        )
        losses = {"training": swept.training}
        figure = score_chart(
            values, facts["limit"], losses, swept.curve, values[now], words, measure, best
        )
        chart(figure, "sweep", clicked)
