"""Impurity curves, which show why gain is never negative and why error is a poor criterion."""

import numpy as np
import streamlit as st

from dtree_core.draw.charts.impurity import chord_chart, gain_line
from dtree_core.trees.conventions import TIE
from dtree_core.trees.criteria import ERROR, GINI, IMPURITIES
from dtree_core.ui.bindings import bind_choice
from dtree_core.ui.session import Session
from dtree_core.ui.state.choices import COUNTS, MAX_COUNT
from dtree_core.ui.widgets import chart


def show(session: Session) -> None:
    tr, children = session.tr, np.zeros((2, 2))
    for child, box in enumerate(st.columns(2, border=True)):
        with box, st.container(horizontal=True, vertical_alignment="center", gap="medium"):
            st.markdown(f"**{tr('chord.child', n=child + 1)}**", width="content")
            for k, label in enumerate("AB"):
                title, binding = tr("chord.count", label=label), bind_choice(COUNTS[k][child])
                children[k, child] = st.slider(title, 0, MAX_COUNT, **binding)
    if not children.sum(0).all():
        st.info(tr("chord.empty"))
        return
    n_gaining = sum(float(each.gain(children, children.sum())) > TIE for each in (GINI, ERROR))
    headline = ("chord.same", "chord.blind", "chord.gain")[n_gaining]
    st.markdown(f"#### {tr(headline)}", anchors=False)
    st.markdown(tr("chord.about"))
    for impurity, column in zip(IMPURITIES, st.columns(len(IMPURITIES)), strict=True):
        with column, st.container(key=f"chord-{impurity.name}", height="stretch", gap=None):
            st.markdown(f"**{gain_line(impurity, children, tr)}**", text_alignment="center")
            chart(chord_chart(impurity, children, tr), impurity.name)
