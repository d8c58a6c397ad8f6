"""The student's progress under the current settings. Progress under others is kept too."""

from dataclasses import replace
from secrets import token_hex
from typing import Any

import streamlit as st

from dtree_core.data.notes import Note
from dtree_core.ui.session import Session
from dtree_core.ui.state import trees
from dtree_core.ui.state.practice import Practice
from dtree_core.ui.state.workspace import Workspace, WorkspaceTable


def current_practice(session: Session) -> Practice:
    """The progress to show. It ignores a forest's options and class names, which change nothing."""
    options = trees.growth_options(session.options).without("member", "max_features", "order")
    fresh = Practice(replace(session.source, class_names=(), off=()), options)
    return next((each for each in session.workspace.table.practice if each.key == fresh.key), fresh)


def with_progress(session: Session, **changes: Any) -> Workspace:
    """The workspace with some fields of the current `Practice` changed."""
    table, new = session.workspace.table, replace(current_practice(session), **changes)
    others = (each for each in table.practice if each.key != new.key and each.begun)
    return session.workspace.with_table(replace(table, practice=(*others, new)))


def back_to_work_button(session: Session) -> None:
    """A button back to the latest work under other settings, if there is none under these."""
    now, table = current_practice(session), session.workspace.table
    begun = [each for each in table.practice if each.begun]
    if now.begun or not begun:
        return
    work = next((each for each in reversed(begun) if each.source == now.source), begun[-1])
    as_copy = work.source != now.source and not work.source.is_public

    def go_back() -> None:
        if as_copy:  # so that the later changes to the table stay too
            source = replace(work.source, off=session.source.off)
            session.open(WorkspaceTable(token_hex(4), source, table.name, practice=(work,)))
        elif work.source != now.source:
            session.change_source(lambda _: work.source, Note("undo.reading"))
        session.pending.append(restore_options)

    def restore_options() -> None:
        cleared = dict.fromkeys(current_practice(session).options.given())
        session.set(**cleared | work.options.given())

    tr = session.tr
    hint = tr("storage.back_to_old_table") if as_copy else None
    st.button(tr("storage.back_to_practice"), type="tertiary", help=hint, on_click=go_back)
