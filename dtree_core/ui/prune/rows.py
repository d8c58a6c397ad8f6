"""Which rows train the tree, which judge the cuts, and which test the result."""

from dataclasses import replace
from typing import Any

import numpy as np
import streamlit as st

from dtree_core.analysis.holdout import Parts, split_rows
from dtree_core.data.dataset import Dataset
from dtree_core.draw.style import render
from dtree_core.explain.reading import target_summary
from dtree_core.trees.options import VALIDATION_SHARE, Options
from dtree_core.ui.settings import number
from dtree_core.ui.toolbar import toolbar
from dtree_core.ui.visit import Visit
from dtree_core.ui.widgets import bound, refusals

MOST_NAMES = 120


def _parts(me: Visit, options: Options) -> Parts:
    """As the methods that use validation rows would divide them."""
    return split_rows(me.data, options.pruned_by("reduced-error").resolve(me.data).holdout)


def _role(me: Visit, role: str, least: int, default: float) -> None:
    def by_share(percent: int) -> None:
        me.set(**{role: percent / 100, f"{role}_rows": None})

    def by_hand(text: str) -> None:
        change: dict[str, Any] = {f"{role}_rows": text.strip() or None}
        _parts(me, replace(me.options, **change))
        me.set(**change)

    share, rows = getattr(me.options, role), getattr(me.options, f"{role}_rows")
    percent = min(max(round(100 * (default if share is None else share)), least), 50)
    st.slider(
        me.words(f"roles.{role}_share"),
        least,
        50,
        step=5,
        format="%d%%",
        disabled=bool(rows),
        **bound(role, percent, by_share),
    )
    example = me.words.join(me.data.row_names.take(np.arange(min(2, len(me.data)))).texts())
    st.text_input(
        me.words(f"roles.{role}_rows"),
        placeholder=me.words("roles.example", rows=example),
        **bound(f"{role}_rows", rows or "", by_hand),
    )


def _listed(
    me: Visit, role: str, rows: Dataset | None
) -> tuple[str, str, list[tuple[str, int | None]], int]:
    title = me.words(f"roles.{role}", n=len(rows or ()))
    if not rows:
        return title, me.words("roles.no_test"), [], 0
    first = rows.take(np.arange(min(len(rows), MOST_NAMES)))
    labels = [int(y) if rows.classes else None for y in first.target.values]
    about = f"{target_summary(rows, me.words)} · {me.words(f'roles.{role}_use')}"
    return (
        title,
        about,
        list(zip(first.row_names.texts(), labels, strict=True)),
        len(rows) - len(first),
    )


def show(me: Visit) -> None:
    toolbar(me, stepped=False)
    choices, lists = st.columns([1, 2.6], gap="medium")
    with choices:
        _role(me, "validation", 5, VALIDATION_SHARE)
        _role(me, "test", 0, 0.0)
        number(me, "seed", 0)
    with lists, refusals():
        roles = [_listed(me, role, rows) for role, rows in _parts(me, me.options)._asdict().items()]
        st.html(render("roles.html", roles=roles))
        if me.options.validation_rows and me.options.test and not me.options.test_rows:
            st.markdown(me.words("roles.other_draw"))
