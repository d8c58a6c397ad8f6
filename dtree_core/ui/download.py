"""The Download menu: the steps on screen as a replay or a worksheet, and the tree as a picture."""

from dataclasses import replace
from functools import partial
from pathlib import PurePath

import streamlit as st

from dtree_core.analysis.learning import Study
from dtree_core.analysis.timeline import Timeline
from dtree_core.explain.names import Names
from dtree_core.export.extent import MOST_STEPS, deepest, excess
from dtree_core.export.files import export_steps
from dtree_core.export.pictures import MOST_NODES, picture
from dtree_core.ui.visit import Visit
from dtree_core.ui.widgets import download, literal, menu

WHOLE = -1


def _to_depth(me: Visit, timeline: Timeline) -> Timeline:
    """The tree on screen or, if that is too long for some file, one grown to a depth of choice."""
    if timeline.last < min(MOST_STEPS.values()):
        return timeline
    words, algorithm = me.words, timeline.learning.algorithm
    most = min(
        deepest(timeline.tree, max(MOST_STEPS.values())), max(n.depth for n in timeline.leaves) - 1
    )
    depth = st.selectbox(
        words("download.depth"),
        [WHOLE, *range(1, most + 1)],
        format_func=lambda n: words(f"download.{'whole' if n == WHOLE else 'regrown'}", depth=n),
        filter_mode=None,
        key=f"depth-{id(timeline)}-{me.lang}",
    )
    if depth == WHOLE:
        return timeline
    limited = replace(algorithm, limits=replace(algorithm.limits, max_depth=depth))
    data = me.data
    with st.spinner(words("app.growing")):
        return me.remember(
            "shallow", limited, lambda: Timeline(Study(data, limited, True), limited)
        )


def download_menu(me: Visit, shown: Timeline) -> None:
    words, stem = me.words, me.sample or PurePath(me.title).stem

    def offer(label: str, ending: str, format: str, **how: bool) -> None:
        content = partial(export_steps, timeline, format, words, **how)
        download(words(f"download.{label}"), content, f"{stem}-{ending}", width="stretch")

    def fits(kind: str) -> bool:
        st.markdown(words(f"download.{kind}"))
        if note := excess(timeline, kind):
            st.caption(literal(words.note(note)))
        return not note

    if not (popover := menu(words("download.title"), "download")):
        return
    with popover, st.container(width=430, gap="xsmall"):
        timeline = _to_depth(me, shown)
        if fits("replay"):
            with st.container(horizontal=True):
                offer("with_rows", "replay.html", "replay")
                offer("without_rows", "replay-no-rows.html", "replay", rows=False)
        if fits("worksheet"):
            with st.container(horizontal=True):
                offer("solution", "solution.html", "worksheet")
                offer("blanks", "blanks.html", "worksheet", blanks=True)
            with st.container(horizontal=True):
                offer("solution_markdown", "solution.md", "markdown")
                offer("blanks_markdown", "blanks.md", "markdown", blanks=True)
        st.markdown(words("download.picture"))
        draft = timeline.learning.draft
        if len(timeline.nodes) > MOST_NODES and (n := sum(1 for _ in draft.walk())) > MOST_NODES:
            st.caption(words("download.no_picture", n=n, most=MOST_NODES))
            return

        def drawn(format: str) -> bytes:
            return picture(Names(draft.tree(), words), format)

        with st.container(horizontal=True):
            for format in ("svg", "png", "pdf"):
                download(
                    format.upper(), partial(drawn, format), f"{stem}.{format}", width="stretch"
                )
