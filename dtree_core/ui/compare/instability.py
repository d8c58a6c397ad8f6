"""How little does it take to change the tree?"""

from collections import Counter
from functools import partial

import numpy as np
import streamlit as st

from dtree_core.draw.charts.importance import MOST_BARS, bars
from dtree_core.draw.panels.rows import cell, row_title
from dtree_core.draw.player.messages import Window
from dtree_core.draw.player.side_by_side import perturbation_window
from dtree_core.explain.names import Names
from dtree_core.explain.translator import Translator
from dtree_core.explain.tree_diff import explain_perturbation
from dtree_core.inspection.instability import (
    CHANGES,
    MOST_TRIALS,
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
from dtree_core.ui.player import still
from dtree_core.ui.row_number import row_input
from dtree_core.ui.session import Session
from dtree_core.ui.state import trees
from dtree_core.ui.state.cache import cached
from dtree_core.ui.state.choices import BLANKED, CHANGE, CHANGED_ROW, UNSET
from dtree_core.ui.state.source import Problem
from dtree_core.ui.toolbar import toolbar
from dtree_core.ui.widgets import chart, chosen, progress, refusals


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
    parted = [pair for pair in paired_nodes(before, after, data.features) if pair.differs]
    if change == "resample":
        n, deed = len(data), change
        facts: dict[str, object] = {"n": n, "out": n - len(np.unique(resampled(n, row)))}
    else:
        old = data.features[column] if change == "blank" else data.target
        deed = "nothing" if np.isnan(old.values[row]) else change
        facts = {"row": row_title(data, row), "column": old.name, "old": cell(old, row)}
        facts |= {"new": cell(new.target, row)} if change == "flip" else {}
    did = tr(f"instability.did_{deed}", **facts)
    explanation = explain_perturbation(did, Names(before, tr), Names(after, tr), parted)
    return perturbation_window(before, after, parted, explanation, tr)


def show(session: Session) -> None:
    toolbar(session, stepped=False)
    tr, problem, data = session.tr, session.problem, session.data
    algorithm = trees.growing(session.options).resolve(data)
    with refusals(), progress("app.growing"):
        before = trees.whole_tree(problem, algorithm)
    root = before.root.split
    controls, pictures = st.columns([1, 3.6])
    with controls, st.container(key="tall", height="stretch", gap="small"), refusals():
        change = st.selectbox(
            tr("instability.change"),
            CHANGES,
            format_func=lambda name: tr(f"instability.{name}"),
            filter_mode=None,
            **chosen(CHANGE),
        )
        names = [column.name for column in data.features]
        column = before.data.sources[columns_of(root)[0]][0] if root else 0
        if change == "blank":
            places = range(len(names))
            column = st.selectbox(
                tr("instability.column"),
                places,
                format_func=names.__getitem__,
                **chosen(BLANKED, places, column),
            )
        with progress("instability.working") as report:
            winners = _winners(problem, algorithm, change, column, report=report)
        own = root_column(before)
        upset = next(
            (row for row, name in winners.items() if name != own), 0
        )  # the row to begin with
        drawn = change == "resample"
        if drawn:
            draw = chosen(CHANGED_ROW[change], range(1, MOST_TRIALS + 1), upset + 1)
            row = st.number_input(tr("instability.seed"), 1, MOST_TRIALS, **draw) - 1
        else:
            number = session[CHANGED_ROW[change]]
            number = int(data.row_numbers[upset]) if number == UNSET else number
            pick = partial(session.__setitem__, CHANGED_ROW[change])
            row = row_input(tr("instability.row"), data, number, pick, "changed-row")
        which = "wins_resample" if drawn else "wins" if len(winners) == len(data) else "wins_some"
        st.caption(tr(f"instability.{which}", n=len(winners)))
        wins = dict(Counter(winners.values()).most_common(MOST_BARS))
        titles = [name or tr("instability.no_split") for name in wins]
        figure = bars(titles, np.array([*wins.values()], float), None, tr("instability.times"), "d")
        chart(figure.update_traces(texttemplate="%{x}", textangle=0, textfont_size=14), "wins")

    with pictures, refusals():
        with progress("side_by_side.working"):
            window = _window(problem, algorithm, change, column, row, tr)
        still(window)
