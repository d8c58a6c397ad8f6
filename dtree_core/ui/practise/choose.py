"""You choose: pick each split before the scores show."""

from dataclasses import dataclass, field, replace
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dtree_core.analysis.choosing import Turn, standing
from dtree_core.draw.practice import board_panel, counts_panel, rows_of, story_panel, turn_window
from dtree_core.explain.choices import asking, judging, scores_beside
from dtree_core.explain.names import Names
from dtree_core.trees.algorithm import Force
from dtree_core.ui.player import still
from dtree_core.ui.practise.ending import both_trees
from dtree_core.ui.practise.panels import panels
from dtree_core.ui.practise.picking import Pick, picker
from dtree_core.ui.visit import Visit
from dtree_core.ui.widgets import progress, refusals


@dataclass
class Game:
    made: dict[Force, bool] = field(default_factory=dict)  # each choice, and whether it was right
    pick: Pick = field(default_factory=Pick)
    shown: Force | None = None  # the choice whose scores are on screen
    handed_over: bool = False  # the algorithm makes the remaining splits

    def reveal(self, path: tuple[int, ...]) -> None:
        if self.pick.column is not None:
            self.shown = Force(path, self.pick.column, self.pick.cut)

    def go_on(self, right: bool) -> None:
        if self.shown:
            self.made[self.shown] = right
            self.pick, self.shown = Pick(), None

    def hand_over(self, right: bool) -> None:
        self.go_on(right)
        self.handed_over = True

    def undo(self) -> None:
        if self.made and not (self.shown or self.handed_over):
            force, _ = self.made.popitem()
            self.pick = Pick(force.column, force.cut)
        self.shown, self.handed_over = None, False

    def restart(self) -> None:
        self.made, self.pick, self.shown, self.handed_over = {}, Pick(), None, False


def show(me: Visit, toolbar: DeltaGenerator) -> None:
    words = me.words
    with refusals(), progress("app.growing"):
        algorithm = replace(me.growing.resolve(me.data), forces=())
        game = me.privately("game", algorithm, Game)
        forces = tuple(game.made)
        turn = me.privately(
            "turn", (algorithm, forces, me.lang), lambda: Turn(me.data, algorithm, forces)
        )
    board = None if game.handed_over else turn.board
    choice = board.find(game.shown) if board and game.shown else None
    right = bool(board and choice and standing(board, choice).right)
    with toolbar:
        st.space("stretch")
        fresh = not (game.made or game.shown or game.handed_over)
        st.button(words("choose.undo"), on_click=game.undo, disabled=fresh)
        st.button(words("choose.restart"), on_click=game.restart, disabled=fresh)
        st.button(
            words("choose.finish"), on_click=partial(game.hand_over, right), disabled=not board
        )
    if not board:
        both_trees(me, algorithm, game.made)
        return

    names, marks = Names(turn.tree, words), [*game.made.values(), *[right] * bool(choice)]
    scores, tried = scores_beside(names, board, choice), choice
    with st.container(horizontal=True, vertical_alignment="center", key="choices"):
        if choice:
            st.button(words("choose.next"), type="primary", on_click=partial(game.go_on, right))
            story, tone = judging(names, scores, choice), "right" if right else "amiss"
            below = board_panel(names, scores, choice)
        else:
            tried = picker(names, board, game.pick, buttons=True)
            reveal = partial(game.reveal, board.node.address())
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
