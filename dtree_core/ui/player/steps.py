"""The player on Grow and Prune, where it steps through a tree's growth or pruning."""

from collections.abc import Callable

import streamlit as st

from dtree_core.draw.player.messages import Opening
from dtree_core.draw.player.source import Reach, without_scenes
from dtree_core.draw.player.steps import StepFrames
from dtree_core.trees.steps import TreeStep
from dtree_core.ui.fragments import PageSnapshot
from dtree_core.ui.player.component import last_position, last_request, mount_player
from dtree_core.ui.room.presenting import present
from dtree_core.ui.runs import fragment
from dtree_core.ui.session import Bookmark, Session, current_session
from dtree_core.ui.state.choices import PRUNING_STRIDE, STRIDE

MANY_ROWS = 10_000  # with more, the first frame is sent without its neighbours
Dock = Callable[[TreeStep], None]  # draws the charts that follow a step


def play(frames: StepFrames, dock: Dock | None = None) -> None:
    """Step through frames, from where the visitor left off."""
    session = current_session()
    if bookmark := session.bookmark:
        node = frames.timeline.node_at(bookmark.address)
        session.step = str(min(node.first_step + bookmark.offset, node.last_step))
        session.bookmark = None
    session.step = frames.address(session.step)
    id = f"{frames.id}-{session.jumps}"  # a new one makes the player start afresh
    stride = session[STRIDE]
    if frames.first:
        stride = session[PRUNING_STRIDE] if frames.timeline.has_minor_cuts else "candidate"
    opening = Opening(id=id, start=session.step, by=stride, docked=bool(dock), linked=True)
    with st.container(key="deck"):
        _play(frames, opening, dock, PageSnapshot())


def _force_split(session: Session, frames: StepFrames, step: TreeStep, undo: bool) -> None:
    """Force the split on screen, or undo that. Forced splits below its node are dropped."""
    address = step.node.address()
    forces = [force for force in session.algorithm.forces if force.path[: len(address)] != address]
    if not undo:
        forces.append(frames.forced_split(step))
    session.set(force=tuple(forces) or None)
    session.bookmark = Bookmark(address, len(session.data.features) + 1)


@fragment
def _play(frames: StepFrames, opening: Opening, dock: Dock | None, page: PageSnapshot) -> None:
    session = current_session()

    def on_position() -> None:
        if not (position := last_position("player", opening)):
            return
        step = frames.find(position["key"])
        was_by_level = session[STRIDE] == "level"
        if not page.save_step(frames.address(position["key"])):
            return
        if not frames.first:
            session[STRIDE] = position["by"]
        elif frames.timeline.has_minor_cuts:
            session[PRUNING_STRIDE] = position["by"]
        regrows = was_by_level != (session[STRIDE] == "level")  # in another order of nodes
        if position.get("act") and not session.member:
            _force_split(session, frames, step, undo=position["act"] == "unforce")
        elif regrows and step.number < frames.timeline.n_growth_steps:
            session.bookmark = Bookmark(step.node.address(), step.number - step.node.first_step)

    page.redraw_if_changed()
    request, position = last_request("player", opening), last_position("player", opening)
    if request and position and request["ticket"] == position.get("answered"):
        request = None
    # A player that has sent a message already has its frames, and asks when it needs more.
    only_this_step = request or position or len(frames.timeline.tree.data) > MANY_ROWS
    stride = (position or opening)["by"]
    window = frames.window(session.step, stride, Reach.HERE if only_this_step else Reach.CALM)
    extras: dict[str, object] = {"at": session.step, "room": present(session, frames)}
    if request:  # it may be from an earlier look at this tree, so the current step is sent too
        asked = frames.window(request["key"], request["by"], Reach[request["reach"].upper()])
        window["frames"] |= asked["frames"]
        window["scenes"] |= asked["scenes"]
        window["found"] = asked["found"]
        extras["ticket"] = request["ticket"]
    if message := request or position:
        window = without_scenes(window, message.get("has", ()))
    mount_player("player", {**window, **opening, **extras}, on_position)
    if dock:
        with st.container(key="dock", height="stretch", gap=None):
            dock(frames.find(session.step))
    session.write_link()
