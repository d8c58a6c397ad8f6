"""A forest, tree by tree; and boosting, round by round."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from dtree_core.analysis.course import Course
from dtree_core.analysis.cross_validation import Progress
from dtree_core.analysis.ensembles import Plan
from dtree_core.analysis.holdout import assign
from dtree_core.analysis.learning import collector_paused
from dtree_core.data.notes import Refusal
from dtree_core.data.recipes import cook
from dtree_core.draw.frames import still_window
from dtree_core.draw.rounds import Rounds, loss_chart
from dtree_core.trees.algorithm import Bag, Holdout
from dtree_core.trees.options import Options
from dtree_core.trees.pruning.draft import Draft
from dtree_core.ui.beyond import beside
from dtree_core.ui.link import linked_step
from dtree_core.ui.many import BOUNDS
from dtree_core.ui.player import slide_show, still
from dtree_core.ui.row_number import row_input
from dtree_core.ui.shell import page
from dtree_core.ui.toolbar import table_picker
from dtree_core.ui.visit import Visit
from dtree_core.ui.widgets import bound, chart, progress, refusals

CART = Options(algorithm="cart")


def _change(me: Visit, name: str, new: Any) -> None:
    me.many = me.many._replace(**{name: round(new, 6)})


def _bound(me: Visit, name: str, value: object, key: object = "") -> dict[str, Any]:
    return bound(f"many-{name}-{key}", value, partial(_change, me, name))


def _number(me: Visit, name: str, most: int = 0, usual: int = 0, **look: Any) -> Any:
    """`most` and `usual` are for a setting that depends on the table."""
    label = me.words(f"rounds.count_{me.view}" if name == "trees" else f"rounds.{name}")
    least, top = BOUNDS[name].least, most or BOUNDS[name].most
    value = min(getattr(me.many, name) or usual, top)
    return st.number_input(label, least, top, **look, **_bound(me, name, value, (me.view, top)))


def _settings(me: Visit) -> tuple[Plan, Options, Holdout]:
    data = me.data
    with st.popover(me.words("settings.title"), key="plan"):
        plan = Plan(me.view, _number(me, "trees", step=10))
        if me.view == "forest":
            n = me.remember("n-cooked", (), lambda: len(cook(data).features))
            offered = _number(me, "offered", n, Bag(0, 0).offered(n, bool(data.classes)))
            return replace(plan, max_features=offered), CART, Holdout()
        plan = replace(plan, learning_rate=_number(me, "rate", step=0.05, format="%g"))
        options = replace(CART, max_depth=_number(me, "depth"))
        share = 0 if me.many.beside else _number(me, "held_out", step=10) / 100
    try:
        assign(data, holdout := Holdout(validation=share or None))
    except Refusal:  # too few rows to spare any
        holdout = Holdout()
    return plan, options, holdout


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
            [0, 1],
            format_func=lambda n: words("beyond.beside" if n else "beyond.steps"),
            required=True,
            label_visibility="collapsed",
            **_bound(me, "beside", me.many.beside),
        )
        plan, options, holdout = _settings(me)
        algorithm, plain = replace(options.resolve(data), holdout=holdout), CART.resolve(data)
        more = st.container(horizontal=True, vertical_alignment="center")
    if part:
        with more, refusals():
            columns = beside.axes(me, plain, numeric=False)
        beside.show(me, columns, plain, algorithm, plan)
        return

    place = st.empty()
    with refusals(), progress("rounds.growing") as report:
        course = me.remember(
            "course",
            (algorithm, plan),
            lambda: _learn(me, Course(data, algorithm, plan), place, report),
        )
    with more:
        follow = partial(_change, me, "row")
        row = row_input(words("rounds.row"), data, me.many.row, follow, "many-row", width=190)
        output = 0
        if plan.kind == "boosting" and len(classes := data.classes) > 2:
            output = (
                st.selectbox(
                    words("rounds.output"),
                    range(1, len(classes) + 1),
                    format_func=lambda k: words("rounds.output_of", label=classes[k - 1]),
                    label_visibility="collapsed",
                    width=220,
                    **_bound(me, "output", min(me.many.output, len(classes)), hash(classes)),
                )
                - 1
            )
    rounds = me.remember(
        "rounds",
        (algorithm, plan, row, output, me.lang),
        lambda: Rounds(course, words, row, output),
    )
    start = linked_step(me, rounds.last) or 1  # the first tree says more than none
    slide_show(rounds, start, partial(_dock, me, rounds), linked=True)
