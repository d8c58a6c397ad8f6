"""The File menu, its dialogs, and the notices that offer Undo or report a storage failure."""

import re
from dataclasses import replace
from functools import partial
from pathlib import PurePath

import streamlit as st

from dtree_core.data.editing import to_csv
from dtree_core.data.limits import MAX_KEPT_MEGABYTES
from dtree_core.data.notes import Note, Refusal
from dtree_core.ui.bindings import try_change
from dtree_core.ui.browser_storage import BrowserStorage
from dtree_core.ui.data.upload import file_box, open_table, upload_box
from dtree_core.ui.downloads import Width, download, file_job, is_large_table
from dtree_core.ui.fragments import without_player_state
from dtree_core.ui.runs import as_run
from dtree_core.ui.session import Session
from dtree_core.ui.state import serialization
from dtree_core.ui.state.blob import Blob
from dtree_core.ui.state.choices import TREE, TREE_FILE
from dtree_core.ui.state.merge import with_opened
from dtree_core.ui.state.reading import saved_tree
from dtree_core.ui.state.source import Source
from dtree_core.ui.state.workspace import NamedFile, WorkspaceTable
from dtree_core.ui.status import escape_markdown, note_markdown
from dtree_core.ui.widgets import control_row, menu
from dtree_core.worker import unwatched

ARCHIVE_MEGABYTES = MAX_KEPT_MEGABYTES + 10  # with its manifest


def _open_workspace(session: Session, name: str, content: bytes) -> None:
    workspace = with_opened(session.workspace, serialization.unpack(content))
    workspace.problem.read()
    session.change_with_undo(Note("undo.opened", {"name": name}), workspace)
    session.go(workspace.screen)


def _open_tree(session: Session, name: str, file: Blob) -> None:
    """Open a saved tree on Use. If it was saved with its table, also open that and its settings."""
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
    session.jump_to(workspace.with_choice(TREE, "file").with_choice(TREE_FILE, file.digest))
    session.go("use")


def _open_homework(session: Session, name: str, content: bytes) -> None:
    from dtree_core.ui.homework.state import homework_state  # late, to keep the first screen fast

    state = homework_state()
    state.add_file(name, content)
    state.task, session.dialog = "mark", "homework"


def _open_file(session: Session, name: str, content: bytes) -> None:
    st.session_state["file-menu"] = False
    if name.lower().endswith(".dtree") or serialization.is_packed(content):
        session.pending.append(partial(_open_workspace, session, name, content))
    elif re.search(rb'"format": ?"dtree-(answers|class-set)"', content[:64]):
        _open_homework(session, name, content)
    elif name.lower().endswith(".json") or content[:64].lstrip().startswith(b"{"):
        session.pending.append(partial(_open_tree, session, name, Blob(content)))
    else:
        open_table(session, name, content)


def _save_button(session: Session, key: str, width: Width) -> None:
    make = unwatched(serialization.pack, session.workspace)  # zlib does not hold the GIL
    download(session.tr("file.save"), make, "workspace.dtree", key, primary=True, width=width)


def file_menu(session: Session) -> None:
    tr = session.tr
    if not (popover := menu(tr("file.title"), "file-menu")):
        return

    def export() -> None:
        st.session_state["file-menu"] = False
        session.dialog = "export"

    with popover, st.container(width=330, gap="small"):
        _save_button(session, "menu", width="stretch")
        st.caption(tr("file.about"))
        file_box(session, "open", "file.open", partial(_open_file, session), ARCHIVE_MEGABYTES)
        st.button(tr("file.export"), on_click=export, width="stretch")
        name = f"{file_stem(session)}.csv"
        make = file_job(unwatched(to_csv, session.table), is_large_table(session.table))
        download(tr("file.table"), make, name, width="stretch")
        if session.undos:
            label = tr("undo.named", what=session.undos[-1].what)
            undo = partial(try_change, session.undo)
            st.button(escape_markdown(label), on_click=undo, width="stretch")


def file_stem(session: Session) -> str:
    return session.source.sample or PurePath(session.workspace.table.name).stem or "table"


def open_dialog(session: Session) -> None:
    def close() -> None:
        session.dialog = None

    if session.dialog == "upload":

        @st.dialog(session.tr("data.own_table"), on_dismiss=close)
        @as_run
        def upload() -> None:
            if session.pending:
                close()
                st.rerun()
            upload_box(session)

        upload()
    elif session.dialog == "export":
        from dtree_core.ui.export import export_dialog  # late, to keep the first screen fast

        dialog = st.dialog(session.tr("export.title"), width="large", on_dismiss=close)
        dialog(as_run(export_dialog))(session, file_stem(session))
    elif session.dialog == "homework":
        from dtree_core.ui.homework.dialog import homework_dialog

        dialog = st.dialog(session.tr("homework.title"), width="large", on_dismiss=close)
        dialog(as_run(homework_dialog))(session)


def notices(session: Session, storage: BrowserStorage) -> None:
    tr = session.tr
    with st.container(key="notices", gap="small"):
        if storage.fault:
            with control_row("not-kept"):
                st.markdown(note_markdown(storage.fault))
                _save_button(session, "notice", "content")
        if not (session.undos and session.undo_notice):
            return
        last = session.undos[-1]
        then, now = without_player_state(last.after), without_player_state(session.workspace)
        if then.tables == now.tables:
            with control_row("undo"):
                st.markdown(note_markdown(last.what))
                undo = partial(try_change, session.undo)
                st.button(tr("undo.button"), type="primary", on_click=undo)
                hide = partial(setattr, session, "undo_notice", False)
                st.button(tr("data.dismiss"), key="hide-undo", type="tertiary", on_click=hide)
