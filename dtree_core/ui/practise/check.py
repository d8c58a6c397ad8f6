"""Check my sums: work out a measure by hand, and hear what went wrong."""

from collections import deque
from dataclasses import dataclass, field
from uuid import uuid4

import streamlit as st

from dtree_core.analysis.marking import Outcome, mark
from dtree_core.draw.practice import counts_panel, rows_of, story_panel
from dtree_core.explain.choices import scores_beside
from dtree_core.explain.hints import Tutor, questions, title
from dtree_core.explain.names import Names
from dtree_core.trees.tree import Node
from dtree_core.ui.practise.panels import panels
from dtree_core.ui.practise.picking import Pick, picker, select
from dtree_core.ui.visit import Visit
from dtree_core.ui.widgets import progress, refusals

MOST_NODES = 40


@dataclass
class Desk:
    address: tuple[int, ...] = ()
    pick: Pick = field(default_factory=Pick)
    measure: str = ""

    def go_to(self, address: tuple[int, ...]) -> None:
        self.address, self.pick.cut = address, None

    def ask(self, measure: str) -> None:
        self.measure = measure


@dataclass
class Attempt:
    typed: str = ""
    hints: int = 0
    key: str = field(default_factory=lambda: uuid4().hex)  # so that a new question empties the box


def _nodes(names: Names, current: Node) -> dict[tuple[int, ...], str]:
    """The top of the tree, and the ways up and down from here, so that any node can be reached."""
    top: list[Node] = []
    queue = deque([names.tree.root])
    while queue and len(top) < MOST_NODES:
        top.append(queue.popleft())
        queue.extend(child for child in top[-1].children if child.n_candidates)
    below = [child for child in current.children if child.n_candidates][:MOST_NODES]
    nodes = sorted({*top, *current.path()[-MOST_NODES:], *below}, key=Node.address)
    return {n.address(): " › ".join(names.conditions(n, 3)) or names.node(n) for n in nodes}


def _answer_box(me: Visit, attempt: Attempt, tutor: Tutor) -> None:
    def take(hints: int) -> None:
        attempt.typed = st.session_state[attempt.key].strip()
        attempt.hints = min(attempt.hints + hints, tutor.n_hints)

    words, left = me.words, tutor.n_hints - attempt.hints
    with st.form("answering", border=False), st.container(horizontal=True):
        st.text_input(
            words("check.answer"),
            attempt.typed,
            key=attempt.key,
            placeholder=words("check.answer_here"),
            label_visibility="collapsed",
            autocomplete="off",
        )
        st.form_submit_button(words("check.check"), type="primary", on_click=take, args=(0,))
        hint = words("check.hint", n=left) if left > 1 else words("check.last_hint")
        st.form_submit_button(hint, key="hint", on_click=take, args=(1,), disabled=not left)


def show(me: Visit) -> None:
    words = me.words
    with refusals(), progress("app.growing"):
        algorithm = me.resolve(me.growing)
        study = me.study(algorithm)
    names, desk = Names(study.growth.tree, words), me.privately("desk", algorithm, Desk)
    node = names.tree.root
    if not node.n_candidates:
        st.info(words("choose.no_split"))
        return
    for branch in desk.address:
        node = node.children[branch]
    board = study.boards.at(node)
    if desk.pick.column not in board.columns:
        desk.pick.turn_to(board.columns[0])

    with st.container(horizontal=True, vertical_alignment="center", key="choices"):
        select(words("check.node"), _nodes(names, node), desk.address, desk.go_to, 380)
        candidate = picker(names, board, desk.pick)
        assert candidate
        scores, asked = scores_beside(names, board, candidate), questions(names, board, candidate)
        if desk.measure not in asked:
            desk.measure = scores.deciding
        titles = {name: title(names, question) for name, question in asked.items()}
        select(words("check.measure"), titles, desk.measure, desk.ask, 280)

    question, which = asked[desk.measure], (algorithm, desk.address, candidate.split, desk.measure)
    attempt, tutor = me.privately("sums", which, Attempt), Tutor(names, board, question)
    tone, reply = "", "" if attempt.hints else words("check.how")
    if attempt.typed:
        marked = mark(question, attempt.typed)
        tone = "amiss" if marked.outcome in (Outcome.SLIP, Outcome.WRONG) else ""
        tone, reply = "right" if marked.right else tone, tutor.reply(marked)
    with st.container(key="desk"):
        left, right = st.columns(2)
        with left:
            counts = counts_panel(names, scores, candidate)
            panels("node", counts, rows_of(names, scores, candidate))
        with right:
            _answer_box(me, attempt, tutor)
            panels("tutor", story_panel(names, tutor.story(attempt.hints), node, tone, reply))
