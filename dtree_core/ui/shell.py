"""What every screen shares: navigation, the header, and the start of a visit."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path

import streamlit as st
from streamlit.navigation.page import Page

from dtree_core.data.paths import HOME
from dtree_core.explain.translator import LANGUAGES
from dtree_core.ui.browser_storage import BrowserStorage, exchange
from dtree_core.ui.builtin_labels import reword
from dtree_core.ui.file_menu import file_menu, notices, open_dialog
from dtree_core.ui.qr_code import join_menu
from dtree_core.ui.session import Session, current_session
from dtree_core.ui.session_start import begin, take_in
from dtree_core.ui.state.choices import SCREENS, TREE, VIEW
from dtree_core.ui.widgets import bound, chosen, literal, progress, refusal_texts

_HERE = Path(__file__).parent
_CSS = "".join((_HERE / name).read_text("utf-8") for name in ("shell.css", "menus.css"))


def page(screen: str) -> Page:
    script, title = HOME / "pages" / f"{screen}.py", current_session().tr(f"screen.{screen}")
    return st.Page(script, title=title, default=screen == "grow")


@cache
def _page_script() -> Callable[..., object]:
    return st.components.v2.component("dtree_page", js=(_HERE / "page.js").read_text("utf-8"))


def navigate() -> Page:
    """The screen that the address names."""
    if "session" not in st.session_state:
        begin()
    return st.navigation([page(screen) for screen in SCREENS], position="hidden")


def _turn_to(session: Session, screen: str) -> None:
    """Use and exports are about the tree that was last seen."""
    going, session.going = session.going, None
    if going and going != screen:
        st.switch_page(page(going))
    session.workspace = replace(session.workspace, screen=screen)
    if screen in ("grow", "prune"):
        session[TREE] = "limits" if session.view == "limits" else screen
    if screen != "grow":
        session.member = None
    if screen != "data":
        session.guess = None


def _links(session: Session, name: str) -> None:
    st.markdown("**DTree Lab**", width="content")
    for screen in SCREENS:
        with st.container(width="content", key=f"screen-{name}" if screen == name else None):
            st.page_link(page(screen))
    if len(SCREENS[name]) > 1:
        st.segmented_control(
            session.tr("view.which"),
            SCREENS[name],
            format_func=lambda view: session.tr(f"view.{view}"),
            required=True,
            label_visibility="collapsed",
            **chosen(VIEW[name]),
        )


def _language(session: Session) -> None:
    def change(lang: str) -> None:
        session.workspace = replace(session.workspace, lang=lang)

    st.segmented_control(
        "Language / 语言",
        LANGUAGES,
        format_func=LANGUAGES.__getitem__,
        required=True,
        label_visibility="collapsed",
        **bound("lang", session.lang, change),
    )


def open_screen(name: str) -> Session:
    """Bring the session up to date, and draw the header. Each script in pages/ starts with this."""
    if "session" not in st.session_state:
        # The first request after a start runs the page that it names, without app.py.
        navigate()
        st.rerun()
    session, storage = current_session(), st.session_state["keeping"]
    assert isinstance(storage, BrowserStorage)
    st.set_page_config(layout="wide")
    st.html(f"<style>{_CSS}</style>")
    header = st.container(horizontal=True, vertical_alignment="center", key="header")
    with progress("data.reading"):
        ready = take_in(session, storage, name)
        session.catch_up()
    if ready:
        _turn_to(session, name)
        session.write_link()
    st.set_page_config(f"{session.tr(f'screen.{name}')} · DTree Lab", _HERE / "icon.svg")

    with header:
        with st.container(key="unseen"):
            unseen = st.container()
            _page_script()(key="page", on_back_change=lambda: None)
            reword(session.tr)
        if ready:
            _links(session, name)
            st.space("stretch")
            join_menu(session)
            file_menu(session)
            _language(session)
            notices(session, storage)
        else:
            st.markdown(session.tr("storage.waiting"))
    for text in [
        *map(session.tr.note, session.notes),
        *(refusal_texts() if name != "data" else []),
    ]:
        st.toast(literal(text), duration="long")
    session.notes = []
    with unseen:
        exchange(storage, waiting=not ready)
    if not ready:
        st.stop()
    open_dialog(session)
    return session
