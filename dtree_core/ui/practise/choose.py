"""You choose: pick each split before the scores show."""

from dataclasses import astuple, replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dtree_core.data.notes import Note
from dtree_core.explain.names import Names
from dtree_core.teaching.feedback import feedback_on_split, prompt_for_split, scores_with_choice
from dtree_core.teaching.manual_growth import ManualGrowth, rank_choice
from dtree_core.teaching.panels import (
    board_panel,
    counts_panel,
    explanation_panel,
    growth_window,
    rows_of,
)
from dtree_core.trees.algorithm import Algorithm, ForcedSplit
from dtree_core.ui.player import still
from dtree_core.ui.practise.panels import panels
from dtree_core.ui.practise.progress import changed, current_practice
from dtree_core.ui.practise.results import both_trees
from dtree_core.ui.practise.split_picker import picker
from dtree_core.ui.session import Session
from dtree_core.ui.state.cache import cached
from dtree_core.ui.state.practice import Game
from dtree_core.ui.state.source import Problem
from dtree_core.ui.widgets import progress, refusals


@cached()
def _turn(problem: Problem, algorithm: Algorithm, forces: tuple[ForcedSplit, ...]) -> ManualGrowth:
    return ManualGrowth(problem.data, algorithm, forces)


def show(session: Session, toolbar: DeltaGenerator) -> None:
    tr, practice = session.tr, current_practice(session)
    game = practice.game

    def play(game: Game) -> None:
        session.workspace = changed(session, game=game)

    def restart() -> None:
        session.undoably(Note("undo.game"), changed(session, game=Game()))

    with refusals(), progress("app.growing"):
        algorithm = replace(practice.options.resolve(session.data), forces=())
        turn = _turn(session.problem, algorithm, tuple(force for force, _ in game.made))
    board = None if game.handed_over else turn.board
    choice = board.find(game.shown) if board and game.shown else None
    right = bool(board and choice and rank_choice(board, choice).right)
    with toolbar:
        st.space("stretch")
        st.button(tr("choose.undo"), on_click=play, args=(game.undone(),), disabled=not game.begun)
        st.button(tr("choose.restart"), on_click=restart, disabled=not game.begun)
        finished = replace(game.gone_on(right), handed_over=True)
        st.button(tr("choose.finish"), on_click=play, args=(finished,), disabled=not board)
    if not board:
        both_trees(session, algorithm, dict(game.made))
        return

    names, marks = Names(turn.tree, tr), [*dict(game.made).values(), *[right] * bool(choice)]
    scores, tried = scores_with_choice(names, board, choice), choice
    with st.container(horizontal=True, vertical_alignment="center", key="choices"):
        if choice:
            st.button(tr("choose.next"), type="primary", on_click=play, args=(game.gone_on(right),))
            explanation, tone = (
                feedback_on_split(names, scores, choice),
                "right" if right else "amiss",
            )
            below = board_panel(names, scores, choice)
        else:
            pick, tried = picker(
                names, board, game.pick, lambda pick: play(replace(game, pick=pick)), True
            )

            def reveal() -> None:
                now = current_practice(session).game  # a threshold may have just been typed
                column, cut = astuple(pick if now.pick == game.pick else now.pick)
                if column is not None:
                    play(replace(now, shown=ForcedSplit(board.node.address(), column, cut)))

            st.button(tr("choose.split"), type="primary", on_click=reveal, disabled=not tried)
            explanation, tone, below = (
                prompt_for_split(names, scores),
                "",
                rows_of(names, scores, tried),
            )
        if marks:
            st.space("stretch")
            st.markdown(tr("choose.so_far", right=sum(marks), n=len(marks)), width="content")
    with st.container(key="desk"):
        left, beside = st.columns(2)
        with left:
            still(growth_window(turn, choice, tr), "so-far")
            panels("under-tree", counts_panel(names, scores, tried))
        with beside:
            panels("node", explanation_panel(names, explanation, board.node, tone), below)
