"""The menu that lists what this browser stores, and removes some or all of it."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import streamlit as st

from dtree_core.data.notes import Note
from dtree_core.ui.session import Session
from dtree_core.ui.state.blob import Blob
from dtree_core.ui.state.workspace import Workspace, WorkspaceTable
from dtree_core.ui.status import escape_markdown
from dtree_core.ui.widgets import control_row, menu


class StoredItem(NamedTuple):
    key: str
    name: str
    about: list[str]
    without: Workspace  # the workspace after it is removed


def _size(file: Blob) -> str:
    size = len(file.content)
    return f"{size / 2**20:.1f} MB" if size >= 2**20 else f"{math.ceil(size / 1024)} KB"


def _items(session: Session) -> Iterator[StoredItem]:
    workspace, tr = session.workspace, session.tr
    for table in reversed(workspace.tables):
        source = table.source
        size = _size(source.file) if source.file else tr("storage.sample")
        about = [tr("node.rows", n=table.rows), size]
        if source.edits:
            about.append(tr("storage.edited"))
        if any(practice.begun for practice in table.practice):
            about.append(tr("storage.practice"))
        if table.has_work:
            yield StoredItem(table.id, table.title(tr.lang), about, workspace.without(table.id))
    for tree in workspace.trees:
        others = replace(workspace, trees=tuple(x for x in workspace.trees if x != tree))
        about = [tr("storage.tree"), _size(tree.file)]
        yield StoredItem(tree.file.digest, tree.name, about, others)
    if rows := workspace.new_rows:
        about = [tr("new.title"), _size(rows.file)]
        yield StoredItem("rows", rows.name, about, replace(workspace, new_rows=None))


def _remove(session: Session, item: StoredItem) -> None:
    st.session_state["kept"] = False  # or the menu would hide the offer to undo
    session.change_with_undo(Note("undo.removed", {"name": item.name}), item.without)


def remove_everything(session: Session) -> None:
    st.session_state["kept"] = False
    workspace = session.workspace
    served = workspace.find(workspace.served or "")
    if served:
        served = WorkspaceTable(served.id, served.source.bare, served.name, served.rows)
    first = replace(Workspace.first(session.lang, served), screen=workspace.screen)
    session.undos.clear()
    session.change_with_undo(Note("undo.everything"), first)
    session.refused = None
    st.session_state["storage"].write_over()
    st.session_state["pasted"] = ""
    st.session_state.pop("editing", None)


def stored_work_menu(session: Session) -> None:
    tr, items = session.tr, list(_items(session))
    if not (popover := menu(tr("storage.title"), "kept")):
        return
    with popover, st.container(width=460, gap="small"):
        st.caption(tr("storage.about") if items else tr("storage.nothing"))
        with st.container(key="kept-list", gap="xsmall"):
            for item in items:
                with control_row():
                    text = f"**{escape_markdown(item.name)}**  \n{' · '.join(item.about)}"
                    st.markdown(text, width="stretch")
                    remove = partial(_remove, session, item)
                    st.button(tr("storage.remove"), key=f"remove-{item.key}", on_click=remove)
        st.button(tr("storage.remove_all"), on_click=remove_everything, args=(session,))
