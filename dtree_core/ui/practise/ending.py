"""The student's finished tree, beside the algorithm's."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple
from uuid import uuid4

import streamlit as st

from dtree_core.draw.frames import Json, still_window
from dtree_core.explain.names import Names
from dtree_core.explain.summary import scored, size
from dtree_core.explain.words import Words
from dtree_core.trees.algorithm import Algorithm, Force
from dtree_core.ui.player import still
from dtree_core.ui.session import Session
from dtree_core.ui.state import trees
from dtree_core.ui.state.cache import cached
from dtree_core.ui.state.source import Problem
from dtree_core.ui.widgets import literal, progress


class Finished(NamedTuple):
    window: Json
    size: str
    score: str
    helped: bool  # the algorithm chose a split


@cached(keep=2)
def _finished(problem: Problem, algorithm: Algorithm, words: Words) -> Finished:
    timeline = trees.timeline(problem, algorithm)
    draft = timeline.learning.draft
    tree = draft.tree()
    return Finished(
        still_window(uuid4().hex, draft, 0, words),
        size(tree, words),
        scored(Names(tree, words), tree.data, "training"),
        any(node.split and not node.forced for node in timeline.nodes),
    )


def both_trees(session: Session, algorithm: Algorithm, made: Mapping[Force, bool]) -> None:
    words, forced = session.words, replace(algorithm, forces=tuple(made))
    with progress("choose.finishing"):
        theirs = _finished(session.problem, algorithm, words)
        own = _finished(session.problem, forced, words)
    if not theirs.helped:
        st.info(words("choose.no_split"))
        return
    headline = words("choose.result", right=sum(made.values()), n=len(made)) if made else ""
    if own.helped:
        headline += words("choose.rest" if made else "choose.all")
    with st.container(key="ending"):
        st.subheader(headline, anchor=False)
        sides = {"yours": own, "theirs": theirs}
        for column, (whose, tree) in zip(st.columns(2), sides.items(), strict=True):
            with column:
                title = words(f"choose.{whose}", size=tree.size)
                st.markdown(f"**{literal(title)}**  \n{literal(tree.score)}")
                still(tree.window, whose)
