"""The view in which a student works out a measure by hand, and the answer is marked."""

import json
from collections import deque
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from dtree_core.explain.names import Names
from dtree_core.teaching.feedback import scores_with_choice
from dtree_core.teaching.hints import Hints, questions, title
from dtree_core.teaching.marking import mark
from dtree_core.teaching.panels import counts_panel, explanation_panel, rows_of, tone_of
from dtree_core.trees.nodes import Node
from dtree_core.ui.bindings import bind
from dtree_core.ui.practise.panels import panels
from dtree_core.ui.practise.progress import current_practice, with_progress
from dtree_core.ui.practise.split_picker import select_by_position, split_picker
from dtree_core.ui.session import Session
from dtree_core.ui.state import trees
from dtree_core.ui.state.practice import Attempt, Pick
from dtree_core.ui.status import computing
from dtree_core.ui.widgets import control_row

MAX_NODES = 40


def _nodes(names: Names, current: Node) -> dict[tuple[int, ...], str]:
    """The nodes to offer: the top of the tree, and the current node's ancestors and children."""
    top: list[Node] = []
    queue = deque([names.tree.root])
    while queue and len(top) < MAX_NODES:
        top.append(queue.popleft())
        queue.extend(child for child in top[-1].children if child.n_candidates)
    below = [child for child in current.children if child.n_candidates][:MAX_NODES]
    nodes = sorted({*top, *current.path()[-MAX_NODES:], *below}, key=Node.address)
    return {n.address(): names.where(n, 3) for n in nodes}


def _change(session: Session, **changes: Any) -> None:
    state = replace(current_practice(session).desk, **changes)
    session.workspace = with_progress(session, desk=state)


def _answer_box(session: Session, question: str, attempt: Attempt, hints: Hints) -> None:
    """An answer is marked on Enter, or as soon as the student turns to another control."""

    def record(**changes: Any) -> None:
        attempts = current_practice(session).desk.attempts
        new = replace(attempts.get(question, Attempt()), **changes)
        _change(session, attempts={**attempts, question: new})

    tr, left = session.tr, hints.n_hints - attempt.hints
    key = f"answer-{hash((session.problem, question))}"
    with st.container(horizontal=True):
        st.text_input(
            tr("check.answer"),
            placeholder=tr("check.answer_here"),
            label_visibility="collapsed",
            autocomplete="off",
            **bind(key, attempt.typed, lambda text: record(typed=text.strip())),
        )
        st.button(tr("check.check"), type="primary")
        label = tr("check.hint", n=left) if left > 1 else tr("check.last_hint")
        next_hint = partial(record, hints=attempt.hints + 1)
        st.button(label, key="hint", on_click=next_hint, disabled=left < 1)


def show(session: Session) -> None:
    tr, practice = session.tr, current_practice(session)
    with computing("app.growing"):
        grown = trees.grown_tree(session.problem, practice.options.resolve(session.data))
    names, state = Names(grown.tree, tr), practice.desk
    node = names.tree.root
    if not node.n_candidates:
        st.info(tr("choose.no_split"))
        return
    for number in state.address:
        if (child := node.child(number)) and child.n_candidates:
            node = child
    board = grown.boards.at(node)
    pick = state.pick if state.pick.column in board.columns else Pick(board.columns[0])

    def go_to(address: tuple[int, ...]) -> None:
        _change(session, address=address, pick=Pick(pick.column))

    with control_row("choices"):
        select_by_position(tr("check.node"), _nodes(names, node), node.address(), go_to, 380)
        pick, candidate = split_picker(names, board, pick, lambda pick: _change(session, pick=pick))
        assert candidate and pick.column is not None
        scores = scores_with_choice(names, board, candidate)
        asked = questions(names, board, candidate)
        measure = state.measure if state.measure in asked else scores.deciding
        titles = {name: title(names, question) for name, question in asked.items()}
        label = tr("check.measure")
        select_by_position(label, titles, measure, lambda x: _change(session, measure=x), 280)
    question_key = json.dumps([node.address(), pick.column, pick.cut, measure])
    attempt = state.attempts.get(question_key, Attempt())
    hints = Hints(names, board, asked[measure])
    tone = ""
    reply = "" if attempt.hints else tr("check.how")
    if attempt.typed:
        marked = mark(asked[measure], attempt.typed)
        reply, tone = hints.reply(marked), tone_of(marked)
    with st.container(key="desk"):
        left, right = st.columns(2)
        with left:
            counts = counts_panel(names, scores, candidate)
            panels("node", counts, rows_of(names, scores, candidate))
        with right:
            _answer_box(session, question_key, attempt, hints)
            explanation = hints.explain(attempt.hints)
            panels("tutor", explanation_panel(names, explanation, node, tone, reply))
