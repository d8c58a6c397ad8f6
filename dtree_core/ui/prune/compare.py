"""Every pruning method, compared on the same test rows."""

import streamlit as st

from dtree_core.draw.charts.pruning import comparison_chart
from dtree_core.draw.style import render
from dtree_core.explain import numbers
from dtree_core.explain.summary import Metric
from dtree_core.inspection.pruning_effects import MethodResult, compare_methods
from dtree_core.trees.cancellation import Progress
from dtree_core.trees.options import Options
from dtree_core.ui.prune.preview import progress_beside_tree
from dtree_core.ui.session import Session
from dtree_core.ui.state.cache import cached
from dtree_core.ui.state.source import Problem
from dtree_core.ui.status import stop_on_refusal
from dtree_core.ui.toolbar import toolbar
from dtree_core.ui.widgets import chart


@cached()
def _results(problem: Problem, options: Options, *, report: Progress) -> list[MethodResult]:
    return compare_methods(problem.data, options, report)


def show(session: Session) -> None:
    tr, metric = session.tr, Metric.of(session.data, session.algorithm, session.tr)
    toolbar(session, stepped=False)
    with stop_on_refusal(), progress_beside_tree(session, "app.comparing") as report:
        results = _results(session.problem, session.options, report=report)

    n = results[0].n_test
    left, right = st.columns(2, gap="medium")
    with left:
        st.markdown("##### " + tr("compare.headline", n=n, measure=metric.name), anchors=False)
        st.html(render("comparison.html", results=results, tr=tr, printed=metric.text))
        st.markdown(tr("compare.about"))
        if metric.classes and not metric.weighted:
            st.markdown(tr("compare.noise", share=numbers.percent(1 / n)))
    with right, st.container(key="tall", height="stretch"):
        chart(comparison_chart(results, tr, metric), "comparison")
