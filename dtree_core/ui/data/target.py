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
from dtree_core.ui.bindings import bind
from dtree_core.ui.session import Session
from dtree_core.ui.state.source import Problem, Source
from dtree_core.ui.status import escape_markdown
from dtree_core.ui.widgets import control_row, menu, segmented, select, translated


def _target_picker(session: Session) -> None:
    """After an upload its label is a question, and the best guess is selected."""
    names = session.table.names

    def pick(place: int) -> None:
        table, data = session.table, session.data
        session.change_source(lambda source: source.with_target(place, table, data))

    with st.container(key="asking" if session.guess else None, gap="xxsmall"):
        label = session.tr("data.target_question" if session.guess else "data.target")
        binding = bind(f"target-{hash(names)}", names.index(session.data.target.name), pick)
        select(label, dict(enumerate(names)), searchable=True, **binding)
        if session.guess:
            st.caption(session.tr(f"target.{session.guess.reason}"))


def another_target(session: Session, table: Table, apply: Callable[..., None]) -> None:
    """A select box to try another target for a table that was refused."""

    def pick(place: int | None) -> None:
        if place is not None:
            apply(lambda source: replace(source, target=place, task=None, class_threshold=None))

    label, titles = session.tr("data.target_of_refused"), dict(enumerate(table.names))
    binding = bind(f"other-target-{hash(table.names)}", None, pick)
    select(label, titles, searchable=True, index=None, placeholder="", **binding)


def _task(session: Session) -> None:
    def pick(task: str) -> None:
        session.set_source(task=task, class_threshold=None, class_names=())

    tasks = translated("data", ["classification", "regression"])
    task = "classification" if session.data.classes else "regression"
    segmented(session.tr("data.task"), tasks, **bind("task", task, pick))


def _default_threshold(session: Session) -> float:
    """The median of the target, or the value below it if that would leave no row above."""
    field = session.table.find(session.data.target.name)
    assert field
    known = drop_missing(read_numbers(session.table, field).values)
    if not len(known) or not len(lower := known[known < known.max()]):
        return 0.0
    return float(min(np.quantile(known, 0.5, method="lower"), lower.max()))


def _threshold(session: Session) -> None:
    """Controls that turn a numeric target into two classes."""
    source = session.source

    def switch(on: bool) -> None:
        threshold = _default_threshold(session) if on else None
        session.set_source(task=None, class_threshold=threshold, class_names=())

    def move(threshold: float) -> None:
        session.set_source(class_threshold=threshold)

    is_cut = source.class_threshold is not None
    with control_row():
        label = session.tr("target.cut_at" if is_cut else "target.cut")
        st.toggle(label, **bind(f"cut-{is_cut}", is_cut, switch))
        if is_cut:
            label = session.tr("target.threshold")
            binding = bind("threshold", source.class_threshold, move)
            st.number_input(label, step=1.0, format="%g", label_visibility="collapsed", **binding)


def _class_names(session: Session) -> None:
    source = session.source
    classes = session.data.classes
    if source.class_names:
        classes = Problem.of(replace(source, class_names=()), session.lang).data.classes
    names = source.names_of(classes)
    # A sample's labels change with the language, and a threshold's when it moves.
    by_position = bool(source.sample) or source.class_threshold is not None

    def rename(label: str, name: str) -> None:
        def named(source: Source) -> Source:
            pairs = (source.names_of(classes) | {label: name.strip()}).items()
            names = [(classes.index(old) if by_position else old, new) for old, new in pairs if new]
            return replace(source, class_names=tuple(names))

        session.change_source(named)

    for place, label in enumerate(classes):
        title = escape_markdown(session.tr("target.name_of", label=excerpt(label)))
        binding = bind(f"class-{place}", names.get(label, ""), partial(rename, label))
        st.text_input(title, width=160, **binding)


def count_toggle(session: Session) -> None:
    """Offer a column that is named like a count as the number of rows that each line stands for."""
    data = session.data
    offered = (note.args["column"] for note in data.notes if note.key == "counts.offered")
    name = data.count_column or next(offered, None)
    if name is None or name == data.target.name:
        return

    def switch(on: bool) -> None:
        session.set_source(count=session.table.names.index(str(name)) if on else None)

    label = escape_markdown(session.tr("counts.use", column=name))
    st.toggle(label, **bind("count", bool(data.count_column), switch))


def target_controls(session: Session) -> None:
    data, source = session.data, session.source
    _target_picker(session)
    labels = (*data.classes, *data.target.format.spellings)
    if source.task or not data.classes or any(label[-1:].isdigit() for label in labels):
        _task(session)
        if len(data.classes) != 2 or source.class_threshold is not None:
            _threshold(session)
    if not data.classes:
        return
    st.html(balance_html(data))
    if popover := menu(session.tr("target.classes"), "classes", width="stretch"):
        with popover, st.container(horizontal=True, width=176 * min(len(data.classes), 3)):
            _class_names(session)
