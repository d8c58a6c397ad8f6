"""Keeping Streamlit fragments (the player, browser storage) consistent with the whole page."""

from copy import copy
from dataclasses import replace

import streamlit as st

from dtree_core.ui.session import Session, current_session
from dtree_core.ui.state.choices import CHART, PRUNING_STRIDE, STEP, STRIDE
from dtree_core.ui.state.link import stepped_view
from dtree_core.ui.state.workspace import Workspace


def without_player_state(workspace: Workspace) -> Workspace:
    """Reset the choices that the player and its charts change without a full rerun."""
    for choice in (*STEP.values(), CHART, PRUNING_STRIDE):
        workspace = workspace.with_choice(choice, choice.default)
    if workspace[STRIDE] == "level":  # which changes the order of growth, and so the whole page
        return workspace
    return workspace.with_choice(STRIDE, STRIDE.default)


def _drawn_state(session: Session) -> dict[str, object]:
    """A copy of everything in the session whose change needs a full rerun."""
    state = replace(session, workspace=without_player_state(session.workspace), bookmark=None)
    return {name: copy(x) if isinstance(x, list) else x for name, x in vars(state).items()}


class PageSnapshot:
    """The session as the last whole run drew it.

    A click elsewhere can arrive with a fragment's own message, which reruns only the fragment.
    """

    def __init__(self) -> None:
        session = current_session()
        self._table = session.workspace.table
        self._state = _drawn_state(session)
        self._stepped = stepped_view(session.workspace, bool(session.member))

    def save_step(self, step: str) -> bool:
        """Store the step of the view that was drawn, even if the same click has opened another.

        Return False if that click has changed the tree, so that the step no longer applies.
        """
        session = current_session()
        now, was = session.workspace.table, self._table
        same = (now.id, now.source, now.options) == (was.id, was.source, was.options)
        if same and self._stepped and session.jumps == self._state["jumps"]:
            session[STEP[self._stepped]] = step
        return same

    def redraw_if_changed(self) -> None:
        if _drawn_state(current_session()) != self._state:
            st.rerun()
