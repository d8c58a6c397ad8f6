"""What this browser keeps, and removing some or all of it."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import streamlit as st

from dtree_core.data.notes import Note
from dtree_core.ui.session import Session
from dtree_core.ui.state.blob import Blob
from dtree_core.ui.state.workspace import Workspace, WorkspaceTable
from dtree_core.ui.widgets import literal, menu


class Item(NamedTuple):
    key: str
    name: str
    about: list[str]
    without: Workspace


def _size(file: Blob) -> str:
    size = len(file.content)
    return f"{size / 2**20:.1f} MB" if size >= 2**20 else f"{-(-size // 1024)} KB"


def _items(session: Session) -> Iterator[Item]:
    workspace, tr = session.workspace, session.tr
    for table in reversed(workspace.tables):
        source, about = table.source, [tr("node.rows", n=table.rows)]
        about.append(_size(source.file) if source.file else tr("storage.sample"))
        if source.edits:
            about.append(tr("storage.edited"))
        if any(practice.begun for practice in table.practice):
            about.append(tr("storage.practice"))
        if table.has_work:
            yield Item(table.id, table.title(session.lang), about, workspace.without(table.id))
    for tree in workspace.trees:
        others = replace(workspace, trees=tuple(x for x in workspace.trees if x != tree))
        yield Item(tree.file.digest, tree.name, [tr("storage.tree"), _size(tree.file)], others)
    if rows := workspace.new_rows:
        about = [tr("new.title"), _size(rows.file)]
        yield Item("rows", rows.name, about, replace(workspace, new_rows=None))


def _remove(session: Session, item: Item) -> None:
    st.session_state["kept"] = False  # or the menu would hide the offer to undo
    session.undoably(Note("undo.removed", {"name": item.name}), item.without)


def remove_everything(session: Session) -> None:
    st.session_state["kept"] = False
    workspace = session.workspace
    served = workspace.find(workspace.served or "")
    if served:
        served = WorkspaceTable(served.id, served.source.bare, served.name, served.rows)
    first = replace(Workspace.first(session.lang, served), screen=workspace.screen)
    session.undos.clear()
    session.undoably(Note("undo.everything"), first)
    session.refused = None
    st.session_state["keeping"].write_over()
    st.session_state["pasted"] = ""
    st.session_state.pop("editing", None)


def kept_menu(session: Session) -> None:
    tr, items = session.tr, list(_items(session))
    if not (popover := menu(tr("storage.title"), "kept")):
        return
    with popover, st.container(width=460, gap="small"):
        st.caption(tr("storage.about") if items else tr("storage.nothing"))
        with st.container(key="kept-list", gap="xsmall"):
            for item in items:
                with st.container(horizontal=True, vertical_alignment="center"):
                    st.markdown(
                        f"**{literal(item.name)}**  \n{' · '.join(item.about)}", width="stretch"
                    )
                    st.button(
                        tr("storage.remove"),
                        key=f"remove-{item.key}",
                        on_click=_remove,
                        args=(session, item),
                    )
        st.button(tr("storage.remove_all"), on_click=remove_everything, args=(session,))
