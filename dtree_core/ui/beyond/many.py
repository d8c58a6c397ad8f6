"""A forest, tree by tree; and boosting, round by round."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from dtree_core.analysis.course import Course
from dtree_core.analysis.ensembles import Plan
from dtree_core.analysis.holdout import assign
from dtree_core.data.notes import Refusal
from dtree_core.draw.frames import still_window
from dtree_core.draw.rounds import Rounds, loss_chart
from dtree_core.explain.words import Words
from dtree_core.trees.algorithm import Algorithm, Bag, Holdout
from dtree_core.trees.options import Options, Range
from dtree_core.trees.pacing import Progress
from dtree_core.trees.pruning.draft import Draft
from dtree_core.trees.tree import Tree
from dtree_core.ui.beyond import beside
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
    return st.number_input(session.words(f"rounds.{label}"), least, most, **look, **widget)


def _settings(session: Session) -> tuple[Plan, Options, Holdout]:
    data, view = session.data, session.view
    with st.popover(session.words("settings.title"), key="plan"):
        plan = Plan(view, _number(session, TREES, f"count_{view}", step=10))
        if view == "forest":
            n = len(session.problem.prepared.features)
            usual = n if session[OFFERED] > n else Bag(0, 0).offered(n, bool(data.classes))
            widget = chosen(OFFERED, range(1, n + 1), usual)
            offered = st.number_input(session.words("rounds.offered"), 1, n, **widget)
            return replace(plan, max_features=offered), CART, Holdout()
        plan = replace(plan, learning_rate=_number(session, RATE, "rate", step=0.05, format="%g"))
        options = replace(CART, max_depth=_number(session, DEPTH, "depth"))
        share = 0 if session[MAPS] else _number(session, HELD_OUT, "held_out", step=10) / 100
    try:
        assign(data, holdout := Holdout(validation=share or None))
    except Refusal:  # too few rows to spare any
        holdout = Holdout()
    return plan, options, holdout


@cached()
def _course(
    problem: Problem,
    algorithm: Algorithm,
    plan: Plan,
    *,
    show_first: Callable[[Tree], None],
    report: Progress,
) -> Course:
    """The first tree is on screen while the others grow."""
    course = Course(problem.data, algorithm, plan)
    for n, trees in enumerate(course.steps(), 1):
        if n == 1:
            show_first(trees[0])
        report(n / plan.trees)
    return course


@cached()
def _rounds(problem: Problem, course: Course, row: int, output: int, words: Words) -> Rounds:
    return Rounds(course, words, row, output)


def _dock(session: Session, rounds: Rounds, step: int) -> None:
    plan, number = rounds.told.plan, max(step, 1)

    def look() -> None:
        session.member = replace(CART, member=number, max_features=plan.max_features)
        session[STEP["member"]] = "0"
        session.go("grow")

    chart(loss_chart(rounds.told, step), "losses")
    if plan.kind == "forest":
        label = session.words("rounds.open", n=number)
        st.button(label, type="tertiary", key="open-member", on_click=look)


def show(session: Session) -> None:
    words, data = session.words, session.data
    with st.container(horizontal=True, vertical_alignment="center", key="toolbar"), refusals():
        table_picker(session)
        st.segmented_control(
            words("view.which"),
            [0, 1],
            format_func=lambda n: words("beyond.beside" if n else "beyond.steps"),
            required=True,
            label_visibility="collapsed",
            **chosen(MAPS),
        )
        plan, options, holdout = _settings(session)
        algorithm, plain = replace(options.resolve(data), holdout=holdout), CART.resolve(data)
        more = st.container(horizontal=True, vertical_alignment="center")
    if session[MAPS]:
        with more, refusals():
            columns = beside.axes(session, plain, numeric=False)
        beside.show(session, columns, plain, algorithm, plan)
        return

    place = st.empty()

    def show_first(tree: Tree) -> None:
        with place:
            still(still_window(picture_name(tree, words), Draft(tree), 0, words), "first")

    with refusals(), progress("rounds.growing") as report:
        course = _course(session.problem, algorithm, plan, show_first=show_first, report=report)
    place.empty()
    with more:
        follow = partial(session.__setitem__, FOLLOWED)
        row = row_input(words("rounds.row"), data, session[FOLLOWED], follow, "many-row", width=190)
        output = 1
        if plan.kind == "boosting" and len(classes := data.classes) > 2:
            outputs = range(1, len(classes) + 1)
            output = st.selectbox(
                words("rounds.output"),
                outputs,
                format_func=lambda k: words("rounds.output_of", label=classes[k - 1]),
                label_visibility="collapsed",
                width=220,
                **chosen(OUTPUT, outputs),
            )
    rounds = _rounds(session.problem, course, row, output - 1, words)
    start = linked_step(rounds.last) or 1  # the first tree says more than none
    slide_show(rounds, start, partial(_dock, session, rounds))
