"""The view in which a student works out a measure by hand, and the answer is marked."""

import json
from collections import deque
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dtree_core.explain.names import Names
from dtree_core.teaching.common_mistakes import Question
from dtree_core.teaching.feedback import scores_with_choice
from dtree_core.teaching.hints import Hints, questions, title
from dtree_core.teaching.marking import mark
from dtree_core.teaching.panels import counts_panel, explanation_panel, rows_of, tone_of
from dtree_core.teaching.typed_counts import read_counts_table
from dtree_core.trees.algorithm import ID3
from dtree_core.trees.driver import TreeBuilder
from dtree_core.trees.nodes import Node
from dtree_core.trees.scoreboard import Candidate, Scoreboard, Scoreboards
from dtree_core.ui.bindings import bind, bind_choice
from dtree_core.ui.practise.panels import panels
from dtree_core.ui.practise.progress import current_practice, with_progress
from dtree_core.ui.practise.split_picker import select_by_position, split_picker
from dtree_core.ui.session import Session
from dtree_core.ui.state import trees
from dtree_core.ui.state.choices import OWN_COUNTS, TYPED_COUNTS
from dtree_core.ui.state.practice import Attempt, Pick
from dtree_core.ui.status import computing, stop_on_refusal
from dtree_core.ui.widgets import control_row

MAX_NODES, MAX_TYPED = 40, 5000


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


def _measure_picker(session: Session, names: Names, board: Scoreboard, candidate: Candidate) -> str:
    asked, measure = questions(names, board, candidate), current_practice(session).desk.measure
    if measure not in asked:
        measure = scores_with_choice(names, board, candidate).deciding
    titles = {name: title(names, question) for name, question in asked.items()}
    label = session.tr("check.measure")
    select_by_position(label, titles, measure, lambda x: _change(session, measure=x), 280)
    return measure


def _tutor(session: Session, names: Names, board: Scoreboard, question: Question, key: str) -> None:
    """The answer box, over the question with its hints and the reply."""
    attempt = current_practice(session).desk.attempts.get(key, Attempt())
    hints, tone = Hints(names, board, question), ""
    reply = "" if attempt.hints else session.tr("check.how")
    if attempt.typed:
        marked = mark(question, attempt.typed)
        reply, tone = hints.reply(marked), tone_of(marked)
    _answer_box(session, key, attempt, hints)
    panels("tutor", explanation_panel(names, hints.explain(attempt.hints), board.node, tone, reply))


def _show_typed_counts(session: Session) -> None:
    tr = session.tr
    text = session[TYPED_COUNTS] or tr("typed_counts.example")
    choices = control_row("choices")
    with st.container(key="desk"):
        left, right = st.columns(2)
    with left:
        binding = bind("typed-counts", text, partial(session.__setitem__, TYPED_COUNTS))
        st.text_area(tr("typed_counts.label"), height=150, max_chars=MAX_TYPED, **binding)
        st.button(tr("typed_counts.use"))
    with right, stop_on_refusal():
        data = read_counts_table(text, tr)
    own = current_practice(session).options.resolve(session.data)
    criterion = own.criterion if session.data.classes else ID3.criterion
    builder = TreeBuilder.of(data, replace(ID3, criterion=criterion, notation=own.notation))
    names = Names(builder.finish(), tr)
    board = Scoreboards(names.tree, builder.table).at(names.tree.root)
    (candidate,) = board.candidates
    with choices:
        measure = _measure_picker(session, names, board, candidate)
    with left, st.container(key="under-typed"):
        panels("node", counts_panel(names, scores_with_choice(names, board, candidate), candidate))
    with right:
        question = questions(names, board, candidate)[measure]
        _tutor(session, names, board, question, json.dumps([text, measure]))


def _show_node(session: Session) -> None:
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
        measure = _measure_picker(session, names, board, candidate)
    with st.container(key="desk"):
        left, right = st.columns(2)
    with left:
        scores = scores_with_choice(names, board, candidate)
        panels("node", counts_panel(names, scores, candidate), rows_of(names, scores, candidate))
    with right:
        key = json.dumps([node.address(), pick.column, pick.cut, measure])
        _tutor(session, names, board, questions(names, board, candidate)[measure], key)


def show(session: Session, toolbar: DeltaGenerator) -> None:
    toolbar.toggle(session.tr("typed_counts.toggle"), **bind_choice(OWN_COUNTS))
    if session[OWN_COUNTS]:
        _show_typed_counts(session)
    else:
        _show_node(session)
