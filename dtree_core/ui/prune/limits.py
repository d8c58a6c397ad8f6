"""Pre-pruning by one growth limit: the scores for each value, and the tree for the chosen one."""

from functools import partial

import streamlit as st

from dtree_core.draw.charts.pruning import score_chart
from dtree_core.draw.player.finished_tree import tree_window
from dtree_core.evaluation.tuning import LIMITS
from dtree_core.explain import numbers
from dtree_core.explain.summary import Metric, size_text
from dtree_core.ui.bindings import bind, bind_choice
from dtree_core.ui.player.component import picture_id, still
from dtree_core.ui.prune.preview import progress_beside_tree
from dtree_core.ui.session import Session
from dtree_core.ui.state import trees
from dtree_core.ui.state.choices import LIMIT, LIMIT_VALUE
from dtree_core.ui.status import stop_on_refusal
from dtree_core.ui.toolbar import toolbar
from dtree_core.ui.widgets import chart, compact_select, compact_slider, translated


def show(session: Session) -> None:
    tr, name = session.tr, session[LIMIT]
    with (row := toolbar(session, stepped=False)):
        limits = translated("settings", LIMITS)
        compact_select(tr("limits.which"), limits, 210, **bind_choice(LIMIT))
    with stop_on_refusal(), progress_beside_tree(session, "app.sweeping") as report:
        options = trees.tuning_options(session.options, name)
        swept = trees.limit_sweep(session.problem, options, name, report=report)
    data = trees.training_rows(session.problem, options)
    values, limit = swept.values, tr(f"settings.{name}")
    texts = [numbers.rounded(value) for value in values]
    chosen, best = trees.index_or_best(swept, session[LIMIT_VALUE[name]]), swept.curve.choose()

    def move(place: int) -> None:
        session[LIMIT_VALUE[name]] = values[min(place, len(values) - 1)]

    def clicked() -> None:
        for point in st.session_state["sweep"]["selection"]["points"]:
            move(point["point_index"])

    with row:
        if len(values) > 1:
            stops = {i: texts[i] for i in sorted(range(len(values)), key=values.__getitem__)}
            key = f"cursor-{hash((name, *values))}"  # other stops need a new widget
            compact_slider(limit, stops, **bind(key, chosen, move))
        apply = partial(session.show_pruned, prune="none", **{name: values[chosen]})
        st.button(tr("limits.apply", value=texts[chosen]), type="primary", on_click=apply)

    pruned, metric = swept.trees[chosen], Metric.of(data, session.algorithm, tr)
    left, right = st.columns(2)
    with left:
        still(tree_window(picture_id(swept, tr), pruned, chosen, tr))
    with right, st.container(key="tall", height="stretch"):
        facts = {
            "limit": limit,
            "measure": metric.name,
            "training": metric.text(swept.training[chosen]),
            "validation": metric.text(swept.curve.mean[chosen]),
        }
        size = size_text(pruned.tree(), tr)
        headline = tr("limits.headline", value=texts[chosen], size=size, **facts)
        st.markdown(f"##### {headline}", anchors=False)
        folds = len(swept.curve.by_fold)
        st.markdown(tr("limits.scores", n=len(data), folds=folds, best=texts[best], **facts))
        losses = {"training": swept.training}
        figure = score_chart(values, limit, losses, swept.curve, values[chosen], tr, metric, best)
        chart(figure, "sweep", clicked)
