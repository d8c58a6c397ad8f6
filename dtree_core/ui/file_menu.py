"""The File menu, its dialogs, and the notices about what is undone or not kept."""

from dataclasses import replace
from functools import partial
from pathlib import PurePath

import streamlit as st

from dtree_core.data.editing import to_csv
from dtree_core.data.limits import MAX_KEPT_MEGABYTES
from dtree_core.data.notes import Note, Refusal
from dtree_core.ui.browser_storage import BrowserStorage
from dtree_core.ui.data.upload import file_box, open_table, upload_box
from dtree_core.ui.fragments import but_for_steps
from dtree_core.ui.session import Session
from dtree_core.ui.state import serialization
from dtree_core.ui.state.blob import Blob
from dtree_core.ui.state.choices import TREE, TREE_FILE
from dtree_core.ui.state.merge import with_opened
from dtree_core.ui.state.source import Source, saved_tree
from dtree_core.ui.state.workspace import NamedFile, WorkspaceTable
from dtree_core.ui.widgets import attempt, download, literal, menu

ARCHIVE_MEGABYTES = MAX_KEPT_MEGABYTES + 10  # with its manifest


def _open_workspace(session: Session, name: str, content: bytes) -> None:
    workspace = with_opened(session.workspace, serialization.unpack(content))
    workspace.problem.read()
    session.undoably(Note("undo.opened", {"name": name}), workspace)
    session.go(workspace.screen)


def _open_tree(session: Session, name: str, file: Blob) -> None:
    """A file with its table also brings the table and the settings, for Grow and Prune."""
    fitted, workspace = saved_tree(file), session.workspace
    if fitted.ensemble:
        raise Refusal("no_view.ensemble_file")
    if fitted.table:
        table = WorkspaceTable.of_file(name, Source.of_tree(file, fitted.table, fitted.template))
        table = next((each for each in workspace.tables if each.source == table.source), table)
        workspace = workspace.opened(table)
        options = fitted.options.changed(workspace.problem.data)
        workspace = workspace.with_table(replace(workspace.table, options=options))
    others = (tree for tree in workspace.trees if tree.file != file)
    workspace = replace(workspace, trees=(*others, NamedFile(name, file))).checked()
    session.jump_to(workspace.chosen(TREE, "file").chosen(TREE_FILE, file.digest))
    session.go("use")


def _open(session: Session, name: str, content: bytes) -> None:
    st.session_state["file-menu"] = False
    if name.lower().endswith(".dtree") or serialization.is_packed(content):
        session.waiting.append(partial(_open_workspace, session, name, content))
    elif name.lower().endswith(".json") or content[:64].lstrip().startswith(b"{"):
        session.waiting.append(partial(_open_tree, session, name, Blob(content)))
    else:
        open_table(session, name, content)


def _save_button(session: Session, key: str, **look: object) -> None:
    content = partial(serialization.pack, session.workspace)
    download(session.tr("file.save"), content, "workspace.dtree", key, type="primary", **look)


def file_menu(session: Session) -> None:
    tr = session.tr
    if not (popover := menu(tr("file.title"), "file-menu")):
        return

    def export() -> None:
        st.session_state["file-menu"], session.dialog = False, "export"

    with popover, st.container(width=330, gap="small"):
        _save_button(session, "menu", width="stretch")
        st.caption(tr("file.about"))
        file_box(session, "open", "file.open", partial(_open, session), ARCHIVE_MEGABYTES)
        st.button(tr("file.export"), on_click=export, width="stretch")
        name = f"{file_stem(session)}.csv"
        download(tr("file.table"), partial(to_csv, session.table), name, width="stretch")
        if session.undos:
            label = tr("undo.named", what=session.undos[-1].what)
            st.button(literal(label), on_click=attempt, args=(session.undo,), width="stretch")


def file_stem(session: Session) -> str:
    return session.source.sample or PurePath(session.workspace.table.name).stem or "table"


def open_dialog(session: Session) -> None:
    def close() -> None:
        session.dialog = None

    if session.dialog == "upload":

        @st.dialog(session.tr("data.own_table"), on_dismiss=close)
        def upload() -> None:
            if session.waiting:
                close()
                st.rerun()
            upload_box(session)

        upload()
    elif session.dialog == "export":
        from dtree_core.ui.export import export_dialog  # which no first step should wait for

        dialog = st.dialog(session.tr("export.title"), width="large", on_dismiss=close)
        dialog(export_dialog)(session, file_stem(session))


def notices(session: Session, storage: BrowserStorage) -> None:
    tr = session.tr
    with st.container(key="notices", gap="small"):
        if storage.fault:
            with st.container(key="not-kept", horizontal=True, vertical_alignment="center"):
                st.markdown(literal(tr.note(storage.fault)))
                _save_button(session, "notice")
        last = session.undos[-1] if session.undos and session.undo_in_sight else None
        if last and but_for_steps(last.after).tables == but_for_steps(session.workspace).tables:
            with st.container(key="undo", horizontal=True, vertical_alignment="center"):
                st.markdown(literal(tr.note(last.what)))
                st.button(tr("undo.button"), type="primary", on_click=attempt, args=(session.undo,))
                hide = partial(setattr, session, "undo_in_sight", False)
                st.button(tr("data.dismiss"), key="hide-undo", type="tertiary", on_click=hide)
