"""Two or three ways to learn a tree: side by side, and why they differ."""

from functools import partial

import streamlit as st

from dtree_core.analysis.rivals import Duel, Rival, offered, summary
from dtree_core.draw.beside import Beside, duel_window
from dtree_core.draw.frames import Json
from dtree_core.draw.style import render
from dtree_core.explain.summary import Measure
from dtree_core.trees.algorithm import ALGORITHMS
from dtree_core.ui.link import linked_step, write_link
from dtree_core.ui.player import slide_show, still
from dtree_core.ui.toolbar import table_picker
from dtree_core.ui.visit import Visit
from dtree_core.ui.widgets import bound, menu, progress, refusals


def _rivals(me: Visit, most: int) -> list[Rival]:
    """Draw the pickers, and grow what they name."""
    words, algorithms = me.words, offered(me.data) | {"mine": me.growing.resolve(me.data)}
    names = [name for name in me.rivals if name in algorithms][:most]
    names += [name for name in ("cart", "rpart") if name not in names][: max(2 - len(names), 0)]

    def pick(place: int, name: str) -> None:
        chosen = [*names[:place], name, *(names[place + 1 :] or me.rivals[most:])]
        me.rivals = tuple(name for name in chosen if name != "none")
        me.step = "0"

    def title(name: str) -> str:
        own = words(f"rival.{name}")
        return words("rivals.textbook", name=own) if name in ALGORITHMS else own

    table_picker(me)
    for place, name in enumerate([*names, "none"][:most]):
        st.selectbox(
            words("rivals.pick", n=place + 1),
            ["none"] * (place > 1) + list(algorithms),
            format_func=title,
            label_visibility="collapsed",
            filter_mode=None,
            width=220,
            **bound(f"rival-{place}-{len(algorithms)}", name, partial(pick, place)),
        )
    write_link(me, with_step=me.view == "beside")
    with refusals(), progress("rivals.working"):
        return [
            me.remember(
                f"rival-{place}",
                (name, algorithms[name]),
                partial(Rival, name, me.data, algorithms[name]),
            )
            for place, name in enumerate(names)
        ]


def _key(me: Visit, rivals: list[Rival]) -> tuple[object, ...]:
    return me.lang, *((rival.name, rival.algorithm) for rival in rivals)


def _summary(me: Visit, rivals: list[Rival]) -> None:
    words, rows = me.words, []
    measure = Measure.of(me.data, ALGORITHMS["cart"], words)  # without class weights
    with refusals(), progress("good.working") as report:
        for place, rival in enumerate(rivals):
            leaves, depth, loss, seconds = me.remember(
                f"summary-{place}", rival.algorithm, partial(summary, rival, report)
            )
            time = words("rivals.ms", ms=f"{1000 * seconds:,.0f}")
            rows.append([words(f"rival.{rival.name}"), leaves, depth, measure.text(loss), time])
    header = [words(f"compare.{name}") for name in ("method", "leaves", "depth")]
    header += [words("rivals.folds", measure=measure.name), words("rivals.time")]
    st.html(render("grid.html", header=header, rows=rows, height=200))
    st.caption(words("rivals.about", n=min(rivals[0].algorithm.holdout.folds, len(me.data))))


def beside(me: Visit) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="toolbar"):
        rivals = _rivals(me, 3)
        if popover := menu(me.words("rivals.summary"), "summary"):
            with popover:
                _summary(me, rivals)
    with progress("rivals.switching") as report:
        show = me.remember("beside", _key(me, rivals), lambda: Beside(rivals, me.words, report))
    slide_show(show, linked_step(me, show.last), linked=True)


def differ(me: Visit) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="toolbar"):
        a, b = rivals = _rivals(me, 2)

    def draw() -> Json:
        duel = Duel(a, b, finished=True)
        return duel_window(duel, duel.cause(report) if duel.parting else None, me.words)

    with progress("rivals.switching") as report:
        window = me.remember("duel", _key(me, rivals), draw)
    still(window)
