"""The player: one Streamlit component that shows every stepped process."""

from collections.abc import Callable
from copy import copy
from hashlib import sha256
from pathlib import Path

import streamlit as st

from dtree_core.analysis.timeline import STRIDES
from dtree_core.draw.frames import Frames, Json, Reach
from dtree_core.draw.player import CSS, SCRIPT
from dtree_core.draw.slides import Show
from dtree_core.trees.steps import Step
from dtree_core.ui.link import holds_step, write_link
from dtree_core.ui.visit import Place, Visit, visit

MANY_ROWS = 10_000  # of more, the first frame does not wait for its neighbours

_component = st.components.v2.component(
    "dtree_player",
    html='<div class="player" data-testid="player"></div>',
    css=CSS,
    js=SCRIPT + (Path(__file__).parent / "mount.js").read_text("utf-8"),
)


def still(window: Json, key: str = "still") -> None:
    """A tree alone, at a step that Python chooses."""
    _component(key=key, data=window)


class _Page:
    """All that the player and its dock cannot show by themselves, as the last whole run left it.

    A click elsewhere can arrive with the player's own message, which reruns only the player.
    """

    def __init__(self) -> None:
        self.visit, state = copy(visit()), st.session_state.to_dict()
        self._widgets = {k: x for k, x in state.items() if isinstance(x, str | int | float)}

    def redraw_if_changed(self) -> None:
        own = dict.fromkeys(["step", "stride", "chart"])
        now = ((st.session_state.get(key, x), x) for key, x in self._widgets.items())
        # A button springs back to False by itself, and a menu that closes needs no run.
        if vars(visit()) | own != vars(self.visit) | own or any(
            a != b and a is not False for a, b in now
        ):
            st.rerun()


def slide_show(
    slides: Show, start: int = 0, dock: Callable[[int], None] | None = None, linked: bool = False
) -> None:
    """Step through slides. If `linked`, the link holds the step, which a `dock` can follow."""
    _slides(slides, start, dock, linked, _Page())


@st.fragment
def _slides(
    slides: Show, start: int, dock: Callable[[int], None] | None, linked: bool, page: _Page
) -> None:
    page.redraw_if_changed()
    state = st.session_state.get("slides", {})
    request, position = (
        message
        if (message := state.get(name)) and message["id"] == slides.id
        else {"key": str(start), "ticket": 0}
        for name in ("request", "position")
    )
    opening = {"start": str(start), "by": "candidate", "ticket": request["ticket"]}
    with st.container(key="deck"):
        _component(
            key="slides",
            data=slides.window(str(request["key"]))
            | opening
            | {"quiet": not linked, "docked": bool(dock)},
            on_request_change=lambda: None,
            on_position_change=lambda: None,
        )
        if dock:
            with st.container(key="dock", height="stretch", gap=None):
                dock(int(str(position["key"])))
    if linked:
        visit().step = str(position["key"])
        write_link(visit(), with_step=True)


def play(frames: Frames, dock: Callable[[Step], None] | None = None) -> None:
    """Step through frames, from where the visitor left off. `dock` draws charts that follow."""
    me = visit()
    if me.place:
        node = frames.timeline.node_at(me.place.address)
        me.step = str(min(node.first_step + me.place.offset, node.last_step))
        me.place = None
    me.step = frames.address(me.step)
    opening = {
        "start": me.step,
        "by": "candidate" if frames.first else me.stride,
        "docked": bool(dock),
        "linked": holds_step(me),
    }
    with st.container(key="deck"):
        _play(frames, opening, dock, _Page())


def _choose(me: Visit, frames: Frames, step: Step, undo: bool) -> None:
    """Force the split on screen, or take that back. Choices made further down lapse."""
    address = step.node.address()
    kept = [force for force in me.algorithm.forces if force.path[: len(address)] != address]
    me.set(force=(*kept, *([] if undo else [frames.force(step)])) or None)
    me.place = Place(address, len(me.data.features) + 1)


def _name(me: Visit, frames: Frames) -> str:
    """A new name makes the player start afresh. A sample's is the same on any server."""
    lesson = (me.source, me.options, me.order, me.lang, me.screen) if me.sample else frames.id
    return sha256(repr((lesson, me.lessons_begun)).encode()).hexdigest()


@st.fragment
def _play(frames: Frames, opening: Json, dock: Callable[[Step], None] | None, page: _Page) -> None:
    me, was = visit(), page.visit
    name, new = _name(was, frames), "player" not in st.session_state

    def same_tree() -> bool:
        return (me.source, me.options) == (was.source, was.options)

    def said(kind: str) -> Json | None:
        message = st.session_state.get("player", {}).get(kind)
        ours = message and message["id"] == name and message["by"] in STRIDES
        return message if ours else None

    def rested() -> None:
        if same_tree() and (position := said("position")):
            step, order = frames.find(position["key"]), me.order
            me.step = frames.address(position["key"])
            me.stride = me.stride if frames.first else position["by"]
            if position.get("act"):
                _choose(me, frames, step, undo=position["act"] == "unforce")
            elif order != me.order and step.number < frames.timeline.grown:
                me.place = Place(step.node.address(), step.number - step.node.first_step)

    page.redraw_if_changed()
    request, position = said("request"), said("position") or {}
    request = request if request and request["ticket"] != position.get("answered") else None
    by, slow = position.get("by") or opening["by"], len(frames.timeline.tree.data) > MANY_ROWS
    # A player that has spoken has its frames, and asks when it needs more.
    window = frames.window(me.step, by, Reach.HERE if request or position or slow else Reach.CALM)
    if request:  # perhaps from an earlier look at this tree, so the step itself goes along
        asked = frames.window(request["key"], request["by"], Reach[request["reach"].upper()])
        both = {part: window[part] | asked[part] for part in ("frames", "scenes")}
        window = asked | both | {"ticket": request["ticket"]}
    _component(
        key="player",
        data=window | opening | {"id": name, "at": me.step},
        on_request_change=lambda: None,
        on_position_change=rested,
    )
    if new and (said("position") or said("request")):  # it spoke to a server that has gone
        rested()
        st.rerun()
    if dock:
        with st.container(key="dock", height="stretch", gap=None):
            dock(frames.find(me.step))
    write_link(me, with_step=True)
