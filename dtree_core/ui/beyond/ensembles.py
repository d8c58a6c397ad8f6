"""A forest, tree by tree; and boosting, round by round."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from dtree_core.data.declarations import Range
from dtree_core.draw.charts.ensemble import loss_chart
from dtree_core.draw.player.ensemble import EnsembleFrames
from dtree_core.explain.translator import Translator
from dtree_core.training.ensemble import EnsembleTraining
from dtree_core.trees.algorithm import Algorithm
from dtree_core.trees.cancellation import Progress
from dtree_core.trees.ensembles import EnsembleSettings
from dtree_core.trees.tree import Tree
from dtree_core.ui.beyond import side_by_side
from dtree_core.ui.bindings import bind, bind_choice
from dtree_core.ui.lessons import lesson_banner, lessons_menu
from dtree_core.ui.player.component import still_tree
from dtree_core.ui.player.slides import current_slide, slide_show
from dtree_core.ui.row_number import row_input
from dtree_core.ui.session import Session
from dtree_core.ui.state import choices
from dtree_core.ui.state.cache import cached
from dtree_core.ui.state.choices import Choice
from dtree_core.ui.state.ensembles import CART, chosen_ensemble, offered_features
from dtree_core.ui.state.source import Problem
from dtree_core.ui.status import computing, stop_on_refusal
from dtree_core.ui.toolbar import table_picker
from dtree_core.ui.widgets import chart, compact_select, control_row, segmented


def _number(session: Session, choice: Choice[Any], label: str, **look: Any) -> Any:
    """A number input for a `Choice`, within its allowed range."""
    assert isinstance(choice.allowed, Range)
    least, most = choice.allowed

    def change(value: float) -> None:
        session[choice] = round(value, 6)

    binding = bind(f"many-{choice.link}-{session.view}", session[choice], change)
    return st.number_input(session.tr(f"rounds.{label}"), least, most, **look, **binding)


def _settings(session: Session) -> None:
    view = session.view
    with st.popover(session.tr("settings.title"), key="plan"):
        _number(session, choices.TREES, f"count_{view}", step=10)
        if view == "forest":
            n, offered = len(session.problem.prepared.features), offered_features(session.workspace)
            binding = bind_choice(choices.MAX_FEATURES, range(1, n + 1), offered)
            st.number_input(session.tr("rounds.offered"), 1, n, **binding)
            return
        _number(session, choices.RATE, "rate", step=0.05, format="%g")
        _number(session, choices.DEPTH, "depth")
        if not session[choices.SHOW_MAPS]:
            _number(session, choices.HELD_OUT, "held_out", step=10)


@cached()
def _train(
    problem: Problem,
    algorithm: Algorithm,
    settings: EnsembleSettings,
    *,
    show_first: Callable[[Tree], None],
    report: Progress,
) -> EnsembleTraining:
    """Train the ensemble. `show_first` puts its first tree on screen while the others grow."""
    training = EnsembleTraining(problem.data, algorithm, settings)
    for n, trees in enumerate(training.steps(), 1):
        if n == 1:
            show_first(trees[0])
        report(n / settings.trees)
    return training


@cached()
def _frames(
    problem: Problem, training: EnsembleTraining, row: int, output: int, tr: Translator
) -> EnsembleFrames:
    return EnsembleFrames(training, tr, row, output)


def _dock(session: Session, frames: EnsembleFrames, step: int) -> None:
    settings, number = frames.explainer.settings, max(step, 1)

    def open_on_grow() -> None:
        session.member = replace(CART, member=number, max_features=settings.max_features)
        session[choices.STEP["member"]] = "0"
        session.go("grow")

    chart(loss_chart(frames.explainer, step), "losses")
    if settings.kind == "forest":
        label = session.tr("rounds.open", n=number)
        st.button(label, type="tertiary", key="open-member", on_click=open_on_grow)


def show(session: Session) -> None:
    tr, data, problem = session.tr, session.data, session.problem
    with control_row("toolbar"), stop_on_refusal():
        table_picker(session)
        views = {0: tr("beyond.steps"), 1: tr("beyond.beside")}
        segmented(tr("view.which"), views, **bind_choice(choices.SHOW_MAPS))
        _settings(session)
        algorithm, settings = chosen_ensemble(session.workspace)
        plain = CART.resolve(data)
        more = control_row()
        if session.lesson:
            lessons_menu(session)
    if session[choices.SHOW_MAPS]:
        with more, stop_on_refusal():
            columns = side_by_side.select_axes(session, plain, numeric=False)
        side_by_side.show(session, columns, plain, algorithm, settings)
        return

    lesson_banner(session)
    place = st.empty()

    def show_first(tree: Tree) -> None:
        with place:
            still_tree(tree, tr, "first")

    with computing("rounds.growing") as report:
        training = _train(problem, algorithm, settings, show_first=show_first, report=report)
    place.empty()
    with more:
        number = session[choices.FOLLOWED_ROW]
        row = row_input(tr("rounds.row"), data, number, choices.FOLLOWED_ROW, "many-row", width=190)
        output = 1
        if settings.kind == "boosting" and len(data.classes) > 2:
            titles = {k: tr("rounds.output_of", label=x) for k, x in enumerate(data.classes, 1)}
            binding = bind_choice(choices.OUTPUT, titles)
            output = compact_select(tr("rounds.output"), titles, 220, searchable=True, **binding)
    frames = _frames(problem, training, row, output - 1, tr)
    start = current_slide(frames.last) or 1  # the first tree says more than none
    slide_show(frames, start, partial(_dock, session, frames))
