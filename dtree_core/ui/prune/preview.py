"""While a large table is cross-validated, the unpruned tree is on screen."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from dtree_core.draw.player.finished_tree import tree_window
from dtree_core.explain.summary import size_text
from dtree_core.trees.cancellation import Progress
from dtree_core.trees.pruning.pruned_tree import PrunedTree
from dtree_core.ui.player import picture_name, still
from dtree_core.ui.session import Session
from dtree_core.ui.state import trees
from dtree_core.ui.widgets import progress

MANY_ROWS = 10_000  # with fewer, the wait is too short to show anything in


@contextmanager
def showing_the_grown_tree(session: Session, key: str) -> Iterator[Progress]:
    """As `progress`. The tree is drawn at the first report, so not if the result was cached."""
    place, tr, drawn = st.empty(), session.tr, len(session.data) < MANY_ROWS

    def draw() -> None:
        algorithm = trees.pruning(session.options).resolve(session.data)
        tree = trees.grown_tree(session.problem, algorithm).tree
        with place.container(key="meanwhile", gap=None):
            st.markdown(f"**{tr('app.grown_so_far', size=size_text(tree, tr))}**")
            still(tree_window(picture_name(tree, tr), PrunedTree(tree), 0, tr), "grown")

    with progress(key) as report:

        def draw_and_report(done: float) -> None:
            nonlocal drawn
            if not drawn:
                drawn = True
                draw()
            report(done)

        yield draw_and_report
    place.empty()
