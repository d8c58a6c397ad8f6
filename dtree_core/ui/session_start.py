"""Starting a session: follow its link, and merge the work that the browser has stored."""

import sys
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path, PurePosixPath
from urllib.parse import parse_qsl, urlsplit

import streamlit as st

from dtree_core.data.notes import Note, Refusal
from dtree_core.data.reading.reader import file_content
from dtree_core.explain.translator import LANGUAGES
from dtree_core.server.host import AppHost
from dtree_core.server.memory import check_small_work, is_lack_of_memory
from dtree_core.server.visitors import session_visitor
from dtree_core.teaching.exercises import is_sample
from dtree_core.trees.cancellation import set_host
from dtree_core.ui.browser_storage import COOKIE, BrowserStorage, StoredWork
from dtree_core.ui.fragments import without_player_state
from dtree_core.ui.session import Session, Undo
from dtree_core.ui.state.blob import Blob
from dtree_core.ui.state.cache import clear_own_caches
from dtree_core.ui.state.choices import SCREENS
from dtree_core.ui.state.link import OWN, Link
from dtree_core.ui.state.merge import empty_workspace, from_other_tab
from dtree_core.ui.state.opening_link import is_bare, open_link
from dtree_core.ui.state.source import Source
from dtree_core.ui.state.workspace import OPENING, Workspace, WorkspaceTable
from dtree_core.ui.status import compiling_notice


@dataclass
class SessionStart:
    link: Link  # that the session opened with
    waits: bool  # for the browser's workspace, before anything is drawn
    screen: str | None = None  # that the link names
    drawn: Workspace | None = None  # the workspace that the link gave, once it has been followed


@cache
def served_table(name: str) -> WorkspaceTable:
    """The TABLE of `dtree serve TABLE`, read once for everyone."""
    if is_sample(name) and not Path(name).is_file():
        return WorkspaceTable.of_sample(name)
    file = Blob(file_content(name), is_public=True)
    table = WorkspaceTable.of_file(Path(name).name, Source(file=file))
    return replace(table, rows=len(Workspace.first("en", table).problem.table))


def _served() -> WorkspaceTable | None:
    return served_table(sys.argv[1]) if len(sys.argv) > 1 else None


def start_session() -> None:
    set_host(AppHost(compiling_notice))
    link, served = st.query_params.to_dict(), _served()
    preferred = (link.get("lang"), (st.context.locale or "").partition("-")[0], "en")
    lang = next(each for each in preferred if each and each in LANGUAGES)
    session = st.session_state["session"] = Session(Workspace.first(lang, served))
    if link.get("view") == "take":  # the link name of the Export dialog
        session.dialog = "export"
        del link["view"]
    waits = COOKIE in st.context.cookies or link.get("data") == OWN
    st.session_state["start"] = SessionStart(link, waits)
    served_files = [served.source.file] if served and served.source.file else []
    storage = st.session_state["storage"] = BrowserStorage(served_files)
    session_visitor().work = session, storage
    check_small_work()


def _readable(session: Session, workspace: Workspace) -> Workspace:
    """If the stored table is now refused, show a sample. Data offers to read it another way."""
    try:
        workspace.problem.read()
    except Refusal as refusal:
        if is_lack_of_memory(refusal.note):  # which passes, so the table stays open
            return workspace
        session.refused = workspace.table, refusal.note
        session.notes.append(refusal.note)
        first = WorkspaceTable.of_sample(OPENING[workspace.lang])
        workspace = replace(workspace.with_table(first), current=first.id)
    return workspace


def _at_last_address(workspace: Workspace, last_address: str) -> Workspace:
    """Follow the browser's last address, whose step may never have reached the server."""
    address, served = urlsplit(last_address), _served()
    screen = PurePosixPath(address.path).name or "grow"
    if screen not in SCREENS or not address.query or (served and served.id != workspace.served):
        return workspace
    link = dict(parse_qsl(address.query))
    return open_link(replace(workspace, screen=screen), link, served).workspace


def _follow_link(session: Session, start: SessionStart, stored: StoredWork | None) -> None:
    """Apply the opening link to the stored workspace, or to a new one."""
    assert start.screen
    workspace, screen, link = session.workspace, start.screen, start.link
    if stored:
        if "step" in link:
            now = dict(parse_qsl(stored.address.removeprefix("?")))
            link = {name: text for name, text in link.items() if name != "part"}
            link |= {name: now[name] for name in ("step", "part") if name in now}
        workspace = _readable(session, stored.workspace)
        if is_bare(start.link):
            workspace = _at_last_address(workspace, stored.link)
            screen = workspace.screen if screen == "grow" else screen
    workspace = replace(workspace, screen=screen)
    try:
        opened, member, notes = open_link(workspace, link, _served())
    except Refusal as refusal:
        opened, member, notes = workspace, None, [refusal.note]
    session.jump_to(opened)
    session.go(opened.screen)
    session.member = member
    session.notes += notes
    start.drawn = without_player_state(opened)
    old = workspace.find(opened.current)
    if old and old.source not in (old.source.bare, opened.table.source):
        what = Note("undo.link", {"name": old.title(opened.lang)})
        session.undos.append(Undo(what, replace(workspace, screen=opened.screen), opened))


def sync_workspace(session: Session, storage: BrowserStorage, screen: str) -> bool:
    """Follow the link, and merge what the browser has sent. Return False while waiting for it."""
    start: SessionStart = st.session_state["start"]
    start.screen = start.screen or screen
    stored = storage.incoming
    if start.drawn is None:
        if start.waits and not storage.answered:
            return False
        _follow_link(session, start, stored)
    elif stored:
        untouched = not stored.base and without_player_state(session.workspace) == start.drawn
        if untouched and is_bare(start.link):  # its cookie had gone, so it was not waited for
            _follow_link(session, start, stored)
        else:
            _merge(session, stored)
    storage.incoming = None
    return True


def _merge(session: Session, stored: StoredWork) -> None:
    mine, theirs = session.workspace, stored.workspace
    base = stored.base or empty_workspace(mine.lang)
    merged = _readable(session, from_other_tab(base, mine, theirs))
    for table in merged.tables:
        if not (table.source.sample or mine.find(table.id) or theirs.find(table.id)):
            session.notes.append(Note("storage.copied", {"name": table.name}))
    if merged.table.source == mine.table.source:
        session.workspace = merged
    else:
        clear_own_caches()
        session.jump_to(merged)
