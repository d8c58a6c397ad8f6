"""What to predict: which column, as classes or numbers, and what the classes are called."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st

from dtree_core.data.dataset import drop_missing
from dtree_core.data.preprocessing.numeric import read_numbers
from dtree_core.data.table import Table, excerpt
from dtree_core.draw.panels.table import balance_html
from dtree_core.ui.session import Session
from dtree_core.ui.state.source import Problem, Source
from dtree_core.ui.widgets import bound, literal, menu


def _target_picker(session: Session) -> None:
    """After an upload it is a question, with the best guess chosen."""
    names = session.table.names

    def pick(place: int) -> None:
        table, data = session.table, session.data
        session.reread(lambda source: source.with_target(place, table, data))

    with st.container(key="asking" if session.guess else None, gap="xxsmall"):
        st.selectbox(
            session.tr("data.target_question" if session.guess else "data.target"),
            range(len(names)),
            format_func=names.__getitem__,
            **bound(f"target-{hash(names)}", names.index(session.data.target.name), pick),
        )
        if session.guess:
            st.caption(session.tr(f"target.{session.guess.reason}"))


def another_target(session: Session, table: Table, offer: Callable[..., None]) -> None:
    """For a table that was refused."""

    def pick(place: int | None) -> None:
        if place is not None:
            offer(lambda source: replace(source, target=place, task=None, class_threshold=None))

    st.selectbox(
        session.tr("data.target_of_refused"),
        range(len(table.names)),
        index=None,
        format_func=table.names.__getitem__,
        placeholder="",
        **bound(f"other-target-{hash(table.names)}", None, pick),
    )


def _task(session: Session) -> None:
    def pick(task: str) -> None:
        session.read_as(task=task, class_threshold=None, class_names=())

    st.segmented_control(
        session.tr("data.task"),
        ["classification", "regression"],
        format_func=lambda task: session.tr(f"data.{task}"),
        required=True,
        label_visibility="collapsed",
        **bound("task", "classification" if session.data.classes else "regression", pick),
    )


def _middle(session: Session) -> float:
    """The median of the target, or the value below it if that would leave no row above."""
    field = session.table.find(session.data.target.name)
    assert field
    values = read_numbers(session.table, field).values
    known = drop_missing(values)
    if not len(known) or not len(lower := known[known < known.max()]):
        return 0.0
    return float(min(np.quantile(known, 0.5, method="lower"), lower.max()))


def _threshold(session: Session) -> None:
    source = session.source

    def switch(on: bool) -> None:
        threshold = _middle(session) if on else None
        session.read_as(task=None, class_threshold=threshold, class_names=())

    def move(threshold: float) -> None:
        session.read_as(class_threshold=threshold)

    is_cut = source.class_threshold is not None
    with st.container(horizontal=True, vertical_alignment="center"):
        label = session.tr("target.cut_at" if is_cut else "target.cut")
        st.toggle(label, **bound(f"cut-{is_cut}", is_cut, switch))
        if is_cut:
            st.number_input(
                session.tr("target.threshold"),
                step=1.0,
                format="%g",
                label_visibility="collapsed",
                **bound("threshold", source.class_threshold, move),
            )


def _names(session: Session) -> None:
    source = session.source
    unnamed = replace(source, class_names=())
    classes = session.data.classes
    if source.class_names:
        classes = Problem.of(unnamed, session.lang).data.classes
    names = source.names_of(classes)
    # A sample's labels change with the language, and a threshold's when it moves.
    by_position = bool(source.sample) or source.class_threshold is not None

    def call(label: str, name: str) -> None:
        def named(source: Source) -> Source:
            pairs = (source.names_of(classes) | {label: name.strip()}).items()
            names = [(classes.index(old) if by_position else old, new) for old, new in pairs if new]
            return replace(source, class_names=tuple(names))

        session.reread(named)

    for place, label in enumerate(classes):
        st.text_input(
            literal(session.tr("target.name_of", label=excerpt(label))),
            width=160,
            **bound(f"class-{place}", names.get(label, ""), partial(call, label)),
        )


def target_controls(session: Session) -> None:
    data, source = session.data, session.source
    _target_picker(session)
    spelled = (*data.classes, *data.target.format.spellings)
    numeric = bool(source.task or not data.classes or any(x[-1:].isdigit() for x in spelled))
    if numeric:
        _task(session)
    if numeric and (len(data.classes) != 2 or source.class_threshold is not None):
        _threshold(session)
    if not data.classes:
        return
    st.html(balance_html(data))
    if popover := menu(session.tr("target.classes"), "classes", width="stretch"):
        with popover, st.container(horizontal=True, width=176 * min(len(data.classes), 3)):
            _names(session)
