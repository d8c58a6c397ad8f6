"""Prune: why cut this branch, and what did it buy?"""

import streamlit as st

from dtree_core.analysis.holdout import scored_path
from dtree_core.data.notes import Refusal
from dtree_core.draw.pruning import PathFrames, alpha_labels, path_chart
from dtree_core.explain.pruning import stage_sentences
from dtree_core.ui.link import write_link
from dtree_core.ui.player import still
from dtree_core.ui.shell import open_screen
from dtree_core.ui.toolbar import toolbar
from dtree_core.ui.widgets import literal

HELD_OUT, SEED = 0.3, 0

me = open_screen("prune")
words = me.words
write_link(me)
try:
    with toolbar(me, stepped=False), st.spinner(words("app.growing"), show_time=True):
        path = me.remember(
            "path", me.options, lambda: scored_path(me.data, me.algorithm, HELD_OUT, SEED)
        )
        frames = me.remember("pruning", (me.options, me.lang), lambda: PathFrames(path, words))
        st.caption(words("prune.regrown", n=len(path.tree.data), held=len(path.held)))
except Refusal as refusal:
    st.info(words.note(refusal.note))
    st.stop()

alphas = alpha_labels(path)
slider, sentence = st.container(height=88, border=False).columns(2, gap="medium")
stage = 0
if len(alphas) > 1:
    stage = slider.select_slider(
        words("prune.alpha"),
        range(len(alphas)),
        format_func=alphas.__getitem__,
        key=f"alpha-{id(me.data)}-{me.options}",
    )
headline, scores = stage_sentences(path, stage, alphas[stage], words)
sentence.markdown(f"**{literal(headline)}**  \n{literal(scores)}")

chart, tree = st.columns(2)
with chart, st.container(key="path", height="stretch"):
    st.plotly_chart(
        path_chart(path, alphas, stage, words), height="stretch", config={"displayModeBar": False}
    )
with tree:
    still(frames.window(stage))
