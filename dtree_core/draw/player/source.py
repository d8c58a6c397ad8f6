"""The base of every source of frames, and the functions that put a window together."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from enum import Enum
from functools import lru_cache
from typing import Any, NamedTuple
from uuid import uuid4

from dtree_core.draw.player.messages import Frame, Layer, Stage, Window
from dtree_core.draw.style import render
from dtree_core.draw.tree.picture import Picture
from dtree_core.draw.tree.scene import Highlight, SceneMessage
from dtree_core.explain.latex import working_latex
from dtree_core.explain.names import Names
from dtree_core.explain.steps import Explanation
from dtree_core.explain.summary import describe_algorithm
from dtree_core.explain.translator import Translator
from dtree_core.trees.cancellation import checkpoint
from dtree_core.trees.tree import Tree

KEPT_FRAMES = 256  # that stay rendered


class Reach(Enum):
    """How many frames are sent before and after a step."""

    HERE = 0, 0  # someone is waiting for it
    CALM = 4, 6
    BRISK = 10, 32


class Drawing(NamedTuple):
    """One tree's part of a frame."""

    stage: Stage
    scenes: dict[str, SceneMessage]
    slots: dict[str, str]


class Rendered(NamedTuple):
    frame: Frame
    scenes: dict[str, SceneMessage]  # those that its stages name


def drawing(picture: Picture, highlight: Highlight, step: int = 0) -> Drawing:
    layers, scenes, node = {}, {}, highlight.current
    for level, (name, scene) in picture.scenes(node).items():
        svg, focus, behind = scene.overlay(highlight, step)
        layers[level] = Layer(name=name, box=scene.bounds, overlay=svg, behind=behind, focus=focus)
        scenes[name] = scene.message
    stage = Stage(
        step=step,
        node=node.id if node else None,
        layers=layers,
        legend=picture.legend,
        is_finished=False,
        is_broad=False,
    )
    return Drawing(stage, scenes, {})


def one_tree(tree: Drawing, **slots: str) -> Rendered:
    return Rendered(Frame(step=tree.stage["step"], stages=[tree.stage], slots=slots), tree.scenes)


def several_trees(step: int, trees: Sequence[Drawing], **slots: str) -> Rendered:
    """Each tree's slots and scenes are marked with its place."""
    frame = Frame(step=step, stages=[tree.stage for tree in trees], slots=slots)
    scenes: dict[str, SceneMessage] = {}
    for place, tree in enumerate(trees):
        for layer in tree.stage["layers"].values():
            layer["name"] = f"{place}:{layer['name']}"
        frame["slots"] |= {f"{slot}{place}": html for slot, html in tree.slots.items()}
        scenes |= {f"{place}:{name}": scene for name, scene in tree.scenes.items()}
    return Rendered(frame, scenes)


def without_scenes(window: Window, names: Collection[str]) -> Window:
    """Leave out the scenes that the player has already."""
    return window | {"scenes": {k: x for k, x in window["scenes"].items() if k not in names}}


def player_shell(
    tree: Tree,
    tr: Translator,
    first: int = 0,
    last: int | None = None,
    ticks: Sequence[int] = (),
    strides: Mapping[str, str] | None = None,
    origin: int = 0,
) -> str:
    """The player's panels and buttons. With no last step, the tree alone.

    `strides` has the label of each one on offer. The counter shows the step `origin` as 0.
    """
    steps = {"first": first, "last": last, "ticks": ticks, "strides": strides, "origin": origin}
    return render("player.html", tr=tr, method=describe_algorithm(tree, tr), **steps)


def explanation_slot(explanation: Explanation, names: Names, weight: float, **more: Any) -> str:
    """`weight` is that of a full bar beside a formula."""
    facts = {"action": None, "latex": working_latex, "classes": names.data.classes, **more}
    return render("explanation.html", explanation=explanation, tr=names.tr, weight=weight, **facts)


def still_window(name: str, shell: str, rendered: Rendered, key: str, layout: str = "") -> Window:
    """One frame, for a player with no steps. Under one name, a new key moves the tree smoothly."""
    frames = {key: rendered.frame}
    return Window(
        id=name, shell=shell, layout=layout, frames=frames, scenes=rendered.scenes, show=key
    )


class FrameSource(ABC):
    """A run of frames from `first` to `last`, each rendered when it is first asked for."""

    layout = ""

    def __init__(self, shell: str, first: int, last: int, origin: int = 0) -> None:
        self._origin = origin
        self.id, self.shell, self.first, self.last = uuid4().hex, shell, first, last
        self.rendered = lru_cache(maxsize=KEPT_FRAMES)(self._rendered)

    @abstractmethod
    def render(self, address: str) -> Rendered:
        """The frame at an address, without its moves."""

    def address(self, wanted: str) -> str:
        """The address that is nearest to what a link or the player asks for."""
        number = int(wanted[:12]) if wanted.isdecimal() else 0
        return str(min(max(number, self.first), self.last))

    def moves(self, address: str) -> dict[str, list[str | None]]:
        """For each stride, the addresses before and after."""
        near = (int(address) - 1, int(address) + 1)
        return {"candidate": [str(n) if self.first <= n <= self.last else None for n in near]}

    def addresses_near(self, centre: str, stride: str, reach: Reach) -> list[str]:
        addresses = [centre]
        for direction, most in enumerate(reach.value):
            address = centre
            for _ in range(most):
                following = self.rendered(address).frame["moves"][stride][direction]
                if following is None:
                    break
                address = following
                addresses.append(address)
        return addresses

    def window(self, wanted: str, stride: str = "candidate", reach: Reach = Reach.BRISK) -> Window:
        """The frames around a step, with their scenes."""
        centre = self.address(wanted)
        near = {key: self.rendered(key) for key in self.addresses_near(centre, stride, reach)}
        return Window(
            id=self.id,
            shell=self.shell,
            layout=self.layout,
            frames={key: each.frame for key, each in near.items()},
            scenes={name: scene for each in near.values() for name, scene in each.scenes.items()},
            first=self.first,
            last=self.last,
            found={wanted: centre},
        )

    def _rendered(self, address: str) -> Rendered:
        checkpoint()
        rendered = self.render(address)
        rendered.frame["slots"]["count"] = str(rendered.frame["step"] - self._origin)
        rendered.frame["moves"] = self.moves(address)
        return rendered
