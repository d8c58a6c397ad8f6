"""You choose: pick each split before the scores show."""

from dataclasses import astuple, replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dtree_core.analysis.choosing import Turn, standing
from dtree_core.data.notes import Note
from dtree_core.draw.practice import board_panel, counts_panel, rows_of, story_panel, turn_window
from dtree_core.explain.choices import asking, judging, scores_beside
from dtree_core.explain.names import Names
from dtree_core.trees.algorithm import Algorithm, Force
from dtree_core.ui.player import still
from dtree_core.ui.practise.ending import both_trees
from dtree_core.ui.practise.panels import panels
from dtree_core.ui.practise.picking import picker
from dtree_core.ui.practise.progress import changed, current_practice
from dtree_core.ui.session import Session
from dtree_core.ui.state.cache import cached
from dtree_core.ui.state.practice import Game
from dtree_core.ui.state.source import Problem
from dtree_core.ui.widgets import progress, refusals


@cached()
def _turn(problem: Problem, algorithm: Algorithm, forces: tuple[Force, ...]) -> Turn:
    return Turn(problem.data, algorithm, forces)


def show(session: Session, toolbar: DeltaGenerator) -> None:
    words, practice = session.words, current_practice(session)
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
    right = bool(board and choice and standing(board, choice).right)
    with toolbar:
        st.space("stretch")
        st.button(
            words("choose.undo"), on_click=play, args=(game.undone(),), disabled=not game.begun
        )
        st.button(words("choose.restart"), on_click=restart, disabled=not game.begun)
        finished = replace(game.gone_on(right), handed_over=True)
        st.button(words("choose.finish"), on_click=play, args=(finished,), disabled=not board)
    if not board:
        both_trees(session, algorithm, dict(game.made))
        return

    names, marks = Names(turn.tree, words), [*dict(game.made).values(), *[right] * bool(choice)]
    scores, tried = scores_beside(names, board, choice), choice
    with st.container(horizontal=True, vertical_alignment="center", key="choices"):
        if choice:
            st.button(
                words("choose.next"), type="primary", on_click=play, args=(game.gone_on(right),)
            )
            story, tone = judging(names, scores, choice), "right" if right else "amiss"
            below = board_panel(names, scores, choice)
        else:
            pick, tried = picker(
                names, board, game.pick, lambda pick: play(replace(game, pick=pick)), True
            )

            def reveal() -> None:
                now = current_practice(session).game  # a threshold may have just been typed
                column, cut = astuple(pick if now.pick == game.pick else now.pick)
                if column is not None:
                    play(replace(now, shown=Force(board.node.address(), column, cut)))

            st.button(words("choose.split"), type="primary", on_click=reveal, disabled=not tried)
            story, tone, below = asking(names, scores), "", rows_of(names, scores, tried)
        if marks:
            st.space("stretch")
            st.markdown(words("choose.so_far", right=sum(marks), n=len(marks)), width="content")
    with st.container(key="desk"):
        left, beside = st.columns(2)
        with left:
            still(turn_window(turn, choice, words), "so-far")
            panels("under-tree", counts_panel(names, scores, tried))
        with beside:
            panels("node", story_panel(names, story, board.node, tone), below)
