"""The view in which a student chooses each split before its scores are shown."""

from dataclasses import astuple, replace
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dtree_core.data.notes import Note
from dtree_core.explain.names import Names
from dtree_core.teaching import panels as html
from dtree_core.teaching.feedback import feedback_on_split, prompt_for_split, scores_with_choice
from dtree_core.teaching.manual_growth import ManualGrowth, rank_choice
from dtree_core.trees.algorithm import Algorithm, ForcedSplit
from dtree_core.ui.player.component import still
from dtree_core.ui.practise.panels import panels
from dtree_core.ui.practise.progress import current_practice, with_progress
from dtree_core.ui.practise.results import both_trees
from dtree_core.ui.practise.split_picker import split_picker
from dtree_core.ui.session import Session
from dtree_core.ui.state.cache import cached
from dtree_core.ui.state.practice import ChooseProgress
from dtree_core.ui.state.source import Problem
from dtree_core.ui.status import computing
from dtree_core.ui.widgets import control_row


@cached()
def _growth(problem: Problem, algorithm: Algorithm, made: tuple[ForcedSplit, ...]) -> ManualGrowth:
    return ManualGrowth(problem.data, algorithm, made)


def show(session: Session, toolbar: DeltaGenerator) -> None:
    tr, practice = session.tr, current_practice(session)
    state = practice.game
    made = dict(state.made)

    def save(new: ChooseProgress) -> None:
        session.workspace = with_progress(session, game=new)

    def restart() -> None:
        session.change_with_undo(Note("undo.game"), with_progress(session, game=ChooseProgress()))

    with computing("app.growing"):
        algorithm = replace(practice.options.resolve(session.data), forces=())
        growth = _growth(session.problem, algorithm, tuple(force for force, _ in state.made))
    board = None if state.handed_over else growth.board
    choice = board.find(state.shown) if board and state.shown else None
    right = bool(board and choice and rank_choice(board, choice).right)
    with toolbar:
        st.space("stretch")
        undo = partial(save, state.undone())
        st.button(tr("choose.undo"), on_click=undo, disabled=not state.begun)
        st.button(tr("choose.restart"), on_click=restart, disabled=not state.begun)
        finished = replace(state.advanced(right), handed_over=True)
        st.button(tr("choose.finish"), on_click=save, args=(finished,), disabled=not board)
    if not board:
        both_trees(session, algorithm, made)
        return

    names, marks = Names(growth.tree, tr), list(made.values())
    scores, tried = scores_with_choice(names, board, choice), choice
    with control_row("choices"):
        if choice:
            marks.append(right)
            advance = partial(save, state.advanced(right))
            st.button(tr("choose.next"), type="primary", on_click=advance)
            explanation = feedback_on_split(names, scores, choice)
            tone = "right" if right else "amiss"
            below = html.board_panel(names, scores, choice)
        else:
            pick, tried = split_picker(
                names, board, state.pick, lambda x: save(replace(state, pick=x)), buttons=True
            )

            def reveal() -> None:
                now = current_practice(session).game  # a threshold may have just been typed
                column, cut = astuple(pick if now.pick == state.pick else now.pick)
                if column is not None:
                    save(replace(now, shown=ForcedSplit(board.node.address(), column, cut)))

            st.button(tr("choose.split"), type="primary", on_click=reveal, disabled=not tried)
            explanation = prompt_for_split(names, scores)
            tone = ""
            below = html.rows_of(names, scores, tried)
        if marks:
            st.space("stretch")
            st.markdown(tr("choose.so_far", right=sum(marks), n=len(marks)), width="content")
    with st.container(key="desk"):
        tree_column, text_column = st.columns(2)
        with tree_column:
            still(html.growth_window(growth, choice, tr), "so-far")
            panels("under-tree", html.counts_panel(names, scores, tried))
        with text_column:
            panels("node", html.explanation_panel(names, explanation, board.node, tone), below)
