"""Instability: how a small change to the table changes the tree."""

from collections import Counter

import numpy as np
import streamlit as st

from dtree_core.draw.charts.importance import MAX_BARS, bars
from dtree_core.draw.panels.rows import cell, row_title
from dtree_core.draw.player.messages import Window
from dtree_core.draw.player.side_by_side import perturbation_window
from dtree_core.explain.names import Names
from dtree_core.explain.translator import Translator
from dtree_core.explain.tree_diff import explain_perturbation
from dtree_core.inspection.instability import (
    CHANGES,
    MAX_TRIALS,
    perturbed,
    resampled,
    root_column,
    root_winners,
)
from dtree_core.inspection.tree_diff import paired_nodes
from dtree_core.training.refit import refit
from dtree_core.trees.algorithm import Algorithm
from dtree_core.trees.cancellation import Progress
from dtree_core.trees.splits import columns_of
from dtree_core.ui.bindings import bind_choice
from dtree_core.ui.player.component import still
from dtree_core.ui.row_number import row_input
from dtree_core.ui.session import Session
from dtree_core.ui.state import trees
from dtree_core.ui.state.cache import cached
from dtree_core.ui.state.choices import BLANKED, CHANGED_ROW, PERTURBATION, UNSET
from dtree_core.ui.state.source import Problem
from dtree_core.ui.status import computing, progress, stop_on_refusal
from dtree_core.ui.toolbar import toolbar
from dtree_core.ui.widgets import chart, select, select_name, translated


@cached()
def _winners(
    problem: Problem, algorithm: Algorithm, change: str, column: int, *, report: Progress
) -> dict[int, str | None]:
    return root_winners(problem.data, algorithm, change, column, report)


@cached()
def _window(
    problem: Problem, algorithm: Algorithm, change: str, column: int, row: int, tr: Translator
) -> Window:
    data, before = problem.data, trees.whole_tree(problem, algorithm)
    new = perturbed(data, change, row, column)
    after = refit(new, algorithm)
    differing = [pair for pair in paired_nodes(before, after, data.features) if pair.differs]
    if change == "resample":
        left_out = len(data) - len(np.unique(resampled(len(data), row)))
        action = tr("instability.did_resample", n=len(data), out=left_out)
    else:
        old = data.features[column] if change == "blank" else data.target
        facts = {"row": row_title(data, row), "column": old.name, "old": cell(old, row)}
        if change == "flip":
            facts["new"] = cell(new.target, row)
        done = "nothing" if np.isnan(old.values[row]) else change
        action = tr(f"instability.did_{done}", **facts)
    explanation = explain_perturbation(action, Names(before, tr), Names(after, tr), differing)
    return perturbation_window(before, after, differing, explanation, tr)


def show(session: Session) -> None:
    toolbar(session, stepped=False)
    tr, problem, data = session.tr, session.problem, session.data
    algorithm = trees.growth_options(session.options).resolve(data)
    with computing("app.growing"):
        before = trees.whole_tree(problem, algorithm)
    root = before.root.split
    controls, pictures = st.columns([1, 3.6])
    with controls, st.container(key="tall", height="stretch", gap="small"), stop_on_refusal():
        changes = translated("instability", CHANGES)
        change = select(tr("instability.change"), changes, **bind_choice(PERTURBATION))
        column = before.data.sources[columns_of(root)[0]][0] if root else 0
        if change == "blank":
            names = [each.name for each in data.features]
            column = select_name(tr("instability.column"), names, BLANKED, column)
        with progress("instability.working") as report:
            winners = _winners(problem, algorithm, change, column, report=report)
        # By default, show the first row or seed that changes the root.
        unchanged, choice = root_column(before), CHANGED_ROW[change]
        first = next((row for row, name in winners.items() if name != unchanged), 0)
        if change == "resample":
            binding = bind_choice(choice, range(1, MAX_TRIALS + 1), first + 1)
            row = st.number_input(tr("instability.seed"), 1, MAX_TRIALS, **binding) - 1
            caption = "wins_resample"
        else:
            number = int(data.row_numbers[first]) if session[choice] == UNSET else session[choice]
            row = row_input(tr("instability.row"), data, number, choice, "changed-row")
            caption = "wins" if len(winners) == len(data) else "wins_some"
        st.caption(tr(f"instability.{caption}", n=len(winners)))
        wins = dict(Counter(winners.values()).most_common(MAX_BARS))
        titles = [name or tr("instability.no_split") for name in wins]
        figure = bars(titles, np.array([*wins.values()], float), None, tr("instability.times"), "d")
        chart(figure.update_traces(texttemplate="%{x}", textangle=0, textfont_size=14), "wins")

    with pictures:
        with computing("side_by_side.working"):
            window = _window(problem, algorithm, change, column, row, tr)
        still(window)
