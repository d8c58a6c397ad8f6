"""What the levels of detail share. A scene is a tree laid out once, for all of its steps."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, TypedDict

from dtree_core.trees.nodes import Node
from dtree_core.trees.scoreboard import Candidate

NEVER = 10**12  # a step that does not come
Bounds = list[float]  # left, top, right and bottom


class NodeSteps(NamedTuple):
    """The steps at which a node appears, is decided, is cut to a leaf, and fades out."""

    born: int = -1
    done: int = -1
    cut: int = NEVER
    gone: int = NEVER
    go: int = NEVER  # where a click on it leads

    def face(self, step: int) -> str:
        """How the node looks at a step. layer.js decides in the same way while the player runs."""
        if step < self.born:
            return "hidden"
        if self.cut <= step and self.cut < self.gone:
            return "cut"
        return "done" if step >= self.done else "waiting"


def node_record(node: Node, x: float, y: float, steps: NodeSteps) -> list[float | None]:
    """A node as layer.js reads it."""
    parent = node.parent.id if node.parent else None
    return [node.id, parent, x, y, *(None if step == NEVER else step for step in steps)]


class Twig(NamedTuple):
    """A thin band of a large tree, which has no element of its own."""

    id: int
    colour: str
    path: str
    as_leaf: str  # the faces in which its end has a dot


class SceneMessage(TypedDict):
    """A scene, as the player gets it."""

    svg: str
    box: Bounds
    nodes: list[list[float | None]]  # parents first
    twigs: list[Twig]
    is_whole: bool  # or else it is a part of a large tree


class Growth(NamedTuple):
    """What the builder is doing at the current node."""

    is_decided: bool
    candidate: Candidate | None  # its children hang under the node


@dataclass(frozen=True)
class Highlight:
    """What one frame lights up. All but the current node are given by their ids."""

    current: Node | None = None  # it is kept in view
    growth: Growth | None = None
    outlined: Collection[int] = ()
    is_path: bool = False  # the outlined nodes are a way down, whose conditions matter
    ringed: Mapping[int, str] = field(default_factory=dict)  # heavily, in a colour; "" for ours
    badges: Mapping[int, str] = field(default_factory=dict)  # where there is room
    strong: Collection[int] = ()  # those whose badges are shown first, and filled


class Overlay(NamedTuple):
    """A highlight, drawn for one scene."""

    svg: str
    focus: Bounds | None  # what to keep in view
    behind: str = ""  # SVG that goes under the scene
