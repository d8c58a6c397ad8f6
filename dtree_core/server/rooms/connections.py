"""One browser's WebSocket to a room. It is sent the latest state, so a slow phone skips steps."""

import asyncio
from abc import ABC, abstractmethod
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import msgspec
from starlette.websockets import WebSocket, WebSocketDisconnect

from dtree_core.data.notes import Refusal
from dtree_core.draw.player.encoding import encode
from dtree_core.draw.player.source import Reach
from dtree_core.draw.style import render
from dtree_core.server import memory
from dtree_core.server.rooms import messages
from dtree_core.server.rooms.presentation import PackedWindow, Presentation, in_thread
from dtree_core.server.rooms.registry import rooms
from dtree_core.server.rooms.room import Member, Room
from dtree_core.server.rooms.views import RoomState, follower_state, teacher_state
from dtree_core.teaching.poll_menu import PollMenu

CHART_SECONDS = 0.1  # at least, between two updates of the teacher's chart

# Followers who look around have their own threads, so that they never hold up a teacher's step.
_teachers_threads, _followers_threads = ThreadPoolExecutor(4), ThreadPoolExecutor(2)


async def receive_text(socket: WebSocket) -> str:
    message = await socket.receive()
    text: str | None = message.get("text")
    if text is None or len(text) > messages.MAX_LENGTH:
        raise WebSocketDisconnect
    return text


async def send(socket: WebSocket, message: bytes | dict[str, object]) -> None:
    """Bytes are compressed JSON."""
    try:
        if isinstance(message, bytes):
            await socket.send_bytes(message)
        else:
            await socket.send_text(encode(message).decode())
    except RuntimeError:  # how the web server says that the socket has closed
        raise WebSocketDisconnect from None


class RoomConnection(ABC):
    def __init__(self, socket: WebSocket, room: Room, voter: str | None) -> None:
        self.socket, self.room = socket, room
        self._loop, self._changed = asyncio.get_running_loop(), asyncio.Event()
        self._member = Member(voter, self._wake)
        self._state: RoomState = {}

    @abstractmethod
    async def handle(self, text: str) -> None:
        """Act on one message from the browser."""

    @abstractmethod
    async def update(self) -> None:
        """Send whatever the browser lacks."""

    async def serve(self) -> None:
        """Until the browser leaves, or the room closes."""
        if not self.room.join(self._member):
            await send(self.socket, {"type": "full"})
            return
        tasks = [asyncio.create_task(self._listen()), asyncio.create_task(self._keep_up())]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            for task in done:
                task.result()
        finally:
            self.room.leave(self._member)
            for task in tasks:
                task.cancel()

    async def send_state(self, state: RoomState) -> None:
        """Only the fields that have changed."""
        changes = {k: x for k, x in state.items() if k not in self._state or self._state[k] != x}
        self._state = state
        if changes:
            await send(self.socket, {"type": "state", **changes})

    def _wake(self) -> None:
        self._loop.call_soon_threadsafe(self._changed.set)

    async def _listen(self) -> None:
        with suppress(WebSocketDisconnect):
            while True:
                text = await receive_text(self.socket)
                with suppress(msgspec.DecodeError):
                    await self.handle(text)

    async def _keep_up(self) -> None:
        with suppress(WebSocketDisconnect):
            while not self.room.is_closed:
                self._changed.clear()
                with suppress(Refusal):  # memory is short; the next change tries again
                    await self.update()
                await self._changed.wait()
            await send(self.socket, {"type": "closed"})


class TeacherConnection(RoomConnection):
    _decode = msgspec.json.Decoder(messages.FromTeacher).decode

    def __init__(self, socket: WebSocket, room: Room) -> None:
        super().__init__(socket, room, None)

    async def handle(self, text: str) -> None:
        match self._decode(text):
            case messages.GoTo(id, key, masked):
                self._present_again(id, key)
                self.room.go_to(id, key, masked)
            case messages.AskClass(kind, picks):
                try:
                    await self._ask(kind, picks)
                except Refusal as refusal:
                    tr = self.room.tr
                    html = render("poll_menu.html", tr=tr, lists=None, why=tr.note(refusal.note))
                    await send(self.socket, {"type": "menu", "html": html})
            case messages.Reveal():
                self.room.reveal()
            case messages.EndVoting():
                self.room.end_voting()

    def _present_again(self, frames_id: str, address: str) -> None:
        """Take the lead back, if another of the teacher's tabs has shown other frames since."""
        room, step = self.room, self.room.step
        if step and step.presentation.frames.id == frames_id:
            return
        if earlier := room.presented(frames_id):
            frames, details = earlier
            presentation = Presentation(frames, *details)
            if rooms.has_space(room, presentation, memory.rooms_bound()):
                room.present(presentation, address)

    async def _ask(self, kind: str, picks: dict[str, str]) -> None:
        if not (step := self.room.step):
            return

        def menu() -> PollMenu:
            return PollMenu(step.presentation.frames, step.address, step.is_masked, picks)

        if kind == "menu":
            html = await in_thread(_teachers_threads, lambda: menu().html())
            await send(self.socket, {"type": "menu", "html": html})
        elif poll := await in_thread(_teachers_threads, lambda: menu().poll(kind)):
            self.room.ask(poll, step.presentation.table, step.presentation.title)

    async def update(self) -> None:
        await self.send_state(teacher_state(self.room))
        if self._state["chart"]:
            await asyncio.sleep(CHART_SECONDS)


class FollowerConnection(RoomConnection):
    _decode = msgspec.json.Decoder(messages.FromFollower).decode

    def __init__(self, socket: WebSocket, room: Room, voter: str) -> None:
        super().__init__(socket, room, voter)
        self._voter = voter
        self._wanted: messages.WantFrames | None = None
        # What the browser has of the frames that its state names:
        self._parts: set[str] = set()
        self._address: str | None = None

    async def handle(self, text: str) -> None:
        match message := self._decode(text):
            case messages.WantFrames():
                self._wanted = message
                self._changed.set()
            case messages.CastVote(voting, given):
                is_counted = self.room.vote(self._voter, voting, given)
                await send(self.socket, {"type": "voted", "given": given, "counted": is_counted})

    async def update(self) -> None:
        step, wanted, self._wanted = self.room.step, self._wanted, None
        state = follower_state(self.room, self._voter)
        if state["frames"] != self._state.get("frames"):
            self._parts, self._address = set(), None
        await self.send_state(state)
        if not step or step.presentation.frames.id != state["frames"]:
            return
        shown = step.presentation
        if step.address != self._address:
            window = shown.window(_teachers_threads, "step", step.address, "candidate", Reach.HERE)
            if await self._send_window(shown, await window):
                self._address = step.address
        if wanted:
            reach = Reach.HERE if wanted.reach == "here" else Reach.CALM
            window = shown.window(_followers_threads, "frames", wanted.key, wanted.by, reach)
            await self._send_window(shown, await window)

    async def _send_window(self, shown: Presentation, window: PackedWindow) -> bool:
        """False if a question, or another table, came while it was being rendered or sent."""
        for name, part in window.parts.items():
            if name not in self._parts and self._may_see(shown):
                await send(self.socket, part)
                self._parts.add(name)
        if may_see := self._may_see(shown):
            await send(self.socket, window.frames)
        return may_see

    def _may_see(self, shown: Presentation) -> bool:
        step = self.room.step
        return step is not None and step.presentation is shown and not self.room.hides_frames
