"""Every method, side by side on the same test rows."""

import streamlit as st

from dtree_core.analysis.effects import compare
from dtree_core.draw.effects import comparison_chart
from dtree_core.draw.style import render
from dtree_core.explain import numbers
from dtree_core.explain.summary import Measure
from dtree_core.ui.toolbar import toolbar
from dtree_core.ui.visit import Visit
from dtree_core.ui.widgets import chart, progress, refusals


def show(me: Visit) -> None:
    words, measure = me.words, Measure.of(me.data, me.algorithm, me.words)
    toolbar(me, stepped=False)
    with refusals(), progress("app.comparing") as report:
        results = me.remember("compare", me.options, lambda: compare(me.data, me.options, report))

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
