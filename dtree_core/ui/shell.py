"""What every screen shares: navigation, the header, and the start of a visit."""

from contextlib import suppress
from dataclasses import replace
from typing import cast

import streamlit as st

from dtree_core.data.notes import Refusal
from dtree_core.data.paths import HOME
from dtree_core.explain.translator import LANGUAGES
from dtree_core.server.downloads import withdraw_others
from dtree_core.server.visitors import session_visitor
from dtree_core.ui.bindings import bind, bind_choice, pop_refusals
from dtree_core.ui.browser_storage import BrowserStorage, exchange
from dtree_core.ui.builtin_labels import translate_builtin_labels
from dtree_core.ui.file_menu import file_menu, notices, open_dialog
from dtree_core.ui.page_script import page_script
from dtree_core.ui.room.menu import share_menu
from dtree_core.ui.runs import as_run
from dtree_core.ui.session import Session, current_session
from dtree_core.ui.session_start import start_session, sync_workspace
from dtree_core.ui.state.choices import SCREENS, TREE, VIEW
from dtree_core.ui.state.trees import asks_for_pruning
from dtree_core.ui.status import escape_markdown, progress
from dtree_core.ui.widgets import (
    add_styles,
    control_row,
    read_asset,
    segmented,
    translated,
)


def page(screen: str) -> st.Page:
    """Kept in the session, since making one looks at the disk."""
    tr, pages = current_session().tr, st.session_state.setdefault("pages", {})
    if (screen, tr.lang) not in pages:
        script, title = HOME / "pages" / f"{screen}.py", tr(f"screen.{screen}")
        pages[screen, tr.lang] = st.Page(script, title=title, default=screen == "grow")
    return cast(st.Page, pages[screen, tr.lang])


@as_run
def run_screen() -> None:
    """Start a session if there is none, and run the page that the address names."""
    if "session" not in st.session_state:
        start_session()
    visitor = session_visitor()
    visitor.offered.clear()
    st.navigation([page(screen) for screen in SCREENS], position="hidden").run()
    withdraw_others(visitor)


def _tree_on_screen(session: Session) -> str:
    """Rows shows no tree, so after it there is no pruning that the user has not asked for."""
    if session.view == "rows" and not asks_for_pruning(session.options):
        return "held_out" if session.options.test or session.options.test_rows else "grow"
    return "limits" if session.view == "limits" else session.workspace.screen


def _enter(session: Session, screen: str) -> None:
    """Make `screen` the current one, unless a callback has asked for another."""
    wanted = session.next_screen
    session.next_screen = None
    if wanted and wanted != screen:
        st.switch_page(page(wanted))
    session.workspace = replace(session.workspace, screen=screen)
    if screen in ("grow", "prune"):  # Use and Export show the tree that was last seen
        session[TREE] = _tree_on_screen(session)
    if screen != "grow":
        session.member = None
    if screen != "data":
        session.guess = None


def _links(session: Session, name: str) -> None:
    st.markdown("**DTree Lab**", width="content")
    for screen in SCREENS:
        is_open = screen == name
        place = st.container(width="content", key=f"screen-{name}") if is_open else st
        place.page_link(page(screen))
    if len(SCREENS[name]) > 1:
        views = translated("view", SCREENS[name])
        segmented(session.tr("view.which"), views, **bind_choice(VIEW[name]))


def _language(session: Session) -> None:
    def change(lang: str) -> None:
        session.workspace = replace(session.workspace, lang=lang)

    segmented("Language / 语言", LANGUAGES, **bind("lang", session.lang, change))


def _set_page(session: Session, screen: str) -> None:
    title = f"{session.tr(f'screen.{screen}')} · DTree Lab"
    st.set_page_config(title, read_asset("icon.svg"), layout="wide")


def open_screen(name: str) -> Session:
    """Bring the session up to date, and draw the header. Each script in pages/ starts with this."""
    session = current_session()
    storage: BrowserStorage = st.session_state["storage"]
    lang, is_new = session.lang, st.session_state["start"].drawn is None
    _set_page(session, name)
    add_styles("shell.css", "menus.css", "projector.css")
    header = control_row("header")
    stop = session.stop_pending if session.pending else None
    with progress("data.reading", stop, is_quick=not (stop or storage.incoming or is_new)):
        ready = sync_workspace(session, storage, name)
        session.apply_pending()
    if ready:
        _enter(session, name)
        with suppress(Refusal):  # the screen says so, under a header that still leads elsewhere
            session.write_link()
    if session.lang != lang:  # the stored workspace or the link has changed it
        _set_page(session, name)

    with header:
        with st.container(key="unseen"):
            unseen = st.container()
            page_script(session.tr)
            translate_builtin_labels(session.tr)
        if ready:
            _links(session, name)
            st.space("stretch")
            share_menu(session)
            file_menu(session)
            _language(session)
            notices(session, storage)
        else:
            st.markdown(session.tr("storage.waiting"))
    toasts = [session.tr.note(note) for note in session.notes]
    if name != "data":  # which shows refusals above its table
        toasts += pop_refusals()
    for text in toasts:
        st.toast(escape_markdown(text), duration="long")
    session.notes = []
    with unseen:
        exchange(storage, waiting=not ready)
    if not ready:
        st.stop()
    open_dialog(session)
    return session
