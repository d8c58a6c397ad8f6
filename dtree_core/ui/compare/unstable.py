"""How little does it take to change the tree?"""

from collections import Counter
from functools import partial

import numpy as np
import streamlit as st

from dtree_core.analysis.instability import (
    CHANGES,
    MOST_TRIALS,
    changed,
    resampled,
    root_column,
    root_winners,
)
from dtree_core.analysis.parting import pairs
from dtree_core.analysis.quality import regrow
from dtree_core.draw.beside import change_window
from dtree_core.draw.frames import Json
from dtree_core.draw.judging import MOST_BARS, bars
from dtree_core.draw.rows import cell, row_title
from dtree_core.explain.names import Names
from dtree_core.explain.partings import change_story
from dtree_core.explain.words import Words
from dtree_core.trees.algorithm import Algorithm
from dtree_core.trees.pacing import Progress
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
    problem: Problem, algorithm: Algorithm, change: str, column: int, row: int, words: Words
) -> Json:
    data, before = problem.data, trees.whole_tree(problem, algorithm)
    new = changed(data, change, row, column)
    after = regrow(new, algorithm)
    parted = [pair for pair in pairs(before, after, data.features) if pair.differs]
    if change == "resample":
        n, deed = len(data), change
        facts: dict[str, object] = {"n": n, "out": n - len(np.unique(resampled(n, row)))}
    else:
        old = data.features[column] if change == "blank" else data.target
        deed = "nothing" if np.isnan(old.values[row]) else change
        facts = {"row": row_title(data, row), "column": old.name, "old": cell(old, row)}
        facts |= {"new": cell(new.target, row)} if change == "flip" else {}
    did = words(f"unstable.did_{deed}", **facts)
    story = change_story(did, Names(before, words), Names(after, words), parted)
    return change_window([before, after], parted, story, words)


def show(session: Session) -> None:
    toolbar(session, stepped=False)
    words, problem, data = session.words, session.problem, session.data
    algorithm = trees.growing(session.options).resolve(data)
    with refusals(), progress("app.growing"):
        before = trees.whole_tree(problem, algorithm)
    root = before.root.split
    controls, pictures = st.columns([1, 3.6])
    with controls, st.container(key="tall", height="stretch", gap="small"), refusals():
        change = st.selectbox(
            words("unstable.change"),
            CHANGES,
            format_func=lambda name: words(f"unstable.{name}"),
            filter_mode=None,
            **chosen(CHANGE),
        )
        names = [column.name for column in data.features]
        column = before.data.sources[columns_of(root)[0]][0] if root else 0
        if change == "blank":
            places = range(len(names))
            column = st.selectbox(
                words("unstable.column"),
                places,
                format_func=names.__getitem__,
                **chosen(BLANKED, places, column),
            )
        with progress("unstable.working") as report:
            winners = _winners(problem, algorithm, change, column, report=report)
        own = root_column(before)
        upset = next(
            (row for row, name in winners.items() if name != own), 0
        )  # the row to begin with
        drawn = change == "resample"
        if drawn:
            draw = chosen(CHANGED_ROW[change], range(1, MOST_TRIALS + 1), upset + 1)
            row = st.number_input(words("unstable.seed"), 1, MOST_TRIALS, **draw) - 1
        else:
            number = session[CHANGED_ROW[change]]
            number = int(data.row_numbers[upset]) if number == UNSET else number
            pick = partial(session.__setitem__, CHANGED_ROW[change])
            row = row_input(words("unstable.row"), data, number, pick, "changed-row")
        which = "wins_resample" if drawn else "wins" if len(winners) == len(data) else "wins_some"
        st.caption(words(f"unstable.{which}", n=len(winners)))
        wins = dict(Counter(winners.values()).most_common(MOST_BARS))
        titles = [name or words("unstable.no_split") for name in wins]
        figure = bars(titles, np.array([*wins.values()], float), None, words("unstable.times"), "d")
        chart(figure.update_traces(texttemplate="%{x}", textangle=0, textfont_size=14), "wins")

    with pictures, refusals():
        with progress("rivals.working"):
            window = _window(problem, algorithm, change, column, row, words)
        still(window)
