"""The player: one Streamlit component that shows every stepped process."""

from pathlib import Path

import streamlit as st

from dtree_core.analysis.timeline import STRIDES
from dtree_core.draw.frames import Frames, Json
from dtree_core.ui.link import write_link
from dtree_core.ui.visit import visit


def _source(*names: str) -> str:
    return "\n".join((Path(__file__).parent / name).read_text("utf-8") for name in names)


_component = st.components.v2.component(
    "dtree_player",
    html='<div class="player" data-testid="player"></div>',
    css=_source("player.css"),
    js=_source("camera.js", "stage.js", "player.js", "mount.js"),
)


def still(window: Json) -> None:
    """A tree alone, at a step that Python chooses."""
    _component(key="still", data=window)


def play(frames: Frames) -> None:
    """Step through frames, from where the visitor left off."""
    me = visit()
    me.step = frames.address(me.step)
    _play(frames, {"key": me.step, "by": me.stride, "short": False, "ticket": 0})


@st.fragment
def _play(frames: Frames, opening: Json) -> None:
    me = visit()

    def said(name: str) -> Json | None:
        message = st.session_state.get("player", {}).get(name)
        return (
            message if message and message["id"] == frames.id and message["by"] in STRIDES else None
        )

    def rested() -> None:
        if position := said("position"):
            me.step, me.stride = frames.address(position["key"]), position["by"]

    request = said("request") or opening
    window = frames.window(request["key"], request["by"], request["short"])
    start = {"start": opening["key"], "by": opening["by"], "ticket": request["ticket"]}
    _component(
        key="player", data=window | start, on_request_change=lambda: None, on_position_change=rested
    )
    write_link(me, with_step=True)
