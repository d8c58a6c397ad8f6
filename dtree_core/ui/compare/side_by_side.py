"""Two or three ways to learn a tree: side by side, and why they differ."""

from dataclasses import replace
from functools import partial

import streamlit as st

from dtree_core.draw.player.messages import Window
from dtree_core.draw.player.side_by_side import SideBySideFrames, comparison_window
from dtree_core.explain.summary import Metric
from dtree_core.explain.translator import Translator
from dtree_core.inspection.comparison import (
    Comparison,
    PresetSummary,
    PresetTree,
    suitable_presets,
    summarise,
)
from dtree_core.trees.algorithm import ALGORITHMS, Algorithm, Holdout
from dtree_core.trees.cancellation import Progress
from dtree_core.ui.bindings import bind
from dtree_core.ui.player.component import still
from dtree_core.ui.player.slides import current_slide, slide_show
from dtree_core.ui.session import Session
from dtree_core.ui.state import trees
from dtree_core.ui.state.cache import cached
from dtree_core.ui.state.choices import COMPARED, STEP
from dtree_core.ui.state.source import Problem
from dtree_core.ui.status import computing, progress
from dtree_core.ui.toolbar import table_picker
from dtree_core.ui.widgets import compact_select, control_row, html_table, menu, translated

Preset = tuple[str, Algorithm]  # with its name


@cached(keep=3)
def _preset_tree(problem: Problem, preset: Preset) -> PresetTree:
    name, algorithm = preset
    return PresetTree(name, problem.data, algorithm)


@cached(keep=3)
def _summary_of(problem: Problem, preset: Preset, *, report: Progress) -> PresetSummary:
    return summarise(_preset_tree(problem, preset), report)


@cached()
def _frames(
    problem: Problem, presets: tuple[Preset, ...], tr: Translator, *, report: Progress
) -> SideBySideFrames:
    return SideBySideFrames([_preset_tree(problem, preset) for preset in presets], tr, report)


@cached()
def _difference(
    problem: Problem, a: Preset, b: Preset, tr: Translator, *, report: Progress
) -> Window:
    comparison = Comparison(_preset_tree(problem, a), _preset_tree(problem, b), finished=True)
    return comparison_window(comparison, comparison.cause(report), tr)


def _select_presets(session: Session, most: int) -> tuple[Preset, ...]:
    """Draw a select box for each of up to `most` algorithms, and grow their trees."""
    tr, stored = session.tr, session[COMPARED].split(",")
    mine = trees.growth_options(session.options).resolve(session.data)
    mine = replace(mine, holdout=Holdout())  # on the same folds as the presets
    algorithms = suitable_presets(session.data) | {"mine": mine}
    names = [name for name in stored if name in algorithms][:most]
    for fallback in ("cart", "rpart"):
        if len(names) < 2 and fallback not in names:
            names.append(fallback)

    def pick(place: int, name: str) -> None:
        picked = [*names[:place], name, *(names[place + 1 :] or stored[most:])]
        session[COMPARED] = ",".join(name for name in picked if name != "none")
        session[STEP["beside"]] = "0"

    table_picker(session)
    for place, name in enumerate([*names, "none"][:most]):
        titles = translated("preset", ["none", *algorithms] if place > 1 else algorithms)
        for textbook in titles.keys() & ALGORITHMS:
            titles[textbook] = tr("side_by_side.textbook", name=titles[textbook])
        binding = bind(f"rival-{place}-{len(algorithms)}", name, partial(pick, place))
        compact_select(tr("side_by_side.pick", n=place + 1), titles, 220, **binding)
    presets = tuple((name, algorithms[name]) for name in names)
    with computing("side_by_side.working"):
        for preset in presets:
            _preset_tree(session.problem, preset)
    return presets


def _summary(session: Session, presets: tuple[Preset, ...]) -> None:
    tr, rows = session.tr, []
    metric = Metric.of(session.data, ALGORITHMS["cart"], tr)  # without class weights
    with computing("evaluate.working") as report:
        for preset in presets:
            leaves, depth, loss, seconds = _summary_of(session.problem, preset, report=report)
            time = tr("side_by_side.ms", ms=f"{1000 * seconds:,.0f}")
            rows.append([tr(f"preset.{preset[0]}"), leaves, depth, metric.text(loss), time])
    header = [tr(f"compare.{name}") for name in ("method", "leaves", "depth")]
    header += [tr("side_by_side.folds", measure=metric.name), tr("side_by_side.time")]
    html_table(header, rows, height=200)
    _, algorithm = presets[0]
    st.caption(tr("side_by_side.about", n=min(algorithm.holdout.folds, len(session.data))))


def show_steps(session: Session) -> None:
    with control_row("toolbar"):
        presets = _select_presets(session, 3)
        if popover := menu(session.tr("side_by_side.summary"), "summary"):
            with popover:
                _summary(session, presets)
    with progress("side_by_side.switching") as report:
        frames = _frames(session.problem, presets, session.tr, report=report)
    slide_show(frames, current_slide(frames.last))


def show_difference(session: Session) -> None:
    with control_row("toolbar"):
        a, b = _select_presets(session, 2)
    with progress("side_by_side.switching") as report:
        window = _difference(session.problem, a, b, session.tr, report=report)
    still(window)
