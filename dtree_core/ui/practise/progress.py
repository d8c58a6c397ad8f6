"""The student's progress under the present settings. That under others is kept for a return."""

from dataclasses import replace
from typing import Any

import streamlit as st

from dtree_core.ui.session import Session
from dtree_core.ui.state import trees
from dtree_core.ui.state.practice import Practice
from dtree_core.ui.state.workspace import Workspace


def current_practice(session: Session) -> Practice:
    """A forest's tree is never practised on, and naming the classes changes no answer."""
    options = trees.without(trees.growing(session.options), "member", "max_features", "order")
    fresh = Practice(replace(session.source, class_names=(), off=()), options)
    return next((each for each in session.workspace.table.practice if each.key == fresh.key), fresh)


def changed(session: Session, **changes: Any) -> Workspace:
    """With another game, or desk."""
    table, new = session.workspace.table, replace(current_practice(session), **changes)
    others = (each for each in table.practice if each.key != new.key and each.begun)
    return session.workspace.with_table(replace(table, practice=(*others, new)))


def way_back(session: Session) -> None:
    """To the latest work under other settings, if nothing has been begun under these."""
    now, table = current_practice(session), session.workspace.table
    earlier = [each for each in table.practice if each.begun and each.source == now.source]
    if now.begun or not earlier:
        return

    def go_back() -> None:
        session.set(**dict.fromkeys(now.options.given()) | earlier[-1].options.given())

    st.button(session.words("kept.back_to_practice"), type="tertiary", on_click=go_back)
