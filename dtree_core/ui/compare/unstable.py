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
from dtree_core.trees.splits import columns_of
from dtree_core.ui.link import write_link
from dtree_core.ui.player import still
from dtree_core.ui.row_number import row_input
from dtree_core.ui.toolbar import toolbar
from dtree_core.ui.visit import Visit
from dtree_core.ui.widgets import chart, progress, refusals


def show(me: Visit) -> None:
    toolbar(me, stepped=False)
    write_link(me)
    words, data, algorithm = me.words, me.data, me.growing.resolve(me.data)
    with refusals(), progress("app.growing"):
        before = me.remember("steady", algorithm, lambda: regrow(data, algorithm))
    root = before.root.split
    controls, trees = st.columns([1, 3.6])
    with controls, st.container(key="tall", height="stretch", gap="small"), refusals():
        change = st.selectbox(
            words("unstable.change"),
            CHANGES,
            format_func=lambda name: words(f"unstable.{name}"),
            filter_mode=None,
            key=f"change-{me.lang}",
        )
        names = [column.name for column in data.features]
        column = before.data.sources[columns_of(root)[0]][0] if root else 0
        if change == "blank":
            key = f"blanked-{hash(tuple(names))}"
            column = st.selectbox(
                words("unstable.column"), range(len(names)), column, names.__getitem__, key=key
            )
        with progress("unstable.working") as report:
            winners = me.remember(
                "winners",
                (algorithm, change, column),
                lambda: root_winners(data, algorithm, change, column, report),
            )
        own = root_column(before)
        upset = next(
            (row for row, name in winners.items() if name != own), 0
        )  # the row to begin with
        drawn = change == "resample"
        if drawn:
            label, key = words("unstable.seed"), f"draw-{upset}"
            row = st.number_input(label, 1, MOST_TRIALS, upset + 1, key=key) - 1
        else:
            first = int(data.row_numbers[upset])
            chosen = me.privately("changed-row", (change, first), lambda: {"row": first})
            pick = partial(chosen.__setitem__, "row")
            row = row_input(words("unstable.row"), data, chosen["row"], pick, "changed-row")
        which = "wins_resample" if drawn else "wins" if len(winners) == len(data) else "wins_some"
        st.caption(words(f"unstable.{which}", n=len(winners)))
        wins = dict(Counter(winners.values()).most_common(MOST_BARS))
        titles = [name or words("unstable.no_split") for name in wins]
        figure = bars(titles, np.array([*wins.values()], float), None, words("unstable.times"), "d")
        chart(figure.update_traces(texttemplate="%{x}", textangle=0, textfont_size=14), "wins")

    def draw() -> Json:
        new = changed(data, change, row, column)
        after = regrow(new, algorithm)
        parted = [pair for pair in pairs(before, after, data.features) if pair.differs]
        if drawn:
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

    with trees, refusals():
        with progress("rivals.working"):
            window = me.remember("changed", (algorithm, change, column, row, me.lang), draw)
        still(window)
