"""A forest, tree by tree; and boosting, round by round."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from dtree_core.analysis.course import Course
from dtree_core.analysis.cross_validation import Progress
from dtree_core.analysis.ensembles import Plan
from dtree_core.analysis.learning import collector_paused
from dtree_core.draw.frames import still_window
from dtree_core.draw.rounds import Rounds, loss_chart
from dtree_core.trees.algorithm import Bag, Holdout
from dtree_core.trees.options import VALIDATION_SHARE, Options
from dtree_core.trees.pruning.draft import Draft
from dtree_core.ui.beyond import beside
from dtree_core.ui.player import slide_show, still
from dtree_core.ui.shell import page
from dtree_core.ui.toolbar import table_picker
from dtree_core.ui.visit import Visit
from dtree_core.ui.widgets import chart, progress, refusals

MOST_TREES = 500
DEPTH = 2  # of boosting's trees, to begin with: four leaves fit the panel
CART = Options(algorithm="cart")


def _number(me: Visit, name: str, least: Any, most: Any, value: Any, **more: Any) -> Any:
    key = f"{name}-{me.view}-{most}-{value}"
    return st.number_input(
        me.words(f"rounds.{name}"), least, most, value, key=key, persist_state="session", **more
    )


def _settings(me: Visit) -> tuple[Plan, Options]:
    data, n = me.data, len(me.data.features)
    with st.popover(me.words("settings.title"), key="plan"):
        plan = Plan(me.view, _number(me, f"count_{me.view}", 1, MOST_TREES, Plan.trees, step=10))
        if me.view == "forest":
            usual = Bag(0, 0).offered(n, bool(data.classes))
            return replace(plan, max_features=_number(me, "columns", 1, n, usual)), CART
        rate = _number(me, "rate", 0.01, 1.0, Plan.learning_rate, step=0.05, format="%g")
        depth = _number(me, "depth", 1, 8, DEPTH)
    return replace(plan, learning_rate=round(rate, 6)), replace(CART, max_depth=depth)


def _learn(
    me: Visit, course: Course, place: st.delta_generator.DeltaGenerator, report: Progress
) -> Course:
    """The first tree is on screen while the others grow."""
    with collector_paused():
        for n, trees in enumerate(course.steps(), 1):
            if n == 1:
                with place:
                    still(still_window(str(id(course)), Draft(trees[0]), 0, me.words), "first")
            report(n / course.ensemble.plan.trees)
    place.empty()
    return course


def _dock(me: Visit, rounds: Rounds, step: int) -> None:
    plan, number = rounds.told.plan, max(step, 1)
    chart(loss_chart(rounds.told, step), "losses")
    if plan.kind == "forest" and st.button(
        me.words("rounds.open", n=number), type="tertiary", key="open-member"
    ):
        me.options = CART
        me.set(member=number, max_features=plan.max_features)
        st.switch_page(page("grow"))


def show(me: Visit) -> None:
    words, data = me.words, me.data
    with st.container(horizontal=True, vertical_alignment="center", key="toolbar"), refusals():
        table_picker(me)
        part = st.segmented_control(
            words("view.which"),
            ["steps", "beside"],
            default="steps",
            format_func=lambda name: words(f"beyond.{name}"),
            required=True,
            label_visibility="collapsed",
            key=f"part-{me.lang}",
        )
        plan, options = _settings(me)
        algorithm, plain = options.resolve(data), CART.resolve(data)
        more = st.container(horizontal=True, vertical_alignment="center")
    if part == "beside":
        with more, refusals():
            columns = beside.axes(me, plain, numeric=False)
        beside.show(me, columns, plain, algorithm, plan)
        return

    if plan.kind == "boosting":
        algorithm = replace(algorithm, holdout=Holdout(validation=VALIDATION_SHARE))
    place = st.empty()
    with refusals(), progress("rounds.growing") as report:
        course = me.remember(
            "course",
            (algorithm, plan),
            lambda: _learn(me, Course(data, algorithm, plan), place, report),
        )
    with more:
        row, output = _number(me, "follow", 1, len(course.ensemble.base.data), 1, width=190) - 1, 0
        if plan.kind == "boosting" and len(classes := data.classes) > 2:
            output = st.selectbox(
                words("rounds.output"),
                range(len(classes)),
                format_func=lambda k: words("rounds.output_of", label=classes[k]),
                key=f"output-{hash(classes)}-{me.lang}",
                label_visibility="collapsed",
                width=220,
            )
    rounds = me.remember(
        "rounds",
        (algorithm, plan, row, output, me.lang),
        lambda: Rounds(course, words, row, output),
    )
    at = st.session_state.get("slides", {}).get("position") or {"key": "1"}
    slide_show(rounds, min(int(at["key"]), rounds.last), partial(_dock, me, rounds))
