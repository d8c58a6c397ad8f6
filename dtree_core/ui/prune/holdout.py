"""The split of the rows into training, validation and test sets."""

import numpy as np
import streamlit as st

from dtree_core.data.dataset import Dataset
from dtree_core.data.preprocessing.fold_column import column_as_xval
from dtree_core.draw.style import render
from dtree_core.evaluation.holdout import HoldoutSplit, split_rows
from dtree_core.explain.table import target_summary
from dtree_core.explain.translator import Translator
from dtree_core.trees.algorithm import Sampling
from dtree_core.trees.fold_numbers import read_xval
from dtree_core.trees.options import Options
from dtree_core.ui.bindings import bind
from dtree_core.ui.session import Session
from dtree_core.ui.settings import option_number, option_select
from dtree_core.ui.state import trees
from dtree_core.ui.status import escape_markdown, stop_on_refusal
from dtree_core.ui.toolbar import toolbar

MAX_NAMES = 120


def _split(session: Session, options: Options) -> HoldoutSplit:
    """Split the rows as a method that needs validation rows would."""
    algorithm = options.pruned_by("reduced-error").resolve(session.data)
    return split_rows(session.data, algorithm.holdout)


def _shown_split(session: Session, options: Options) -> HoldoutSplit:
    """With validation rows only if the pruning method uses them, or the user has set them."""
    algorithm = trees.pruning_options(options).resolve(session.data)
    if algorithm.pruner.needs_validation or options.validation or options.validation_rows:
        return _split(session, options)
    return split_rows(session.data, algorithm.holdout)


def _role_controls(session: Session, role: str, least: int, default: float) -> None:
    """A slider for the share of validation or test rows, and a box to name them instead."""
    tr, data, rows_option = session.tr, session.data, f"{role}_rows"

    def by_share(percent: int) -> None:
        is_default = role == "validation" and percent == round(100 * default)
        session.set(**{role: None if is_default else percent / 100, rows_option: None})

    def by_name(text: str) -> None:
        rows = text.strip() or None
        _split(session, session.options.with_value(rows_option, rows))  # it may be refused
        session.set(**{rows_option: rows})

    share, rows = getattr(session.options, role), getattr(session.options, rows_option)
    percent = min(max(round(100 * (default if share is None else share)), least), 50)
    step = 1 if session.options.sampled_as is not Sampling.STRATIFIED else 5  # for 33% and 34%
    label, binding = tr(f"roles.{role}_share"), bind(role, percent, by_share)
    st.slider(label, least, 50, step=step, format="%d%%", disabled=bool(rows), **binding)
    first_two = data.row_names.take(np.arange(min(2, len(data)))).texts()
    hint = tr("roles.example", rows=tr.join(first_two))
    binding = bind(rows_option, rows or "", by_name)
    st.text_input(tr(f"roles.{role}_rows"), placeholder=hint, **binding)


def _xval_input(session: Session) -> None:
    """A box for R's fold numbers. If it names a column, that column stops being a feature."""

    def change(typed: str) -> None:
        from_column = column_as_xval(session.table, typed.strip())
        numbers = from_column or typed.strip() or None
        read_xval(numbers, session.data)  # it may be refused
        if from_column and (field := session.table.find(typed.strip())):
            others = [name for name in session.data.feature_names if name != field.name]
            session.set_source(columns=tuple(map(session.table.names.index, others)))
        session.set(xval=numbers)

    tr, binding = session.tr, bind("xval", session.options.xval or "", change)
    st.text_input(tr("settings.xval"), placeholder=tr("roles.xval_example"), **binding)


def _role_summary(
    tr: Translator, role: str, rows: Dataset | None
) -> tuple[str, str, list[tuple[str, int | None]], int]:
    """A title, a description, the first rows' names and classes, and how many more there are."""
    title = tr(f"roles.{role}", n=len(rows or ()))
    if not rows:
        return title, tr(f"roles.no_{role}"), [], 0
    first = rows.take(np.arange(min(len(rows), MAX_NAMES)))
    labels = [int(y) if rows.classes else None for y in first.target.values]
    about = f"{target_summary(rows, tr)} · {tr(f'roles.{role}_use')}"
    names = list(zip(first.row_names.texts(), labels, strict=True))
    return title, about, names, len(rows) - len(first)


def show(session: Session) -> None:
    tr, options = session.tr, session.options
    toolbar(session, stepped=False)
    controls, lists = st.columns([1, 2.6], gap="medium")
    with controls:
        _role_controls(session, "validation", 5, options.default_validation)
        _role_controls(session, "test", 0, 0.0)
        option_number(session, "seed", options.default_seed)
        option_select(session, "sampling", "program")
        if options.like == "rpart":
            _xval_input(session)
    with lists, stop_on_refusal():
        split = _shown_split(session, options)._asdict()
        if options.sampled_as is not Sampling.STRATIFIED:
            about = tr(f"roles.like_{options.sampled_as}", seed=options.seed or 0)
            st.markdown(escape_markdown(about))
        st.html(
            render(
                "holdout_rows.html",
                classes=session.data.classes,
                roles=[_role_summary(tr, *each) for each in split.items()],
            )
        )
        if options.validation_rows and options.test and not options.test_rows:
            st.markdown(tr("roles.other_draw"))
