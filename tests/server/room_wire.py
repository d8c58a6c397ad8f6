"""A teacher's and a follower's side of a live room, without a browser."""

import asyncio
import gzip
import json
import re
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from secrets import token_hex

from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from tests.browser.server import DTREE, Server, serve
from tests.server.wire import WAIT_SECONDS, Tab

HOST = "127.0.0.2"  # Share is drawn only at an address other than the default; this is loopback too


def serve_shared(**variables: str):
    return serve(*DTREE, "--host", HOST, host=HOST, **variables)


class RoomClient:
    """One connection. Messages are timed as they arrive, and decoded only when they are read."""

    def __init__(self, server: Server, path: str, secret: str = "", voter: str = "") -> None:
        self.server, self.path, self.secret = server, path, secret
        self.voter = voter or token_hex(16)
        self._raw: list[tuple[float, str | bytes]] = []
        self._messages: list[dict] = []
        self._arrived = asyncio.Event()

    async def __aenter__(self) -> "RoomClient":
        self._socket = await connect(
            f"ws://{self.server.host}:{self.server.port}{self.path}",
            origin=self.server.url,
            additional_headers={"Cookie": f"dtree_voter={self.voter}"},
            max_size=None,
            proxy=None,
            ping_interval=None,
        )
        self._reader = asyncio.create_task(self._read())
        await self.send("hello", secret=self.secret)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._socket.close()
        await self._reader

    async def _read(self) -> None:
        with suppress(ConnectionClosed):
            async for raw in self._socket:
                self._raw.append((time.perf_counter(), raw))
                self._arrived.set()

    async def send(self, type: str, **fields: object) -> None:
        await self._socket.send(json.dumps({"type": type, **fields}))

    @property
    def messages(self) -> list[dict]:
        """All so far, each with the time `at` which it came."""
        for at, raw in self._raw[len(self._messages) :]:
            text = raw if isinstance(raw, str) else gzip.decompress(raw)
            self._messages.append(json.loads(text) | {"at": at})
        return self._messages

    def of_type(self, type: str) -> list[dict]:
        return [message for message in self.messages if message["type"] == type]

    @property
    def state(self) -> dict:
        return {name: x for message in self.of_type("state") for name, x in message.items()}

    @property
    def step(self) -> str | None:
        steps = self.of_type("step")
        return next(iter(steps[-1]["frames"])) if steps else None

    async def until(self, condition: Callable[[], object]) -> None:
        async with asyncio.timeout(WAIT_SECONDS):
            while not condition():
                self._arrived.clear()
                await self._arrived.wait()

    async def vote(self, given: str) -> bool:
        """Whether it was counted."""
        await self.until(lambda: self.state.get("page"))
        voting, n = re.search(r'data-voting="(\w+)"', self.state["page"])[1], self._n_confirmed()
        await self.send("vote", voting=voting, given=given)
        await self.until(lambda: self._n_confirmed() > n)
        return self.of_type("voted")[-1]["counted"]

    def _n_confirmed(self) -> int:
        return len(self.of_type("voted"))


def room_message(tab: Tab) -> dict:
    """What the teacher's player is told of the room."""
    return json.loads(tab.widget("bidi_component", "player").bytes)["room"]


@asynccontextmanager
async def open_room(server: Server, query: str) -> AsyncIterator[tuple[Tab, RoomClient]]:
    """The teacher's page, and its connection to the room that it has opened."""
    async with Tab(server, query) as tab:
        await tab.run(tab.click("Open a live room"))
        room = room_message(tab)
        async with RoomClient(server, room["socket"], room["secret"]) as teacher:
            yield tab, teacher


def votes_in(chart: str) -> list[int]:
    return [int(n) for n in re.findall(r"</i><b>(\d+)</b>", chart)]
