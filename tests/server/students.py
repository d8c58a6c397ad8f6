"""A class at work: each student steps, and now and then changes a setting, uploads or downloads."""

import asyncio
import json
import re
import time
from collections import defaultdict
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from itertools import count
from random import Random
from typing import NamedTuple

from streamlit.proto.WidgetStates_pb2 import WidgetState

from dtree_core.draw.player.source import Reach
from dtree_core.draw.player.steps import StepFrames
from dtree_core.explain.translator import Translator
from dtree_core.training.timeline import Timeline
from dtree_core.trees.options import Options
from dtree_core.ui.state.blob import Blob
from dtree_core.ui.state.source import Source
from tests.browser.server import Server
from tests.server.wire import Tab

SAMPLES = ("play_tennis", "watermelon_2", "watermelon_3", "iris", "penguins", "titanic")
ALGORITHMS = ("id3", "c45", "cart")
DEPTHS = (None, 2, 3, 4, 5)
UPLOADERS, UPLOAD_EVERY, UPLOAD_ROWS = 6, 6, 300  # one student in six, at every sixth change
DOWNLOAD_EVERY = 12  # changes


class Setting(NamedTuple):
    table: str | bytes  # a sample's name, or a file
    lang: str
    algorithm: str = "id3"
    max_depth: int | None = None


class Pace(NamedTuple):
    seconds: float = 300
    pause: tuple[float, float] = (1, 3)  # between steps
    period: float = 10  # between changes of a setting


@dataclass
class Record:
    """Each response's time, and a fingerprint of each frame that was looked at."""

    seconds: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    seen: dict[Setting, set[tuple[str, int]]] = field(default_factory=lambda: defaultdict(set))
    steps: int = 0

    @contextmanager
    def timing(self, kind: str):
        start = time.perf_counter()
        yield
        self.seconds[kind].append(time.perf_counter() - start)

    def wrong_frames(self) -> list[tuple[Setting, str]]:
        """Those that differ from the same frame rendered here, with nobody else about."""
        wrong = []
        for setting, seen in self.seen.items():
            _, lang, name, depth = setting
            _, data = read(setting)
            algorithm = Options(algorithm=name, max_depth=depth).resolve(data)
            frames = StepFrames(Timeline.of(data, algorithm), Translator(lang))
            for key, fingerprint in seen:
                frame = frames.window(key, "candidate", Reach.HERE)["frames"][key]
                if _fingerprint(frame) != fingerprint:
                    wrong.append((setting, key))
        return wrong


def read(setting: Setting):
    return _read(setting.table, setting.lang)


@cache
def _read(table: str | bytes, lang: str):
    return (Source(table) if isinstance(table, str) else Source(file=Blob(table))).read(lang)


def _fingerprint(frame: dict) -> int:
    return hash(json.dumps(frame))


class Student(Tab):
    """Holds frames, asks for more and says where it is, as the player does at a calm pace."""

    def __init__(self, server: Server, number: int, record: Record) -> None:
        self.number, self.record, self.random = number, record, Random(number)
        self.setting = Setting(self.random.choice(SAMPLES), self.random.choice(["en", "zh"]))
        self.uploads, self._id = number % UPLOADERS == 0, ""
        self._answered = None
        super().__init__(server, f"data={self.setting.table}&lang={self.setting.lang}")

    def heard(self, message: bytes) -> None:
        owners = set(re.findall(rb"seat(\d+)x", message))
        assert owners <= {b"%d" % self.number}, f"Seat {self.number} was sent data of {owners}"

    def receive(self) -> None:
        data = json.loads(self.widget("bidi_component", "player").bytes)
        if data["id"] != self._id:
            self._id, self.frames, self._forward = data["id"], {}, True
            self.key = self._told = data["start"]
            self._has = []
        self._has = sorted({*self._has, *data["scenes"]})
        self.frames |= data["frames"]
        self._answered = data.get("ticket", self._answered)
        self._look()

    def _look(self) -> None:
        self.record.seen[self.setting].add((self.key, _fingerprint(self.frames[self.key])))

    async def _say(self, kind: str, **more: object) -> None:
        message = {"id": self._id, "key": self.key, "by": "candidate", "has": self._has, **more}
        with self.record.timing(kind):
            await self.tell(self.widget("bidi_component", "player"), **{kind: message})
        self.receive()

    async def _turn_away(self) -> None:
        if self.key != self._told:
            self._told = self.key
            await self._say("position", answered=self._answered, time=time.time())

    def _moves(self) -> list[str | None]:
        return self.frames[self.key]["moves"]["candidate"]

    async def step(self) -> None:
        """Forwards to the end, and then back."""
        if any(key and key not in self.frames for key in self._moves()):
            await self._say("request", reach="calm", ticket=time.time())
        self._forward ^= not self._moves()[self._forward]
        self.key = self._moves()[self._forward]
        self._look()
        self.record.steps += 1

    async def change(self) -> None:
        """The algorithm, or the depth."""
        if self.random.random() < 0.5:
            name = self.random.choice([a for a in ALGORITHMS if a != self.setting.algorithm])
            self.setting = self.setting._replace(algorithm=name)
            label = Translator(self.setting.lang)(f"algorithm.{name}")
            box = self.widget("button_group", "algorithm")
            state = WidgetState(id=box.id, string_array_value={"data": [label]})
        else:
            depth = self.random.choice([d for d in DEPTHS if d != self.setting.max_depth])
            self.setting = self.setting._replace(max_depth=depth)
            state = WidgetState(id=self.widget("number_input", "max_depth").id, double_value=depth)
        with self.record.timing("setting"):
            await self.run(state)
        self.receive()

    async def hand_in(self) -> None:
        """A new table, whose names and classes carry the seat's number. All files have one name."""
        mark, lines = f"seat{self.number}x", []
        for _ in range(UPLOAD_ROWS):
            a, b, c, noise = (round(self.random.gauss(), 2) for _ in range(4))
            lines.append(f"{a},{b},{c},{mark}{'AB'[a + b * c + noise > 0]}")
        content = "\n".join([",".join(mark + name for name in "abcy"), *lines]).encode()
        with self.record.timing("screen"):
            await self.turn_to("data")
        with self.record.timing("upload"):
            await self.upload("homework.csv", content)
        with self.record.timing("screen"):
            await self.turn_to("")
        self.setting = self.setting._replace(table=content)
        self.receive()

    async def take_away(self) -> None:
        """Download the table from the File menu. It must be this seat's own."""
        with self.record.timing("menu"):
            await self.open_file_menu()
        with self.record.timing("download"):
            content = await self.download(".csv")
        self.heard(content)
        assert content.count(b"\n") == 1 + len(read(self.setting)[0])
        with self.record.timing("menu"):
            await self.open_file_menu(False)
        self.receive()

    async def work(self, pace: Pace, alone: bool) -> None:
        """The same things in the same order, however slow the server. Alone, with no pauses."""
        began, now, due = time.monotonic(), 0.0, self.random.uniform(0, pace.period)
        changes = count(self.number // UPLOADERS)
        while now < pace.seconds:
            now = min(now + self.random.uniform(*pace.pause), due)
            await asyncio.sleep(0 if alone else began + now - time.monotonic())
            if now < due:
                await self.step()
            else:
                due += pace.period
                await self._turn_away()
                n = next(changes)
                if self.uploads and n % UPLOAD_EVERY == 0:
                    await self.hand_in()
                elif n % DOWNLOAD_EVERY == 1:
                    await self.take_away()
                else:
                    await self.change()


async def attend(server: Server, seats: int, pace: Pace, alone: bool = False) -> Record:
    """They come in over the first period, or else each has the server `alone` in turn."""
    record = Record()

    async def sit(number: int) -> None:
        await asyncio.sleep(0 if alone else pace.period * number / seats)
        async with Student(server, number, record) as student:
            student.receive()
            await student.work(pace, alone)

    if alone:
        for number in range(seats):
            await sit(number)
    else:
        await asyncio.gather(*map(sit, range(seats)))
    return record
