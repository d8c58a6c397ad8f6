"""Showing the unpruned tree while a large table is cross-validated."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from dtree_core.explain.summary import size_text
from dtree_core.trees.cancellation import Progress
from dtree_core.ui.player.component import still_tree
from dtree_core.ui.session import Session
from dtree_core.ui.state import trees
from dtree_core.ui.status import computing

MANY_ROWS = 10_000  # with fewer, the wait is too short to show anything in


@contextmanager
def progress_beside_tree(session: Session, key: str) -> Iterator[Progress]:
    """Like `computing`, but the first report also draws the tree. A cached result makes none."""
    tr, place = session.tr, st.empty()
    needs_drawing = len(session.data) >= MANY_ROWS

    def draw() -> None:
        algorithm = trees.pruning_options(session.options).resolve(session.data)
        tree = trees.grown_tree(session.problem, algorithm).tree
        with place.container(key="meanwhile", gap=None):
            st.markdown(f"**{tr('app.grown_so_far', size=size_text(tree, tr))}**")
            still_tree(tree, tr, "grown")

    with computing(key) as report:

        def draw_and_report(done: float) -> None:
            nonlocal needs_drawing
            if needs_drawing:
                needs_drawing = False
                draw()
            report(done)

        yield draw_and_report
    place.empty()
