"""Two or three ways to learn a tree: side by side, and why they differ."""

from functools import partial

import streamlit as st

from dtree_core.analysis.rivals import Duel, Rival, offered, summary
from dtree_core.draw.beside import Beside, duel_window
from dtree_core.draw.frames import Json
from dtree_core.draw.style import render
from dtree_core.explain.summary import Measure
from dtree_core.explain.words import Words
from dtree_core.trees.algorithm import ALGORITHMS, Algorithm
from dtree_core.trees.pacing import Progress
from dtree_core.ui.player import linked_step, slide_show, still
from dtree_core.ui.session import Session
from dtree_core.ui.state import trees
from dtree_core.ui.state.cache import cached
from dtree_core.ui.state.choices import RIVALS, STEP
from dtree_core.ui.state.source import Problem
from dtree_core.ui.toolbar import table_picker
from dtree_core.ui.widgets import bound, menu, progress, refusals

Named = tuple[str, Algorithm]


@cached(keep=3)
def _rival(problem: Problem, named: Named) -> Rival:
    return Rival(named[0], problem.data, named[1])


@cached(keep=3)
def _summary_of(
    problem: Problem, named: Named, *, report: Progress
) -> tuple[int, int, float, float]:
    return summary(_rival(problem, named), report)


@cached()
def _beside(
    problem: Problem, rivals: tuple[Named, ...], words: Words, *, report: Progress
) -> Beside:
    return Beside([_rival(problem, named) for named in rivals], words, report)


@cached()
def _difference(problem: Problem, a: Named, b: Named, words: Words, *, report: Progress) -> Json:
    duel = Duel(_rival(problem, a), _rival(problem, b), finished=True)
    return duel_window(duel, duel.cause(report) if duel.parting else None, words)


def _rivals(session: Session, most: int) -> tuple[Named, ...]:
    """Draw the pickers, and grow what they name."""
    words, kept = session.words, session[RIVALS].split(",")
    algorithms = offered(session.data) | {
        "mine": trees.growing(session.options).resolve(session.data)
    }
    names = [name for name in kept if name in algorithms][:most]
    names += [name for name in ("cart", "rpart") if name not in names][: max(2 - len(names), 0)]

    def pick(place: int, name: str) -> None:
        picked = [*names[:place], name, *(names[place + 1 :] or kept[most:])]
        session[RIVALS] = ",".join(name for name in picked if name != "none")
        session[STEP["beside"]] = "0"

    def title(name: str) -> str:
        own = words(f"rival.{name}")
        return words("rivals.textbook", name=own) if name in ALGORITHMS else own

    table_picker(session)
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
    rivals = tuple((name, algorithms[name]) for name in names)
    with refusals(), progress("rivals.working"):
        for named in rivals:
            _rival(session.problem, named)
    return rivals


def _summary(session: Session, rivals: tuple[Named, ...]) -> None:
    words, rows = session.words, []
    measure = Measure.of(session.data, ALGORITHMS["cart"], words)  # without class weights
    with refusals(), progress("good.working") as report:
        for named in rivals:
            leaves, depth, loss, seconds = _summary_of(session.problem, named, report=report)
            time = words("rivals.ms", ms=f"{1000 * seconds:,.0f}")
            rows.append([words(f"rival.{named[0]}"), leaves, depth, measure.text(loss), time])
    header = [words(f"compare.{name}") for name in ("method", "leaves", "depth")]
    header += [words("rivals.folds", measure=measure.name), words("rivals.time")]
    st.html(render("grid.html", header=header, rows=rows, height=200))
    st.caption(words("rivals.about", n=min(rivals[0][1].holdout.folds, len(session.data))))


def beside(session: Session) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="toolbar"):
        rivals = _rivals(session, 3)
        if popover := menu(session.words("rivals.summary"), "summary"):
            with popover:
                _summary(session, rivals)
    with progress("rivals.switching") as report:
        show = _beside(session.problem, rivals, session.words, report=report)
    slide_show(show, linked_step(show.last))


def differ(session: Session) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="toolbar"):
        a, b = _rivals(session, 2)
    with progress("rivals.switching") as report:
        window = _difference(session.problem, a, b, session.words, report=report)
    still(window)
