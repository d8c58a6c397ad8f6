"""Pre-pruning by one limit: the tree follows the chart's cursor."""

import streamlit as st

from dtree_core.analysis.sweeps import LIMITS
from dtree_core.draw.effects import score_chart
from dtree_core.draw.frames import still_window
from dtree_core.explain.summary import Measure, size
from dtree_core.ui.player import picture_name, still
from dtree_core.ui.prune.meanwhile import showing_the_grown_tree
from dtree_core.ui.session import Session
from dtree_core.ui.state import trees
from dtree_core.ui.state.choices import LIMIT, LIMIT_VALUE
from dtree_core.ui.toolbar import toolbar
from dtree_core.ui.widgets import bound, chart, chosen, refusals


def show(session: Session) -> None:
    words, name = session.words, session[LIMIT]
    row = toolbar(session, stepped=False)
    with row:
        st.selectbox(
            words("limits.which"),
            LIMITS,
            format_func=lambda limit: words(f"settings.{limit}"),
            label_visibility="collapsed",
            filter_mode=None,
            width=210,
            **chosen(LIMIT),
        )
    with refusals(), showing_the_grown_tree(session, "app.sweeping") as report:
        options = trees.tuning(session.options, name)
        swept = trees.swept(session.problem, options, name, report=report)
    data, values, best = (
        trees.training_rows(session.problem, options),
        swept.values,
        swept.curve.choose(),
    )
    now = trees.place_in(swept, session[LIMIT_VALUE[name]])

    def move(place: int) -> None:
        session[LIMIT_VALUE[name]] = values[min(place, len(values) - 1)]

    with row:
        if len(values) > 1:
            st.select_slider(
                words(f"settings.{name}"),
                sorted(range(len(values)), key=values.__getitem__),
                format_func=lambda i: f"{values[i]:g}",
                label_visibility="collapsed",
                **bound(f"cursor-{hash((name, *values))}", now, move),
            )
        st.button(
            words("limits.apply", value=f"{values[now]:g}"),
            type="primary",
            on_click=lambda: session.show_pruned(prune="none", **{name: values[now]}),
        )

    def clicked() -> None:
        for point in st.session_state["sweep"]["selection"]["points"]:
            move(point["point_index"])

    draft = swept.drafts[now]
    measure = Measure.of(data, session.algorithm, words)
    left, right = st.columns(2)
    with left:
        still(still_window(picture_name(swept, words), draft, now, words))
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
