"""The student's finished tree, next to the algorithm's."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple
from uuid import uuid4

import streamlit as st

from dtree_core.draw.player.finished_tree import tree_window
from dtree_core.draw.player.messages import Window
from dtree_core.explain.names import Names
from dtree_core.explain.summary import score_text, size_text
from dtree_core.explain.translator import Translator
from dtree_core.trees.algorithm import Algorithm, ForcedSplit
from dtree_core.ui.player.component import still
from dtree_core.ui.session import Session
from dtree_core.ui.state import trees
from dtree_core.ui.state.cache import cached
from dtree_core.ui.state.source import Problem
from dtree_core.ui.status import escape_markdown, progress


class FinishedTree(NamedTuple):
    window: Window
    size: str
    score: str
    helped: bool  # the algorithm chose a split


@cached(keep=2)
def _finished(problem: Problem, algorithm: Algorithm, tr: Translator) -> FinishedTree:
    timeline = trees.timeline(problem, algorithm)
    pruned = timeline.training.pruned
    tree = pruned.tree()
    return FinishedTree(
        tree_window(uuid4().hex, pruned, 0, tr),
        size_text(tree, tr),
        score_text(Names(tree, tr), tree.data, "training"),
        any(node.split and not node.forced for node in timeline.nodes),
    )


def both_trees(session: Session, algorithm: Algorithm, made: Mapping[ForcedSplit, bool]) -> None:
    tr, forced = session.tr, replace(algorithm, forces=tuple(made))
    with progress("choose.finishing"):
        theirs = _finished(session.problem, algorithm, tr)
        own = _finished(session.problem, forced, tr)
    if not theirs.helped:
        st.info(tr("choose.no_split"))
        return
    headline = tr("choose.result", right=sum(made.values()), n=len(made)) if made else ""
    if own.helped:
        headline += tr("choose.rest" if made else "choose.all")
    with st.container(key="ending"):
        st.subheader(headline, anchor=False)
        sides = {"yours": own, "theirs": theirs}
        for column, (whose, tree) in zip(st.columns(2), sides.items(), strict=True):
            with column:
                title = tr(f"choose.{whose}", size=tree.size)
                st.markdown(f"**{escape_markdown(title)}**  \n{escape_markdown(tree.score)}")
                still(tree.window, whose)
