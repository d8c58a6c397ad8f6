"""The player as a slide show: for rules, a row's path, trees side by side and ensembles."""

from collections.abc import Callable

import streamlit as st

from dtree_core.draw.player.messages import Opening
from dtree_core.draw.player.source import FrameSource, Reach, without_scenes
from dtree_core.ui.fragments import PageSnapshot
from dtree_core.ui.player.component import last_position, last_request, mount_player
from dtree_core.ui.runs import fragment
from dtree_core.ui.session import current_session
from dtree_core.ui.state.choices import STEP


def slide_show(slides: FrameSource, start: int, dock: Callable[[int], None] | None = None) -> None:
    """Step through slides. The view's link follows the step, as do the charts that `dock` draws."""
    session = current_session()
    if linked := session.view in STEP:
        session.step = str(start)
    id = f"{slides.id}-{session.jumps}"
    opening = Opening(id=id, start=str(start), by="candidate", linked=linked, docked=bool(dock))
    _slides(slides, opening, dock, PageSnapshot())


def current_slide(last: int) -> int:
    """The session's step as a slide number, up to `last`. Slides have no parts."""
    number = current_session().step.partition(".")[0]
    return min(int(number[:12]), last) if number.isdecimal() else 0


@fragment
def _slides(
    slides: FrameSource, opening: Opening, dock: Callable[[int], None] | None, page: PageSnapshot
) -> None:
    def on_position() -> None:
        if position := last_position("slides", opening):
            page.save_step(str(position["key"]))

    page.redraw_if_changed()
    request = last_request("slides", opening)
    key, ticket = (request["key"], request["ticket"]) if request else (opening["start"], 0)
    reach = Reach[request["reach"].upper()] if request else Reach.CALM
    window = slides.window(str(key), reach=reach)
    if message := request or last_position("slides", opening):
        window = without_scenes(window, message.get("has", ()))
    data = {**window, **opening, "ticket": ticket}
    with st.container(key="deck"):
        mount_player("slides", data, on_position)
        if dock:
            with st.container(key="dock", height="stretch", gap=None):
                dock(current_slide(slides.last))
    current_session().write_link()
