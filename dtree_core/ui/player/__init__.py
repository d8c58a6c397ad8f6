"""The player: one Streamlit component that shows every stepped process."""

from collections.abc import Callable, Hashable
from pathlib import Path
from secrets import token_hex

import streamlit as st

from dtree_core.draw.player import CSS, SCRIPT
from dtree_core.draw.player.messages import Opening, Position, Request, Window
from dtree_core.draw.player.source import FrameSource, Reach
from dtree_core.draw.player.steps import StepFrames
from dtree_core.explain.translator import Translator
from dtree_core.training.timeline import STRIDES
from dtree_core.trees.steps import TreeStep
from dtree_core.ui.fragments import Page
from dtree_core.ui.session import Place, Session, current_session
from dtree_core.ui.state.cache import cached
from dtree_core.ui.state.choices import STEP, STRIDE

MANY_ROWS = 10_000  # of more, the first frame does not wait for its neighbours

_component = st.components.v2.component(
    "dtree_player",
    html='<div class="player" data-testid="player"></div>',
    css=CSS,
    js=SCRIPT + (Path(__file__).parent / "mount.js").read_text("utf-8"),
)


@cached(keep=2)
def picture_name(subject: Hashable, tr: Translator) -> str:
    """A still of the same name keeps its zoom, and moves smoothly from one step to another."""
    return token_hex()


def still(window: Window, key: str = "still") -> None:
    """A tree alone, at a step that Python chooses."""
    _component(key=key, data=window)


def slide_show(
    slides: FrameSource, start: int = 0, dock: Callable[[int], None] | None = None
) -> None:
    """Step through slides. If the view has a step in its link, that follows, as can a `dock`."""
    session = current_session()
    if linked := session.view in STEP:
        session.step = str(start)
    id = f"{slides.id}-{session.jumps}"
    opening = Opening(id=id, start=str(start), by="candidate", linked=linked, docked=bool(dock))
    _slides(slides, opening, dock, Page())


def linked_step(last: int) -> int:
    """For slides, which have no parts."""
    number = current_session().step.partition(".")[0]
    return min(int(number[:12]), last) if number.isdecimal() else 0


def _request(key: str, opening: Opening) -> Request | None:
    request: Request | None = st.session_state.get(key, {}).get("request")
    return request if request and _is_about(request, opening) else None


def _position(key: str, opening: Opening) -> Position | None:
    position: Position | None = st.session_state.get(key, {}).get("position")
    return position if position and _is_about(position, opening) else None


def _is_about(message: Request | Position, opening: Opening) -> bool:
    """Streamlit keeps the player's last message, which may be about an earlier tree."""
    return message["id"] == opening["id"] and message["by"] in STRIDES


@st.fragment
def _slides(
    slides: FrameSource, opening: Opening, dock: Callable[[int], None] | None, page: Page
) -> None:
    session = current_session()

    def rested() -> None:
        if position := _position("slides", opening):
            page.keep_step(str(position["key"]))

    page.redraw_if_changed()
    request = _request("slides", opening)
    key, ticket = (request["key"], request["ticket"]) if request else (opening["start"], 0)
    with st.container(key="deck"):
        _component(
            key="slides",
            data={**slides.window(str(key)), **opening, "ticket": ticket},
            on_request_change=lambda: None,
            on_position_change=rested,
        )
        if dock:
            with st.container(key="dock", height="stretch", gap=None):
                dock(linked_step(slides.last))
    session.write_link()


def play(frames: StepFrames, dock: Callable[[TreeStep], None] | None = None) -> None:
    """Step through frames, from where the visitor left off. `dock` draws charts that follow."""
    session = current_session()
    if session.place:
        node = frames.timeline.node_at(session.place.address)
        session.step = str(min(node.first_step + session.place.offset, node.last_step))
        session.place = None
    session.step = frames.address(session.step)
    opening: Opening = {
        "id": f"{frames.id}-{session.jumps}",  # a new one makes the player start afresh
        "start": session.step,
        "by": "candidate" if frames.first else session[STRIDE],
        "docked": bool(dock),
        "linked": True,
    }
    with st.container(key="deck"):
        _play(frames, opening, dock, Page())


def _choose(session: Session, frames: StepFrames, step: TreeStep, undo: bool) -> None:
    """Force the split on screen, or take that back. Choices made further down lapse."""
    address = step.node.address()
    kept = [force for force in session.algorithm.forces if force.path[: len(address)] != address]
    session.set(force=(*kept, *([] if undo else [frames.forced_split(step)])) or None)
    session.place = Place(address, len(session.data.features) + 1)


@st.fragment
def _play(
    frames: StepFrames, opening: Opening, dock: Callable[[TreeStep], None] | None, page: Page
) -> None:
    session = current_session()

    def rested() -> None:
        if not (position := _position("player", opening)):
            return
        step, by_level = frames.find(position["key"]), session[STRIDE] == "level"
        if not page.keep_step(frames.address(position["key"])):
            return
        if not frames.first:
            session[STRIDE] = position["by"]
        if position.get("act") and not session.member:
            _choose(session, frames, step, undo=position["act"] == "unforce")
        elif (
            by_level != (session[STRIDE] == "level")
            and step.number < frames.timeline.n_growth_steps
        ):
            session.place = Place(step.node.address(), step.number - step.node.first_step)

    page.redraw_if_changed()
    request, position = _request("player", opening), _position("player", opening)
    if request and position and request["ticket"] == position.get("answered"):
        request = None
    # A player that has spoken has its frames, and asks when it needs more.
    in_a_hurry = request or position or len(frames.timeline.tree.data) > MANY_ROWS
    stride = (position or opening)["by"]
    window = frames.window(session.step, stride, Reach.HERE if in_a_hurry else Reach.CALM)
    extras: dict[str, object] = {"at": session.step}
    if request:  # perhaps from an earlier look at this tree, so the step itself goes along
        asked = frames.window(request["key"], request["by"], Reach[request["reach"].upper()])
        window["frames"] |= asked["frames"]
        window["scenes"] |= asked["scenes"]
        window["found"], extras["ticket"] = asked["found"], request["ticket"]
    _component(
        key="player",
        data={**window, **opening, **extras},
        on_request_change=lambda: None,
        on_position_change=rested,
    )
    if dock:
        with st.container(key="dock", height="stretch", gap=None):
            dock(frames.find(session.step))
    session.write_link()
