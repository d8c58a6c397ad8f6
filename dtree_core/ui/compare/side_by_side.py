"""Two or three ways to learn a tree: side by side, and why they differ."""

from functools import partial

import streamlit as st

from dtree_core.draw.player.messages import Window
from dtree_core.draw.player.side_by_side import SideBySideFrames, comparison_window
from dtree_core.draw.style import render
from dtree_core.explain.summary import Metric
from dtree_core.explain.translator import Translator
from dtree_core.inspection.comparison import Comparison, PresetTree, suitable_presets, summarise
from dtree_core.trees.algorithm import ALGORITHMS, Algorithm
from dtree_core.trees.cancellation import Progress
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
def _rival(problem: Problem, named: Named) -> PresetTree:
    return PresetTree(named[0], problem.data, named[1])


@cached(keep=3)
def _summary_of(
    problem: Problem, named: Named, *, report: Progress
) -> tuple[int, int, float, float]:
    return summarise(_rival(problem, named), report)


@cached()
def _beside(
    problem: Problem, presets: tuple[Named, ...], tr: Translator, *, report: Progress
) -> SideBySideFrames:
    return SideBySideFrames([_rival(problem, named) for named in presets], tr, report)


@cached()
def _difference(
    problem: Problem, a: Named, b: Named, tr: Translator, *, report: Progress
) -> Window:
    comparison = Comparison(_rival(problem, a), _rival(problem, b), finished=True)
    return comparison_window(comparison, comparison.cause(report), tr)


def _rivals(session: Session, most: int) -> tuple[Named, ...]:
    """Draw the pickers, and grow what they name."""
    tr, kept = session.tr, session[RIVALS].split(",")
    algorithms = suitable_presets(session.data) | {
        "mine": trees.growing(session.options).resolve(session.data)
    }
    names = [name for name in kept if name in algorithms][:most]
    names += [name for name in ("cart", "rpart") if name not in names][: max(2 - len(names), 0)]

    def pick(place: int, name: str) -> None:
        picked = [*names[:place], name, *(names[place + 1 :] or kept[most:])]
        session[RIVALS] = ",".join(name for name in picked if name != "none")
        session[STEP["beside"]] = "0"

    def title(name: str) -> str:
        own = tr(f"preset.{name}")
        return tr("side_by_side.textbook", name=own) if name in ALGORITHMS else own

    table_picker(session)
    for place, name in enumerate([*names, "none"][:most]):
        st.selectbox(
            tr("side_by_side.pick", n=place + 1),
            ["none"] * (place > 1) + list(algorithms),
            format_func=title,
            label_visibility="collapsed",
            filter_mode=None,
            width=220,
            **bound(f"rival-{place}-{len(algorithms)}", name, partial(pick, place)),
        )
    presets = tuple((name, algorithms[name]) for name in names)
    with refusals(), progress("side_by_side.working"):
        for named in presets:
            _rival(session.problem, named)
    return presets


def _summary(session: Session, presets: tuple[Named, ...]) -> None:
    tr, rows = session.tr, []
    metric = Metric.of(session.data, ALGORITHMS["cart"], tr)  # without class weights
    with refusals(), progress("evaluate.working") as report:
        for named in presets:
            leaves, depth, loss, seconds = _summary_of(session.problem, named, report=report)
            time = tr("side_by_side.ms", ms=f"{1000 * seconds:,.0f}")
            rows.append([tr(f"preset.{named[0]}"), leaves, depth, metric.text(loss), time])
    header = [tr(f"compare.{name}") for name in ("method", "leaves", "depth")]
    header += [tr("side_by_side.folds", measure=metric.name), tr("side_by_side.time")]
    st.html(render("grid.html", header=header, rows=rows, height=200))
    st.caption(tr("side_by_side.about", n=min(presets[0][1].holdout.folds, len(session.data))))


def beside(session: Session) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="toolbar"):
        presets = _rivals(session, 3)
        if popover := menu(session.tr("side_by_side.summary"), "summary"):
            with popover:
                _summary(session, presets)
    with progress("side_by_side.switching") as report:
        show = _beside(session.problem, presets, session.tr, report=report)
    slide_show(show, linked_step(show.last))


def differ(session: Session) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="toolbar"):
        a, b = _rivals(session, 2)
    with progress("side_by_side.switching") as report:
        window = _difference(session.problem, a, b, session.tr, report=report)
    still(window)
