"""Check my sums: work out a measure by hand, and hear what went wrong."""

import json
from collections import deque
from dataclasses import replace
from typing import Any

import streamlit as st

from dtree_core.explain.names import Names
from dtree_core.teaching.feedback import scores_with_choice
from dtree_core.teaching.hints import Hints, questions, title
from dtree_core.teaching.marking import Outcome, mark
from dtree_core.teaching.panels import counts_panel, explanation_panel, rows_of
from dtree_core.trees.nodes import Node
from dtree_core.ui.practise.panels import panels
from dtree_core.ui.practise.progress import changed, current_practice
from dtree_core.ui.practise.split_picker import picker, select
from dtree_core.ui.session import Session
from dtree_core.ui.state import trees
from dtree_core.ui.state.practice import Attempt, Pick
from dtree_core.ui.widgets import bound, progress, refusals

MOST_NODES = 40


def _nodes(names: Names, current: Node) -> dict[tuple[int, ...], str]:
    """The top of the tree, and the ways up and down from here, so that any node can be reached."""
    top: list[Node] = []
    queue = deque([names.tree.root])
    while queue and len(top) < MOST_NODES:
        top.append(queue.popleft())
        queue.extend(child for child in top[-1].children if child.n_candidates)
    below = [child for child in current.children if child.n_candidates][:MOST_NODES]
    nodes = sorted({*top, *current.path()[-MOST_NODES:], *below}, key=Node.address)
    return {n.address(): names.where(n, 3) for n in nodes}


def _change(session: Session, **changes: Any) -> None:
    session.workspace = changed(session, desk=replace(current_practice(session).desk, **changes))


def _answer_box(session: Session, question: str, attempt: Attempt, tutor: Hints) -> None:
    """An answer is marked on Enter, or as soon as the student turns to another control."""

    def record(**changes: Any) -> None:
        attempts = current_practice(session).desk.attempts
        new = replace(attempts.get(question, Attempt()), **changes)
        _change(session, attempts={**attempts, question: new})

    tr, left = session.tr, tutor.n_hints - attempt.hints
    with st.container(horizontal=True):
        st.text_input(
            tr("check.answer"),
            placeholder=tr("check.answer_here"),
            label_visibility="collapsed",
            autocomplete="off",
            **bound(
                f"answer-{hash((session.problem, question))}",
                attempt.typed,
                lambda text: record(typed=text.strip()),
            ),
        )
        st.button(tr("check.check"), type="primary")
        hint = tr("check.hint", n=left) if left > 1 else tr("check.last_hint")
        st.button(
            hint, key="hint", on_click=lambda: record(hints=attempt.hints + 1), disabled=left < 1
        )


def show(session: Session) -> None:
    tr, practice = session.tr, current_practice(session)
    with refusals(), progress("app.growing"):
        grown = trees.grown_tree(session.problem, practice.options.resolve(session.data))
    names, desk = Names(grown.tree, tr), practice.desk
    node = names.tree.root
    if not node.n_candidates:
        st.info(tr("choose.no_split"))
        return
    for number in desk.address:
        if (child := node.child(number)) and child.n_candidates:
            node = child
    board = grown.boards.at(node)
    pick = desk.pick if desk.pick.column in board.columns else Pick(board.columns[0])

    def go_to(address: tuple[int, ...]) -> None:
        _change(session, address=address, pick=Pick(pick.column))

    with st.container(horizontal=True, vertical_alignment="center", key="choices"):
        select(tr("check.node"), _nodes(names, node), node.address(), go_to, 380)
        pick, candidate = picker(names, board, pick, lambda pick: _change(session, pick=pick))
        assert candidate and pick.column is not None
        scores, asked = (
            scores_with_choice(names, board, candidate),
            questions(names, board, candidate),
        )
        measure = desk.measure if desk.measure in asked else scores.deciding
        titles = {name: title(names, question) for name, question in asked.items()}
        select(
            tr("check.measure"),
            titles,
            measure,
            lambda name: _change(session, measure=name),
            280,
        )
    question, which = asked[measure], json.dumps([node.address(), pick.column, pick.cut, measure])
    attempt, tutor = desk.attempts.get(which, Attempt()), Hints(names, board, question)
    tone, reply = "", "" if attempt.hints else tr("check.how")
    if attempt.typed:
        marked = mark(question, attempt.typed)
        tone = "amiss" if marked.outcome in (Outcome.MISTAKE, Outcome.WRONG) else ""
        tone, reply = "right" if marked.right else tone, tutor.reply(marked)
    with st.container(key="desk"):
        left, right = st.columns(2)
        with left:
            counts = counts_panel(names, scores, candidate)
            panels("node", counts, rows_of(names, scores, candidate))
        with right:
            _answer_box(session, which, attempt, tutor)
            panels(
                "tutor",
                explanation_panel(names, tutor.explain(attempt.hints), node, tone, reply),
            )
