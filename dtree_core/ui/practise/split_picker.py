"""Widgets that select a candidate split at a node: a column, and its threshold or subset."""

from collections.abc import Callable, Mapping
from typing import TypeVar

import numpy as np
import streamlit as st

from dtree_core.data.digits import round_significant
from dtree_core.draw.style import shorten, width
from dtree_core.explain.names import Names
from dtree_core.teaching.manual_growth import MAX_CUTS, Cut, cut_of, listed_cuts
from dtree_core.trees.algorithm import ForcedSplit
from dtree_core.trees.scoreboard import Candidate, Scoreboard
from dtree_core.trees.splits import ByThreshold
from dtree_core.ui.bindings import bind
from dtree_core.ui.state.practice import Pick
from dtree_core.ui.status import escape_markdown
from dtree_core.ui.widgets import compact_select, segmented

T = TypeVar("T")
BUTTONS_WIDTH = 620  # pixels; columns whose buttons would need more go in a select box


def select_by_position(
    label: str, options: Mapping[T, str], value: T | None, change: Callable[[T], object], width: int
) -> None:
    """A select box whose key changes with its options, and whose titles may repeat."""
    values, titles = list(options), list(options.values())
    if len(set(titles)) < len(titles):  # Streamlit identifies an option by its text
        titles = [f"{i}. {title}" for i, title in enumerate(titles, 1)]

    def picked(place: int | None) -> None:
        if place is not None:
            change(values[place])

    place, index = (None, None) if value is None else (values.index(value), 0)
    binding = bind(f"select-{hash((label, *titles))}", place, picked)
    compact_select(label, dict(enumerate(titles)), width, index=index, placeholder=label, **binding)


def _cut(
    names: Names, board: Scoreboard, column: int, cut: Cut, change: Callable[[Cut], None]
) -> Cut:
    """Select a threshold or a subset. The default is the middle one, which gives no hint."""
    options = board.alternatives(board.columns.index(column))
    if len(options) > MAX_CUTS and isinstance(options[0].split, ByThreshold):
        if not isinstance(cut, float):
            thresholds = options.thresholds[0]
            cut = round_significant(np.median(thresholds[np.isfinite(thresholds)]), 6)
        label = names.tr("choose.threshold")
        binding = bind("threshold", cut, lambda x: change(float(x)))
        st.markdown(label, width="content")
        st.number_input(
            label, step=0.1, format="%.10g", label_visibility="collapsed", width=170, **binding
        )
    elif len(options) > 1:
        cuts = {cut_of(split): names.condition(split, 0) for split in listed_cuts(board, column)}
        if cut not in cuts:
            cut = list(cuts)[(len(cuts) - 1) // 2]
        select_by_position(names.tr("choose.cut"), cuts, cut, change, 280)
    return cut


def split_picker(
    names: Names,
    board: Scoreboard,
    pick: Pick,
    change: Callable[[Pick], None],
    buttons: bool = False,
) -> tuple[Pick, Candidate | None]:
    """Draw the widgets. Return the pick with its defaults filled in, and its candidate split."""
    column = pick.column if pick.column in board.columns else None
    if column is None and len(board.columns) == 1:
        column = board.columns[0]
    label = names.tr("choose.column")
    titles = {place: shorten(names.data.features[place].name, 30) for place in board.columns}
    fits = sum(width(title, 15) + 34 for title in titles.values()) <= BUTTONS_WIDTH
    if buttons and fits and len(set(titles.values())) == len(titles):
        binding = bind(f"column-{hash(tuple(titles.items()))}", column, lambda x: change(Pick(x)))
        escaped = {place: escape_markdown(title) for place, title in titles.items()}
        segmented(label, escaped, required=False, **binding)
    else:
        select_by_position(label, titles, column, lambda x: change(Pick(x)), 220)
    if column is None:
        return Pick(), None
    cut = _cut(names, board, column, pick.cut, lambda cut: change(Pick(column, cut)))
    return Pick(column, cut), board.find(ForcedSplit(board.node.address(), column, cut))
