"""The messages between Python and the player's script. Each is sent as JSON.

Python sends a `Window` of frames. The script shows one `Frame` at a time, sends a `Request` before
it runs out of them, and reports its `Position` when it rests. A frame is known by its *address*:
its step, as in `12`, or one threshold of that step, as in `12.3`.
"""

from typing import NotRequired, TypedDict

from dtree_core.draw.tree.scene import Bounds, SceneMessage


class Layer(TypedDict):
    """One level of detail of a tree in a frame."""

    name: str  # of one of the window's scenes
    box: Bounds  # what must fit for the level to be shown whole
    overlay: str  # SVG of what is lit up
    behind: str  # the same, under the scene
    focus: Bounds | None  # what the camera keeps in view


class Stage(TypedDict):
    """One tree in a frame."""

    step: int  # each node of a scene knows at which steps it appears and changes
    node: int | None  # the id of the current node
    layers: dict[str, Layer]  # by level; a large tree has only "boxes" and "bands"
    legend: str
    is_finished: bool  # it has the panel of the rows too
    is_broad: bool  # and then the whole width


class Frame(TypedDict):
    step: int
    stages: list[Stage]
    slots: dict[str, str]  # HTML for each `data-slot` of the shell
    kind: NotRequired[str]  # of a tree's step
    moves: NotRequired[dict[str, list[str | None]]]  # by stride: the addresses before and after


class Window(TypedDict):
    id: str  # a new one starts the player afresh
    shell: str  # the HTML of the panels and buttons
    layout: str  # chooses the grid in player.css
    frames: dict[str, Frame]  # by address
    scenes: dict[str, SceneMessage]
    show: NotRequired[str]  # the address to show, if the player has no steps; otherwise:
    first: NotRequired[int]
    last: NotRequired[int]
    found: NotRequired[dict[str, str]]  # what was asked for, and the address that answers it


class Opening(TypedDict):
    """What the app adds to a window that can be stepped through."""

    id: str
    start: str  # the address to open at
    by: str  # the stride
    docked: bool  # charts beside the player follow its step
    linked: bool  # the browser's address follows its step


class Request(TypedDict):
    id: str
    key: str  # the address that is wanted
    by: str
    reach: str  # the name of a `Reach`, in lower case
    ticket: int  # the answer repeats it
    has: NotRequired[list[str]]  # the scenes that need not be sent again


class Position(TypedDict):
    id: str
    key: str
    by: str
    act: NotRequired[str]  # "force" or "unforce", if the user pressed that button
    answered: NotRequired[int]  # the ticket of the last request that was answered
    has: NotRequired[list[str]]
