"""The frames that a room shows, each rendered and compressed once for all its followers."""

import asyncio
import gzip
from collections import OrderedDict
from collections.abc import Callable
from concurrent.futures import Executor
from typing import NamedTuple, TypeVar

from dtree_core.draw.player.encoding import encode
from dtree_core.draw.player.source import Reach
from dtree_core.draw.player.steps import StepFrames
from dtree_core.server import scheduling

T = TypeVar("T")
KEPT_WINDOWS, KEPT_PARTS = 32, 60
SHELL = ""  # the name of the part that is the player's shell; the others are scenes


class PackedWindow(NamedTuple):
    """Compressed messages. A follower is sent each of the parts once, before the frames."""

    parts: dict[str, bytes]
    frames: bytes


def _pack(**message: object) -> bytes:
    return gzip.compress(encode(message), compresslevel=5, mtime=0)


def in_thread(threads: Executor, work: Callable[[], T]) -> "asyncio.Future[T]":
    """Work off the event loop, taking turns as a visitor's run does."""

    def run() -> T:
        with scheduling.running():
            return work()

    return asyncio.get_running_loop().run_in_executor(threads, run)


class Presentation:
    """`table` identifies a private table, and is None for one that any visitor can open."""

    def __init__(self, frames: StepFrames, title: str, table: str | None, n_bytes: int = 0) -> None:
        self.frames, self.title, self.table, self.n_bytes = frames, title, table, n_bytes
        self._windows: OrderedDict[object, asyncio.Future[PackedWindow]] = OrderedDict()
        self._parts: dict[str, bytes] = {}

    async def window(
        self, threads: Executor, kind: str, address: str, stride: str, reach: Reach
    ) -> PackedWindow:
        """All who want the same frames wait for one rendering. `kind` is the message's type."""
        key = kind, address, stride, reach
        future = self._windows.get(key)
        if future is None or (future.done() and future.exception()):
            future = self._windows[key] = in_thread(threads, lambda: self._packed(*key))
        self._windows.move_to_end(key)
        if len(self._windows) > KEPT_WINDOWS:
            self._windows.popitem(last=False)
        return await asyncio.shield(future)  # it goes on if this follower leaves

    def _packed(self, kind: str, address: str, stride: str, reach: Reach) -> PackedWindow:
        frames = self.frames
        window = frames.window(address, stride if stride in frames.strides else "candidate", reach)
        values: dict[str, object] = {SHELL: window["shell"], **window["scenes"]}
        parts = {
            name: self._parts.get(name) or _pack(type="part", id=frames.id, name=name, value=value)
            for name, value in values.items()
        }
        self._parts = self._parts | parts if len(self._parts) < KEPT_PARTS else parts
        rest = {**window, "shell": None, "scenes": list(window["scenes"])}
        return PackedWindow(parts, _pack(type=kind, **rest))
