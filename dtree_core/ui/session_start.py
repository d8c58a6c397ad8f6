"""The start of a session, and the work that the browser hands over."""

import sys
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path, PurePosixPath
from urllib.parse import parse_qsl, urlsplit

import streamlit as st

from dtree_core.data.notes import Note, Refusal
from dtree_core.data.reading.reader import file_content
from dtree_core.explain.translator import LANGUAGES
from dtree_core.server.privacy import protect
from dtree_core.server.scheduling import AppHost
from dtree_core.teaching.exercises import is_sample
from dtree_core.trees.cancellation import set_host
from dtree_core.ui.browser_storage import COOKIE, BrowserStorage, StoredWork
from dtree_core.ui.fragments import but_for_steps
from dtree_core.ui.session import Session, Undo
from dtree_core.ui.state.blob import Blob
from dtree_core.ui.state.cache import clear_own_caches
from dtree_core.ui.state.choices import SCREENS
from dtree_core.ui.state.link import OWN, Link
from dtree_core.ui.state.merge import from_other_tab, nothing
from dtree_core.ui.state.opening_link import arrive, is_bare
from dtree_core.ui.state.source import Source
from dtree_core.ui.state.workspace import OPENING, Workspace, WorkspaceTable
from dtree_core.ui.widgets import compiling_notice


@dataclass
class Start:
    link: Link  # that the session opened with
    waits: bool  # for the browser's workspace, before anything is drawn
    screen: str | None = None  # that the link names
    drawn: Workspace | None = None  # what the link gave, once it has been followed


@cache
def served_table(name: str) -> WorkspaceTable:
    """The TABLE of `dtree serve TABLE`, read once for everyone."""
    if is_sample(name) and not Path(name).is_file():
        return WorkspaceTable.of_sample(name)
    file = Blob(file_content(name), is_public=True)
    table = WorkspaceTable.of_file(Path(name).name, Source(file=file))
    return replace(table, rows=len(Workspace.first("en", table).problem.table))


def _served() -> WorkspaceTable | None:
    return served_table(sys.argv[1]) if sys.argv[1:] else None


@cache
def _prepare() -> None:
    protect()
    set_host(AppHost(compiling_notice))


def begin() -> None:
    _prepare()
    link, served = st.query_params.to_dict(), _served()
    wishes = (link.get("lang"), (st.context.locale or "").partition("-")[0], "en")
    lang = next(wish for wish in wishes if wish and wish in LANGUAGES)
    session = st.session_state["session"] = Session(Workspace.first(lang, served))
    if link.get("view") == "take":
        session.dialog = "export"
        del link["view"]
    waits = COOKIE in st.context.cookies or link.get("data") == OWN
    st.session_state["start"] = Start(link, waits)
    st.session_state["keeping"] = BrowserStorage(
        [served.source.file] if served and served.source.file else []
    )


def _readable(session: Session, workspace: Workspace) -> Workspace:
    """A kept table that is now refused stays kept, and Data offers to read it another way."""
    try:
        workspace.problem.read()
    except Refusal as refusal:
        session.refused = workspace.table, refusal.note
        session.notes.append(refusal.note)
        first = WorkspaceTable.of_sample(OPENING[workspace.lang])
        workspace = replace(workspace.with_table(first), current=first.id)
    return workspace


def _as_last_seen(kept: StoredWork) -> Workspace:
    """The browser's last address has the very last step, which the server may not have heard."""
    address, served = urlsplit(kept.link), _served()
    screen = PurePosixPath(address.path).name or "grow"
    if (
        screen not in SCREENS
        or not address.query
        or (served and served.id != kept.workspace.served)
    ):
        return kept.workspace
    last = arrive(replace(kept.workspace, screen=screen), dict(parse_qsl(address.query)), served)
    return last.workspace


def _arrive(session: Session, start: Start, kept: StoredWork | None) -> None:
    assert start.screen
    workspace, screen, link = session.workspace, start.screen, start.link
    if kept:
        if "step" in link:
            now = dict(parse_qsl(kept.address.removeprefix("?")))
            link = {name: text for name, text in link.items() if name != "part"}
            link |= {name: now[name] for name in ("step", "part") if name in now}
        workspace = _readable(session, kept.workspace)
        if is_bare(start.link):
            workspace = _as_last_seen(kept._replace(workspace=workspace))
            screen = workspace.screen if screen == "grow" else screen
    workspace = replace(workspace, screen=screen)
    try:
        arrived, member, notes = arrive(workspace, link, _served())
    except Refusal as refusal:
        arrived, member, notes = workspace, None, [refusal.note]
    session.jump_to(arrived)
    session.member, session.going, start.drawn = member, arrived.screen, but_for_steps(arrived)
    session.notes += notes
    old = workspace.find(arrived.current)
    if old and old.source not in (old.source.bare, arrived.table.source):
        what = Note("undo.link", {"name": old.title(arrived.lang)})
        session.undos.append(Undo(what, replace(workspace, screen=arrived.screen), arrived))


def take_in(session: Session, storage: BrowserStorage, screen: str) -> bool:
    """Follow the link, and merge what the browser has sent. False while that is waited for."""
    start: Start = st.session_state["start"]
    start.screen = start.screen or screen
    kept = storage.kept
    if start.drawn is None:
        if start.waits and not storage.answered:
            return False
        _arrive(session, start, kept)
    elif kept:
        untouched = not kept.base and but_for_steps(session.workspace) == start.drawn
        if untouched and is_bare(start.link):  # its cookie had gone, so it was not waited for
            _arrive(session, start, kept)
        else:
            _merge(session, kept)
    storage.kept = None
    return True


def _merge(session: Session, kept: StoredWork) -> None:
    mine = session.workspace
    merged = _readable(
        session, from_other_tab(kept.base or nothing(mine.lang), mine, kept.workspace)
    )
    for table in merged.tables:
        if not (table.source.sample or mine.find(table.id) or kept.workspace.find(table.id)):
            session.notes.append(Note("storage.copied", {"name": table.name}))
    if merged.table.source == mine.table.source:
        session.workspace = merged
    else:
        clear_own_caches()
        session.jump_to(merged)
