"""Pre-pruning by one limit: the tree follows the chart's cursor."""

import streamlit as st

from dtree_core.draw.charts.pruning import score_chart
from dtree_core.draw.player.finished_tree import tree_window
from dtree_core.evaluation.tuning import LIMITS
from dtree_core.explain import numbers
from dtree_core.explain.summary import Metric, size_text
from dtree_core.ui.player import picture_name, still
from dtree_core.ui.prune.preview import showing_the_grown_tree
from dtree_core.ui.session import Session
from dtree_core.ui.state import trees
from dtree_core.ui.state.choices import LIMIT, LIMIT_VALUE
from dtree_core.ui.toolbar import toolbar
from dtree_core.ui.widgets import bound, chart, chosen, refusals


def show(session: Session) -> None:
    tr, name = session.tr, session[LIMIT]
    row = toolbar(session, stepped=False)
    with row:
        st.selectbox(
            tr("limits.which"),
            LIMITS,
            format_func=lambda limit: tr(f"settings.{limit}"),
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
                tr(f"settings.{name}"),
                sorted(range(len(values)), key=values.__getitem__),
                format_func=lambda i: numbers.rounded(values[i]),
                label_visibility="collapsed",
                **bound(f"cursor-{hash((name, *values))}", now, move),
            )
        st.button(
            tr("limits.apply", value=numbers.rounded(values[now])),
            type="primary",
            on_click=lambda: session.show_pruned(prune="none", **{name: values[now]}),
        )

    def clicked() -> None:
        for point in st.session_state["sweep"]["selection"]["points"]:
            move(point["point_index"])

    pruned = swept.trees[now]
    metric = Metric.of(data, session.algorithm, tr)
    left, right = st.columns(2)
    with left:
        still(tree_window(picture_name(swept, tr), pruned, now, tr))
    with right, st.container(key="tall", height="stretch"):
        facts = {
            "limit": tr(f"settings.{name}"),
            "measure": metric.name,
            "training": metric.text(swept.training[now]),
            "validation": metric.text(swept.curve.mean[now]),
        }
        shape = size_text(pruned.tree(), tr)
        st.markdown(
            "##### "
            + tr("limits.headline", value=numbers.rounded(values[now]), size=shape, **facts),
            anchors=False,
        )
        st.markdown(
            tr(
                "limits.scores",
                n=len(data),
                folds=len(swept.curve.by_fold),
                best=numbers.rounded(values[best]),
                **facts,
            )
        )
        losses = {"training": swept.training}
        figure = score_chart(
            values, facts["limit"], losses, swept.curve, values[now], tr, metric, best
        )
        chart(figure, "sweep", clicked)
