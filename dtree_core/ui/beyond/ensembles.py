"""A forest, tree by tree; and boosting, round by round."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from dtree_core.data.declarations import Range
from dtree_core.data.notes import Refusal
from dtree_core.draw.charts.ensemble import loss_chart
from dtree_core.draw.player.ensemble import EnsembleFrames
from dtree_core.draw.player.finished_tree import tree_window
from dtree_core.evaluation.holdout import assign_roles
from dtree_core.explain.translator import Translator
from dtree_core.training.ensemble import EnsembleTraining
from dtree_core.trees.algorithm import Algorithm, Bag, Holdout
from dtree_core.trees.cancellation import Progress
from dtree_core.trees.ensembles import EnsembleSettings
from dtree_core.trees.options import Options
from dtree_core.trees.pruning.pruned_tree import PrunedTree
from dtree_core.trees.tree import Tree
from dtree_core.ui.beyond import side_by_side
from dtree_core.ui.player import linked_step, picture_name, slide_show, still
from dtree_core.ui.row_number import row_input
from dtree_core.ui.session import Session
from dtree_core.ui.state.cache import cached
from dtree_core.ui.state.choices import (
    DEPTH,
    FOLLOWED,
    HELD_OUT,
    MAPS,
    OFFERED,
    OUTPUT,
    RATE,
    STEP,
    TREES,
    Choice,
)
from dtree_core.ui.state.source import Problem
from dtree_core.ui.toolbar import table_picker
from dtree_core.ui.widgets import bound, chart, chosen, progress, refusals

CART = Options(algorithm="cart")


def _number(session: Session, choice: Choice[Any], label: str, **look: Any) -> Any:
    assert isinstance(choice.allowed, Range)
    least, most = choice.allowed

    def change(value: float) -> None:
        session[choice] = round(value, 6)

    widget = bound(f"many-{choice.link}-{session.view}", session[choice], change)
    return st.number_input(session.tr(f"rounds.{label}"), least, most, **look, **widget)


def _settings(session: Session) -> tuple[EnsembleSettings, Options, Holdout]:
    data, view = session.data, session.view
    with st.popover(session.tr("settings.title"), key="plan"):
        settings = EnsembleSettings(view, _number(session, TREES, f"count_{view}", step=10))
        if view == "forest":
            n = len(session.problem.prepared.features)
            usual = n if session[OFFERED] > n else Bag(0, 0).offered(n, bool(data.classes))
            widget = chosen(OFFERED, range(1, n + 1), usual)
            offered = st.number_input(session.tr("rounds.offered"), 1, n, **widget)
            return replace(settings, max_features=offered), CART, Holdout()
        settings = replace(
            settings, learning_rate=_number(session, RATE, "rate", step=0.05, format="%g")
        )
        options = replace(CART, max_depth=_number(session, DEPTH, "depth"))
        share = 0 if session[MAPS] else _number(session, HELD_OUT, "held_out", step=10) / 100
    try:
        assign_roles(data, holdout := Holdout(validation=share or None))
    except Refusal:  # too few rows to spare any
        holdout = Holdout()
    return settings, options, holdout


@cached()
def _course(
    problem: Problem,
    algorithm: Algorithm,
    settings: EnsembleSettings,
    *,
    show_first: Callable[[Tree], None],
    report: Progress,
) -> EnsembleTraining:
    """The first tree is on screen while the others grow."""
    training = EnsembleTraining(problem.data, algorithm, settings)
    for n, trees in enumerate(training.steps(), 1):
        if n == 1:
            show_first(trees[0])
        report(n / settings.trees)
    return training


@cached()
def _rounds(
    problem: Problem, training: EnsembleTraining, row: int, output: int, tr: Translator
) -> EnsembleFrames:
    return EnsembleFrames(training, tr, row, output)


def _dock(session: Session, rounds: EnsembleFrames, step: int) -> None:
    settings, number = rounds.explainer.settings, max(step, 1)

    def look() -> None:
        session.member = replace(CART, member=number, max_features=settings.max_features)
        session[STEP["member"]] = "0"
        session.go("grow")

    chart(loss_chart(rounds.explainer, step), "losses")
    if settings.kind == "forest":
        label = session.tr("rounds.open", n=number)
        st.button(label, type="tertiary", key="open-member", on_click=look)


def show(session: Session) -> None:
    tr, data = session.tr, session.data
    with st.container(horizontal=True, vertical_alignment="center", key="toolbar"), refusals():
        table_picker(session)
        st.segmented_control(
            tr("view.which"),
            [0, 1],
            format_func=lambda n: tr("beyond.beside" if n else "beyond.steps"),
            required=True,
            label_visibility="collapsed",
            **chosen(MAPS),
        )
        settings, options, holdout = _settings(session)
        algorithm, plain = replace(options.resolve(data), holdout=holdout), CART.resolve(data)
        more = st.container(horizontal=True, vertical_alignment="center")
    if session[MAPS]:
        with more, refusals():
            columns = side_by_side.axes(session, plain, numeric=False)
        side_by_side.show(session, columns, plain, algorithm, settings)
        return

    place = st.empty()

    def show_first(tree: Tree) -> None:
        with place:
            still(tree_window(picture_name(tree, tr), PrunedTree(tree), 0, tr), "first")

    with refusals(), progress("rounds.growing") as report:
        training = _course(
            session.problem, algorithm, settings, show_first=show_first, report=report
        )
    place.empty()
    with more:
        follow = partial(session.__setitem__, FOLLOWED)
        row = row_input(tr("rounds.row"), data, session[FOLLOWED], follow, "many-row", width=190)
        output = 1
        if settings.kind == "boosting" and len(classes := data.classes) > 2:
            outputs = range(1, len(classes) + 1)
            output = st.selectbox(
                tr("rounds.output"),
                outputs,
                format_func=lambda k: tr("rounds.output_of", label=classes[k - 1]),
                label_visibility="collapsed",
                width=220,
                **chosen(OUTPUT, outputs),
            )
    rounds = _rounds(session.problem, training, row, output - 1, tr)
    start = linked_step(rounds.last) or 1  # the first tree says more than none
    slide_show(rounds, start, partial(_dock, session, rounds))
