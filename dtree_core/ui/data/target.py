"""What to predict: which column, as classes or numbers, and what the classes are called."""

from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st

from dtree_core.data.numbers import read_numbers
from dtree_core.data.table import Table, excerpt
from dtree_core.draw.table import balance_html
from dtree_core.ui.source import Source
from dtree_core.ui.visit import Visit
from dtree_core.ui.widgets import bound, literal, menu


def _target_picker(me: Visit) -> None:
    """After an upload it is a question, with the best guess chosen."""
    names = me.table.names

    def pick(place: int) -> None:
        me.offered = me.source.with_target(place, me.table, me.data)

    with st.container(key="asking" if me.guess else None, gap="xxsmall"):
        st.selectbox(
            me.words("data.target_question" if me.guess else "data.target"),
            range(len(names)),
            format_func=names.__getitem__,
            **bound(f"target-{hash(names)}", names.index(me.data.target.name), pick),
        )
        if me.guess:
            st.caption(me.words(f"target.{me.guess.reason}"))


def another_target(me: Visit, source: Source, table: Table) -> None:
    """For a table that was refused."""

    def pick(place: int | None) -> None:
        if place is not None:
            me.offered = replace(source, target=place, task=None, class_threshold=None)

    st.selectbox(
        me.words("data.target_of_refused"),
        range(len(table.names)),
        index=None,
        format_func=table.names.__getitem__,
        placeholder="",
        **bound(f"other-target-{hash(table.names)}", None, pick),
    )


def _task(me: Visit) -> None:
    def pick(task: str) -> None:
        me.offered = replace(me.source, task=task, class_threshold=None, class_names=())

    st.segmented_control(
        me.words("data.task"),
        ["classification", "regression"],
        format_func=lambda task: me.words(f"data.{task}"),
        required=True,
        label_visibility="collapsed",
        **bound("task", "classification" if me.data.classes else "regression", pick),
    )


def _middle(me: Visit) -> float:
    """The median of the target, or the value below it if that would leave no row above."""
    field = me.table.find(me.data.target.name)
    assert field
    values = read_numbers(me.table, field).values
    known = values[~np.isnan(values)]
    if not len(known) or not len(lower := known[known < known.max()]):
        return 0.0
    return float(min(np.quantile(known, 0.5, method="lower"), lower.max()))


def _threshold(me: Visit) -> None:
    source = me.source

    def switch(on: bool) -> None:
        threshold = _middle(me) if on else None
        me.offered = replace(source, task=None, class_threshold=threshold, class_names=())

    def move(threshold: float) -> None:
        me.offered = replace(source, class_threshold=threshold)

    is_cut = source.class_threshold is not None
    with st.container(horizontal=True, vertical_alignment="center"):
        label = me.words("target.cut_at" if is_cut else "target.cut")
        st.toggle(label, **bound(f"cut-{is_cut}", is_cut, switch))
        if is_cut:
            st.number_input(
                me.words("target.threshold"),
                step=1.0,
                format="%g",
                label_visibility="collapsed",
                **bound("threshold", source.class_threshold, move),
            )


def _names(me: Visit) -> None:
    source = me.source
    unnamed = replace(source, class_names=())
    classes = me.data.classes
    if source.class_names:
        classes = me.privately("classes", me.lang, lambda: unnamed.read(me.lang)[1].classes)
    names = source.names_of(classes)
    # A sample's labels change with the language, and a threshold's when it moves.
    by_position = not me.upload or source.class_threshold is not None

    def call(label: str, name: str) -> None:
        pairs = (names | {label: name.strip()}).items()
        named = [(classes.index(old) if by_position else old, new) for old, new in pairs if new]
        me.offered = replace(source, class_names=tuple(named))

    for place, label in enumerate(classes):
        st.text_input(
            literal(me.words("target.name_of", label=excerpt(label))),
            width=160,
            **bound(f"class-{place}", names.get(label, ""), partial(call, label)),
        )


def target_controls(me: Visit) -> None:
    data, source = me.data, me.source
    _target_picker(me)
    spelled = (*data.classes, *data.target.format.spellings)
    numeric = bool(source.task or not data.classes or any(x[-1:].isdigit() for x in spelled))
    if numeric:
        _task(me)
    if numeric and (len(data.classes) != 2 or source.class_threshold is not None):
        _threshold(me)
    if not data.classes:
        return
    st.html(balance_html(data))
    if popover := menu(me.words("target.classes"), "classes", width="stretch"):
        with popover, st.container(horizontal=True, width=176 * min(len(data.classes), 3)):
            _names(me)
