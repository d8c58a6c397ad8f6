"""Every method, side by side on the same test rows."""

import streamlit as st

from dtree_core.analysis.effects import Result, compare
from dtree_core.draw.effects import comparison_chart
from dtree_core.draw.style import render
from dtree_core.explain import numbers
from dtree_core.explain.summary import Measure
from dtree_core.trees.options import Options
from dtree_core.trees.pacing import Progress
from dtree_core.ui.prune.meanwhile import showing_the_grown_tree
from dtree_core.ui.session import Session
from dtree_core.ui.state.cache import cached
from dtree_core.ui.state.source import Problem
from dtree_core.ui.toolbar import toolbar
from dtree_core.ui.widgets import chart, refusals


@cached()
def _results(problem: Problem, options: Options, *, report: Progress) -> list[Result]:
    return compare(problem.data, options, report)


def show(session: Session) -> None:
    words, measure = session.words, Measure.of(session.data, session.algorithm, session.words)
    toolbar(session, stepped=False)
    with refusals(), showing_the_grown_tree(session, "app.comparing") as report:
        results = _results(session.problem, session.options, report=report)

    n = results[0].n_test
    left, right = st.columns(2, gap="medium")
    with left:
        st.markdown("##### " + words("compare.headline", n=n, measure=measure.name), anchors=False)
        st.html(render("comparison.html", results=results, words=words, printed=measure.text))
        st.markdown(words("compare.about"))
        if measure.classes and not measure.weighted:
            st.markdown(words("compare.noise", share=numbers.percent(1 / n)))
    with right, st.container(key="tall", height="stretch"):
        chart(comparison_chart(results, words, measure), "comparison")
