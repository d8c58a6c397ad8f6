"""What every screen shares: navigation, the header, and the start of a visit."""

import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path

import streamlit as st
from streamlit.navigation.page import Page

from dtree_core.analysis.exercises import is_sample
from dtree_core.data.home import HOME
from dtree_core.data.reader import read_table
from dtree_core.explain.words import LANGUAGES
from dtree_core.trees.pacing import watchers
from dtree_core.ui.joining import join_menu
from dtree_core.ui.lessons import open_lesson
from dtree_core.ui.link import read_link
from dtree_core.ui.own_words import reword
from dtree_core.ui.privacy import protect
from dtree_core.ui.source import Source, Upload
from dtree_core.ui.turns import give_way
from dtree_core.ui.visit import OPENING, SCREENS, Visit, visit
from dtree_core.ui.widgets import bound, literal

_CSS = "".join(
    (Path(__file__).parent / name).read_text("utf-8") for name in ("shell.css", "menus.css")
)


def page(screen: str) -> Page:
    script = HOME / "pages" / f"{screen}.py"
    return st.Page(script, title=visit().words(f"screen.{screen}"), default=screen == "grow")


@cache
def served(name: str) -> str | Upload:
    """The TABLE of `dtree serve TABLE`, read once for everyone."""
    if is_sample(name) and not Path(name).is_file():
        return name
    return Upload(Path(name).name, read_table(name), served=True)


@cache
def _prepare() -> None:
    protect()
    watchers.append(give_way)


@cache
def _reconnector() -> Callable[..., object]:
    script = (Path(__file__).parent / "reconnect.js").read_text("utf-8")
    return st.components.v2.component("dtree_reconnect", js=script)


def _begin() -> None:
    _prepare()
    wishes = (st.query_params.get("lang"), (st.context.locale or "").partition("-")[0], "en")
    lang = next(wish for wish in wishes if wish and wish in LANGUAGES)
    table = served(sys.argv[1]) if sys.argv[1:] else OPENING[lang]
    me = st.session_state["visit"] = Visit(lang, Source(table))
    me.shelf = [] if me.sample else [me.source]
    if lesson := st.query_params.get("lesson"):
        open_lesson(me, lesson)
    st.session_state.setdefault("link_faults", []).extend(read_link(me))


def navigate() -> Page:
    """The screen that the address names."""
    if "visit" not in st.session_state:
        _begin()
    return st.navigation([page(screen) for screen in SCREENS], position="hidden")


def open_screen(name: str) -> Visit:
    """Draw the header. Each script in pages/ starts with this."""
    if "visit" not in st.session_state:
        # The first request after a start runs the page that it names, without app.py.
        navigate()
        st.rerun()
    me = visit()
    going, me.going = me.going, None
    if going and going != name:
        st.switch_page(page(going))
    me.turn_to(name)
    st.set_page_config(
        f"{me.words(f'screen.{name}')} · DTree Lab", Path(__file__).parent / "icon.svg", "wide"
    )
    st.html(f"<style>{_CSS}</style>")
    with st.container(horizontal=True, vertical_alignment="center", key="header"):
        st.markdown("**DTree Lab**", width="content")
        for screen in SCREENS:
            with st.container(width="content", key=f"screen-{name}" if screen == name else None):
                st.page_link(page(screen))
        if SCREENS[name]:
            st.segmented_control(
                me.words("view.which"),
                SCREENS[name],
                format_func=lambda view: me.words(f"view.{view}"),
                required=True,
                label_visibility="collapsed",
                **bound(f"view-{name}", me.view, me.show),
            )
        _reconnector()(key="reconnect", on_back_change=lambda: None)
        reword(me.words)
        st.space("stretch")
        join_menu(me)
        st.segmented_control(
            "Language / 语言",
            LANGUAGES,
            format_func=LANGUAGES.__getitem__,
            required=True,
            label_visibility="collapsed",
            **bound("lang", me.lang, lambda lang: setattr(me, "lang", lang)),
        )
    for fault in st.session_state.pop("link_faults", []):
        st.toast(literal(fault), duration="long")
    return me
