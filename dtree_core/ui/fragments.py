"""Parts of a page that run by themselves: the player, and the browser's store."""

from copy import copy
from dataclasses import replace

import streamlit as st

from dtree_core.ui.session import Session, current_session
from dtree_core.ui.state.choices import CHART, STEP, STRIDE
from dtree_core.ui.state.link import stepped_view
from dtree_core.ui.state.workspace import Workspace


def but_for_steps(workspace: Workspace) -> Workspace:
    """Without what the player and its dock can change by themselves."""
    for choice in (*STEP.values(), CHART):
        workspace = workspace.chosen(choice, choice.default)
    return workspace if workspace[STRIDE] == "level" else workspace.chosen(STRIDE, STRIDE.default)


def _state(session: Session) -> dict[str, object]:
    rest = replace(session, workspace=but_for_steps(session.workspace), place=None)
    return {name: copy(x) if isinstance(x, list) else x for name, x in vars(rest).items()}


class Page:
    """The session as the last whole run drew it.

    A click elsewhere can arrive with a fragment's own message, which reruns only the fragment.
    """

    def __init__(self) -> None:
        session = current_session()
        self._table, self._state = session.workspace.table, _state(session)
        self._stepped = stepped_view(session.workspace, bool(session.member))

    def keep_step(self, step: str) -> bool:
        """For the view that was drawn, though the same click may have turned to another.

        False if that click has changed the tree, whose steps are then other ones.
        """
        session = current_session()
        now, was = session.workspace.table, self._table
        same = (now.id, now.source, now.options) == (was.id, was.source, was.options)
        if same and self._stepped and session.jumps == self._state["jumps"]:
            session[STEP[self._stepped]] = step
        return same

    def redraw_if_changed(self) -> None:
        if _state(current_session()) != self._state:
            st.rerun()
