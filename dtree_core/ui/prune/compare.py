"""Every method, side by side on the same test rows."""

import streamlit as st

from dtree_core.analysis.effects import compare
from dtree_core.analysis.scores import score
from dtree_core.draw.effects import comparison_chart
from dtree_core.draw.style import render
from dtree_core.explain import numbers
from dtree_core.ui.toolbar import toolbar
from dtree_core.ui.visit import Visit
from dtree_core.ui.widgets import chart, progress, refusals


def show(me: Visit) -> None:
    words, classes = me.words, bool(me.data.classes)
    toolbar(me, stepped=False)
    with refusals(), progress("app.comparing") as report:
        results = me.remember("compare", me.options, lambda: compare(me.data, me.options, report))

    def printed(loss: float) -> str:
        result = float(score(loss, classes))
        return numbers.percent(result) if classes else f"{result:.4g}"

    n = results[0].n_test
    left, right = st.columns(2, gap="medium")
    with left:
        measure = words("score.accuracy" if classes else "score.rmse")
        st.markdown("##### " + words("compare.headline", n=n, measure=measure))
        st.html(render("comparison.html", results=results, words=words, printed=printed))
        st.markdown(words("compare.about"))
        if classes:
            st.markdown(words("compare.noise", share=numbers.percent(1 / n)))
    with right, st.container(key="tall", height="stretch"):
        chart(comparison_chart(results, words, classes), "comparison")
