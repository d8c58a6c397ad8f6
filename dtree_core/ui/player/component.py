"""The player's Streamlit component, and the messages that it sends back."""

from collections.abc import Callable, Hashable
from secrets import token_hex

import streamlit as st

from dtree_core.draw.player import CSS, SCRIPT
from dtree_core.draw.player.encoding import encode
from dtree_core.draw.player.finished_tree import tree_window
from dtree_core.draw.player.messages import Opening, Position, Request, Window
from dtree_core.draw.room import POLL_CSS, ROOM_SOCKET
from dtree_core.explain.translator import Translator
from dtree_core.training.timeline import PRUNING_STRIDES, STRIDES
from dtree_core.trees.pruning.pruned_tree import PrunedTree
from dtree_core.trees.tree import Tree
from dtree_core.ui.state.cache import cached
from dtree_core.ui.widgets import read_asset

_component = st.components.v2.component(
    "dtree_player",
    html='<div class="player" data-testid="player"></div>',
    css=CSS + POLL_CSS + read_asset("room/teacher.css"),
    js=SCRIPT + ROOM_SOCKET + read_asset("room/teacher.js") + read_asset("player/mount.js"),
)


def mount_player(key: str, data: dict[str, object], on_position: Callable[[], None]) -> None:
    """Draw a player. A request for frames only reruns the fragment, which then reads it."""
    sent = encode(data)  # Streamlit would write a dict out twice, which is a tenth of a run
    _component(key=key, data=sent, on_request_change=lambda: None, on_position_change=on_position)


def still(window: Window, key: str = "still") -> None:
    """Draw one frame, with no controls to step."""
    _component(key=key, data=encode(window))


@cached(keep=2)
def picture_id(subject: Hashable, tr: Translator) -> str:
    """An ID for pictures of `subject`. While it is the same, the zoom stays and changes animate."""
    return token_hex()


def still_tree(tree: Tree, tr: Translator, key: str) -> None:
    """Draw a whole tree, unpruned."""
    still(tree_window(picture_id(tree, tr), PrunedTree(tree), 0, tr), key)


def last_request(key: str, opening: Opening) -> Request | None:
    request: Request | None = st.session_state.get(key, {}).get("request")
    return request if request and _is_about(request, opening) else None


def last_position(key: str, opening: Opening) -> Position | None:
    position: Position | None = st.session_state.get(key, {}).get("position")
    return position if position and _is_about(position, opening) else None


def _is_about(message: Request | Position, opening: Opening) -> bool:
    """Streamlit keeps the player's last message, which may be about an earlier tree."""
    return message["id"] == opening["id"] and message["by"] in (*STRIDES, *PRUNING_STRIDES)
