"""Waiting for a condition, and knowing whether the server still owes a page a run."""

import time
from collections.abc import Callable

from playwright.sync_api import WebSocket
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg


def wait_until(condition: Callable[[], object], what: str, seconds: float = 60) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, f"Waited {seconds} s for {what}"
        time.sleep(0.02)


class Runs:
    """Follows the script's runs on a page's websocket.

    The page itself says "notRunning" from a click until the server answers it.
    """

    def __init__(self) -> None:
        self._asked = self._running = False
        self._fragments: set[str] = set()

    @property
    def finished(self) -> bool:
        return not (self._asked or self._running)

    def follow(self, socket: WebSocket) -> None:
        if not socket.url.endswith("/_stcore/stream"):  # a live room's
            return
        self._asked = self._running = False
        socket.on("framesent", self._sent)
        socket.on("framereceived", self._received)

    def _sent(self, frame: bytes) -> None:
        message = BackMsg.FromString(frame)
        if message.HasField("rerun_script"):
            # The server does not answer a request for a fragment that has gone.
            fragment = message.rerun_script.fragment_id
            self._asked |= not fragment or fragment in self._fragments

    def _received(self, frame: bytes) -> None:
        message = ForwardMsg.FromString(frame)
        if message.HasField("new_session"):  # sent at the start of every run
            self._asked, self._running = False, True
            if not message.metadata.run.fragment_ids:
                self._fragments.clear()
        elif message.HasField("delta"):
            self._fragments.add(message.delta.fragment_id)
        elif message.HasField("script_finished"):
            self._running = message.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN
