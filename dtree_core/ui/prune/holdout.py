"""Which rows train the tree, which judge the cuts, and which test the result."""

from dataclasses import replace
from typing import Any

import numpy as np
import streamlit as st

from dtree_core.data.dataset import Dataset
from dtree_core.draw.style import render
from dtree_core.evaluation.holdout import HoldoutSplit, split_rows
from dtree_core.explain.table import target_summary
from dtree_core.trees.options import VALIDATION_SHARE, Options
from dtree_core.ui.session import Session
from dtree_core.ui.settings import number
from dtree_core.ui.toolbar import toolbar
from dtree_core.ui.widgets import bound, refusals

MOST_NAMES = 120


def _parts(session: Session, options: Options) -> HoldoutSplit:
    """As the methods that use validation rows would divide them."""
    return split_rows(
        session.data, options.pruned_by("reduced-error").resolve(session.data).holdout
    )


def _role(session: Session, role: str, least: int, default: float) -> None:
    def by_share(percent: int) -> None:
        session.set(**{role: percent / 100, f"{role}_rows": None})

    def by_hand(text: str) -> None:
        change: dict[str, Any] = {f"{role}_rows": text.strip() or None}
        _parts(session, replace(session.options, **change))
        session.set(**change)

    share, rows = getattr(session.options, role), getattr(session.options, f"{role}_rows")
    percent = min(max(round(100 * (default if share is None else share)), least), 50)
    st.slider(
        session.tr(f"roles.{role}_share"),
        least,
        50,
        step=5,
        format="%d%%",
        disabled=bool(rows),
        **bound(role, percent, by_share),
    )
    example = session.tr.join(
        session.data.row_names.take(np.arange(min(2, len(session.data)))).texts()
    )
    st.text_input(
        session.tr(f"roles.{role}_rows"),
        placeholder=session.tr("roles.example", rows=example),
        **bound(f"{role}_rows", rows or "", by_hand),
    )


def _listed(
    session: Session, role: str, rows: Dataset | None
) -> tuple[str, str, list[tuple[str, int | None]], int]:
    title = session.tr(f"roles.{role}", n=len(rows or ()))
    if not rows:
        return title, session.tr("roles.no_test"), [], 0
    first = rows.take(np.arange(min(len(rows), MOST_NAMES)))
    labels = [int(y) if rows.classes else None for y in first.target.values]
    about = f"{target_summary(rows, session.tr)} · {session.tr(f'roles.{role}_use')}"
    return (
        title,
        about,
        list(zip(first.row_names.texts(), labels, strict=True)),
        len(rows) - len(first),
    )


def show(session: Session) -> None:
    toolbar(session, stepped=False)
    choices, lists = st.columns([1, 2.6], gap="medium")
    with choices:
        _role(session, "validation", 5, VALIDATION_SHARE)
        _role(session, "test", 0, 0.0)
        number(session, "seed", 0)
    with lists, refusals():
        roles = [
            _listed(session, role, rows)
            for role, rows in _parts(session, session.options)._asdict().items()
        ]
        st.html(render("roles.html", roles=roles))
        if (
            session.options.validation_rows
            and session.options.test
            and not session.options.test_rows
        ):
            st.markdown(session.tr("roles.other_draw"))
