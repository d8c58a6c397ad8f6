"""This browser's room, and showing the player's frames in it."""

from typing import TypedDict

import streamlit as st
from markupsafe import Markup

from dtree_core.draw.player.steps import StepFrames
from dtree_core.server import memory
from dtree_core.server.rooms import routes
from dtree_core.server.rooms.presentation import Presentation
from dtree_core.server.rooms.registry import SEAT_COOKIE, rooms
from dtree_core.server.rooms.room import LONGEST_SECONDS, Room
from dtree_core.server.sizes import size_in_bytes
from dtree_core.server.web import full_path
from dtree_core.ui.qr_code import qr_code, shared_addresses
from dtree_core.ui.session import Session
from dtree_core.ui.state.workspace import WorkspaceTable
from dtree_core.ui.status import escape_markdown

TEACHER_COOKIE = "dtree_teacher"  # the room's secret, which must never be in a projected address

_BUTTON = Markup('<button data-do="poll" title="{}">{}</button>')
_JOIN = Markup('<p>{}<wbr>{}</p><img src="{}" alt="{}">')


class RoomMessage(TypedDict):
    """What teacher.js needs."""

    socket: str
    secret: str
    cookie: str
    frames: str  # the ID of this tab's frames, if the room may show them
    isAsking: bool
    canAsk: bool
    button: str  # HTML
    join: str  # HTML of the address and its QR code


def current_room() -> Room | None:
    """The open room that this browser is the teacher of."""
    secret = st.session_state.get("room") or st.context.cookies.get(TEACHER_COOKIE)
    if room := rooms.with_secret(secret) if secret else None:
        room.see_teacher()
    return room


def open_room(session: Session) -> None:
    if not current_room():
        room = rooms.open(session.tr, st.context.cookies.get(SEAT_COOKIE, ""))
        st.session_state["room"] = room.secret


def teacher_cookie(room: Room) -> str:
    """For a script to set, so that the role outlasts a reload."""
    return f"{TEACHER_COOKIE}={room.secret}; max-age={LONGEST_SECONDS}; path=/; samesite=lax"


def page_path(room: Room) -> str:
    return full_path(routes.PAGE.format(code=room.code))


def socket_path(room: Room) -> str:
    return full_path(routes.SOCKET.format(code=room.code))


def private_id(table: WorkspaceTable) -> str | None:
    """What a teacher's consent is given for. None if any visitor can open the table."""
    file = table.source.file
    return f"{table.id} {file.digest}" if file and not table.source.is_public else None


def present(session: Session, frames: StepFrames) -> RoomMessage | None:
    """Show the frames of the current table in the room, if there is one and it may show them."""
    room, table, tr = current_room(), session.workspace.table, session.tr
    if not room:
        return None
    # A tab also runs while idle, and must not then take the lead from another.
    is_new = st.session_state.get("presented") != frames.id or not room.presented(frames.id)
    if room.may_show(private_id(table)) and is_new:
        title, n_bytes = table.title(session.lang), size_in_bytes(frames)
        presentation = Presentation(frames, title, private_id(table), n_bytes)
        if rooms.has_space(room, presentation, memory.rooms_bound()):
            room.present(presentation, session.step)
            st.session_state["presented"] = frames.id
        elif st.session_state.get("too large") != frames.id:  # said once, and not at every step
            st.session_state["too large"] = frames.id
            st.toast(escape_markdown(tr("room.too_large")), duration="long")
    is_shown = room.may_show(private_id(table)) and room.presented(frames.id) is not None
    address, path = next(iter(shared_addresses()), ""), page_path(room)
    return RoomMessage(
        socket=socket_path(room),
        secret=room.secret,
        cookie=teacher_cookie(room),
        frames=frames.id if is_shown else "",
        isAsking=room.voting is not None,
        canAsk=is_shown and not frames.first,
        button=_BUTTON.format(tr("poll.ask_about"), tr("poll.ask")),
        join=_JOIN.format(address, path, qr_code(address + path), tr("join.code")),
    )
