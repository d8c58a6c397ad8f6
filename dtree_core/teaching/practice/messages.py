"""What a practice file's script is given. It is sent as JSON."""

from typing import TypedDict

from dtree_core.draw.player.messages import Frame, Window
from dtree_core.draw.tree.scene import SceneMessage
from dtree_core.teaching.practice.mark_tables import MarkTable

PanelPlace = int  # a place in `Recording.panels`


class OfferedFeature(TypedDict):
    name: str
    splits: list[int]  # places in its node's `splits`


class OfferedSplit(TypedDict):
    """One split of a node, before any score is shown."""

    name: str
    cut: str  # its threshold or subset
    counts: PanelPlace
    rows: PanelPlace


class ChooseSplit(OfferedSplit):
    """A split that can be chosen, and what is shown then."""

    is_right: bool
    is_taken: bool  # the algorithm makes this split
    feedback: PanelPlace
    scores: PanelPlace
    tree: Frame


class ChooseNode(TypedDict):
    name: str
    prompt: PanelPlace
    counts: PanelPlace
    rows: PanelPlace
    tree: Frame
    scenes: dict[str, SceneMessage]
    features: list[OfferedFeature]
    splits: list[ChooseSplit]


class CheckQuestion(TypedDict):
    title: str
    panel: PanelPlace  # with every hint
    hints: list[tuple[int, int]]  # after 0, 1, 2... hints, how many remarks and lines are shown
    replies: list[tuple[str, str]]  # each one's words and tone
    marks: MarkTable  # its replies are places in `replies`


class CheckSplit(OfferedSplit):
    questions: dict[str, int]  # by measure, places in `Recording.questions`


class CheckNode(TypedDict):
    name: str
    measure: str  # the one that decides, which is asked first
    features: list[OfferedFeature]
    splits: list[CheckSplit]


class Recording(TypedDict):
    panels: list[str]  # HTML
    questions: list[CheckQuestion]
    choose: list[ChooseNode]  # in the order of growth
    check: list[CheckNode]
    shell: str  # of the player that shows the tree so far
    finished: Window
