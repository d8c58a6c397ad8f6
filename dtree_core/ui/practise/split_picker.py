"""Widgets that name a candidate at a node: a column, and its threshold or subset."""

from collections.abc import Callable, Mapping
from typing import TypeVar

import numpy as np
import streamlit as st

from dtree_core.data.digits import round_significant
from dtree_core.draw.style import shorten, width
from dtree_core.explain.names import Names
from dtree_core.teaching.manual_growth import MOST_CUTS, Cut, cut_of, listed_cuts
from dtree_core.trees.algorithm import ForcedSplit
from dtree_core.trees.scoreboard import Candidate, Scoreboard
from dtree_core.trees.splits import ByThreshold
from dtree_core.ui.state.practice import Pick
from dtree_core.ui.widgets import bound, literal

T = TypeVar("T")
BUTTONS_WIDTH = 620  # columns that need more pixels than this go in a list


def select(
    label: str, options: Mapping[T, str], value: T | None, change: Callable[[T], object], wide: int
) -> None:
    """A list that is a new widget whenever its options are new."""
    keys, texts = list(options), list(options.values())
    if len(set(texts)) < len(texts):  # Streamlit knows an option by its text
        texts = [f"{i}. {text}" for i, text in enumerate(texts, 1)]
    place = None if value is None else keys.index(value)
    st.selectbox(
        label,
        range(len(keys)),
        None if value is None else 0,
        texts.__getitem__,
        placeholder=label,
        label_visibility="collapsed",
        filter_mode=None,
        width=wide,
        **bound(f"select-{hash((label, *texts))}", place, lambda i: i is None or change(keys[i])),
    )


def _column(
    names: Names,
    board: Scoreboard,
    column: int | None,
    turn_to: Callable[[int | None], None],
    buttons: bool,
) -> None:
    label = names.tr("choose.column")
    columns = {c: shorten(names.data.features[c].name, 30) for c in board.columns}
    texts = list(columns.values())
    fits = sum(width(text, 15) + 34 for text in texts) <= BUTTONS_WIDTH
    if buttons and fits and len(set(texts)) == len(texts):
        st.segmented_control(
            label,
            columns,
            format_func=lambda place: literal(columns[place]),
            label_visibility="collapsed",
            **bound(f"column-{hash(tuple(columns.items()))}", column, turn_to),
        )
    else:
        select(label, columns, column, turn_to, 220)


def _cut(
    names: Names, board: Scoreboard, column: int, cut: Cut, change: Callable[[Cut], None]
) -> Cut:
    """It starts in the middle, so as not to give the best away."""
    options = board.alternatives(board.columns.index(column))
    if len(options) > MOST_CUTS and isinstance(options[0].split, ByThreshold):
        if not isinstance(cut, float):
            thresholds = options.thresholds[0]
            cut = round_significant(np.median(thresholds[np.isfinite(thresholds)]), 6)
        st.markdown(names.tr("choose.threshold"), width="content")
        st.number_input(
            names.tr("choose.threshold"),
            step=0.1,
            format="%.10g",
            label_visibility="collapsed",
            width=170,
            **bound("threshold", cut, lambda x: change(float(x))),
        )
    elif len(options) > 1:
        cuts = {cut_of(split): names.condition(split, 0) for split in listed_cuts(board, column)}
        if cut not in cuts:
            cut = list(cuts)[(len(cuts) - 1) // 2]
        select(names.tr("choose.cut"), cuts, cut, change, 280)
    return cut


def picker(
    names: Names,
    board: Scoreboard,
    pick: Pick,
    change: Callable[[Pick], None],
    buttons: bool = False,
) -> tuple[Pick, Candidate | None]:
    """Also return the pick as it is shown, with its defaults filled in."""
    column = pick.column if pick.column in board.columns else None
    if column is None and len(board.columns) == 1:
        column = board.columns[0]
    _column(names, board, column, lambda column: change(Pick(column)), buttons)
    if column is None:
        return Pick(), None
    cut = _cut(names, board, column, pick.cut, lambda cut: change(Pick(column, cut)))
    return Pick(column, cut), board.find(ForcedSplit(board.node.address(), column, cut))
