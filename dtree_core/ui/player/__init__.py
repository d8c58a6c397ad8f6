"""The player: one Streamlit component that shows every stepped process."""

from collections.abc import Callable, Hashable
from pathlib import Path
from secrets import token_hex

import streamlit as st

from dtree_core.draw.player import CSS, SCRIPT
from dtree_core.draw.player.finished_tree import Show
from dtree_core.draw.player.steps import Json, Reach, StepFrames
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


def still(window: Json, key: str = "still") -> None:
    """A tree alone, at a step that Python chooses."""
    _component(key=key, data=window)


def slide_show(slides: Show, start: int = 0, dock: Callable[[int], None] | None = None) -> None:
    """Step through slides. If the view has a step in its link, that follows, as can a `dock`."""
    session = current_session()
    if linked := session.view in STEP:
        session.step = str(start)
    opening = {"id": f"{slides.id}-{session.jumps}", "start": str(start), "by": "candidate"}
    _slides(slides, opening | {"linked": linked, "docked": bool(dock)}, dock, Page())


def linked_step(last: int) -> int:
    """For slides, which have no parts."""
    number = current_session().step.partition(".")[0]
    return min(int(number[:12]), last) if number.isdecimal() else 0


def _said(key: str, kind: str, opening: Json) -> Json | None:
    """The player's last request or position, unless it was about something else."""
    message: Json | None = st.session_state.get(key, {}).get(kind)
    ours = message and message["id"] == opening["id"] and message["by"] in STRIDES
    return message if ours else None


@st.fragment
def _slides(slides: Show, opening: Json, dock: Callable[[int], None] | None, page: Page) -> None:
    session = current_session()

    def rested() -> None:
        if position := _said("slides", "position", opening):
            page.keep_step(str(position["key"]))

    page.redraw_if_changed()
    request = _said("slides", "request", opening) or {"key": opening["start"], "ticket": 0}
    with st.container(key="deck"):
        _component(
            key="slides",
            data=slides.window(str(request["key"])) | opening | {"ticket": request["ticket"]},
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
    opening = {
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
    session.set(force=(*kept, *([] if undo else [frames.force(step)])) or None)
    session.place = Place(address, len(session.data.features) + 1)


@st.fragment
def _play(
    frames: StepFrames, opening: Json, dock: Callable[[TreeStep], None] | None, page: Page
) -> None:
    session = current_session()

    def rested() -> None:
        if not (position := _said("player", "position", opening)):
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
    request, position = (
        _said("player", "request", opening),
        _said("player", "position", opening) or {},
    )
    request = request if request and request["ticket"] != position.get("answered") else None
    by, slow = position.get("by") or opening["by"], len(frames.timeline.tree.data) > MANY_ROWS
    # A player that has spoken has its frames, and asks when it needs more.
    window = frames.window(
        session.step, by, Reach.HERE if request or position or slow else Reach.CALM
    )
    if request:  # perhaps from an earlier look at this tree, so the step itself goes along
        asked = frames.window(request["key"], request["by"], Reach[request["reach"].upper()])
        both = {part: window[part] | asked[part] for part in ("frames", "scenes")}
        window = asked | both | {"ticket": request["ticket"]}
    _component(
        key="player",
        data=window | opening | {"at": session.step},
        on_request_change=lambda: None,
        on_position_change=rested,
    )
    if dock:
        with st.container(key="dock", height="stretch", gap=None):
            dock(frames.find(session.step))
    session.write_link()
