"""Share: the app's address, or a live room's, with the buttons that open and close the room."""

from collections.abc import Callable
from functools import cache
from typing import Any

import streamlit as st

from dtree_core.draw.room import ROOM_SOCKET
from dtree_core.server.rooms.room import Room
from dtree_core.ui.bindings import try_change
from dtree_core.ui.qr_code import posters, shared_addresses
from dtree_core.ui.room.presenting import (
    current_room,
    open_room,
    page_path,
    private_id,
    socket_path,
    teacher_cookie,
)
from dtree_core.ui.session import Session
from dtree_core.ui.status import escape_markdown
from dtree_core.ui.widgets import control_row, read_asset

SHOWN_SCREENS = ("grow", "prune")  # those that followers see


@cache
def _followers() -> Callable[..., Any]:
    script = ROOM_SOCKET + read_asset("room/followers.js")
    return st.components.v2.component("dtree_followers", js=script)


def _on_click(session: Session, change: Callable[[], object]) -> Callable[[], None]:
    def clicked() -> None:
        session.clicks += 1  # the whole page depends on the room
        try_change(change)

    return clicked


def _ask_consent(session: Session, room: Room, table: str, place: str) -> None:
    """In Share, the question stays until the teacher agrees. The notice can be dismissed."""
    tr = session.tr

    def answer(agrees: bool) -> Callable[[], None]:
        return _on_click(session, lambda: room.consent.update({table: agrees}))

    name = session.workspace.table.title(session.lang)
    st.markdown(escape_markdown(tr("room.consent", name=name)))
    st.button(tr("room.agree"), key=f"agree-{place}", type="primary", on_click=answer(True))
    if place == "notice":
        st.button(tr("room.decline"), on_click=answer(False))


def _room_controls(session: Session, room: Room) -> None:
    tr, table = session.tr, private_id(session.workspace.table)
    with control_row("room-row"):
        data = {"socket": socket_path(room), "secret": room.secret, "cookie": teacher_cookie(room)}
        _followers()(key="followers", data=data)
        st.button(tr("room.close"), on_click=_on_click(session, room.close))
    if table and not room.may_show(table):
        with control_row("room-consent"):
            _ask_consent(session, room, table, "menu")


def share_menu(session: Session) -> None:
    """A popover, drawn only if other devices can reach the app."""
    tr, room = session.tr, current_room()
    if room:
        room.withdraw_all_but([id for id in map(private_id, session.workspace.tables) if id])
    if not (shared_addresses() or room):
        return
    table, label = private_id(session.workspace.table), tr("join.button")
    if room:
        label = tr("room.button" if room.may_show(table) else "room.paused")
    with st.popover(label, key="join"), st.container(width=640, key="share-menu"):
        posters(tr, page_path(room) if room else "")
        if room:
            _room_controls(session, room)
        else:
            with control_row("room-row"):
                st.markdown(tr("room.about"))
                on_click = _on_click(session, lambda: open_room(session))
                st.button(tr("room.open"), type="primary", on_click=on_click)
    if room and table and table not in room.consent and session.workspace.screen in SHOWN_SCREENS:
        with control_row("room-notice"):
            _ask_consent(session, room, table, "notice")
