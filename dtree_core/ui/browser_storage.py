"""The browser keeps the workspace. This is the server's half of that; keeper.js is the other.

Each run sends the workspace, and any file that the browser has yet to store. The browser writes
them, unless another tab or an earlier visit wrote last: then it sends that work back to be merged.
"""

import base64
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from secrets import token_hex
from typing import Any, NamedTuple

import streamlit as st

from dtree_core.data.notes import Note, Refusal
from dtree_core.ui.fragments import Page
from dtree_core.ui.session import current_session
from dtree_core.ui.state import serialization
from dtree_core.ui.state.blob import Blob
from dtree_core.ui.state.workspace import Workspace

SMALL_FILE = 2**19  # bytes
COOKIE = "dtree_kept"  # says only that the browser has a workspace, which is then waited for


class StoredWork(NamedTuple):
    """What the browser has."""

    workspace: Workspace
    base: Workspace | None  # as this session last wrote or saw it
    address: str  # of this tab; after a lost connection, Streamlit reports an older one
    link: str  # the last address that any tab had


@dataclass
class BrowserStorage:
    given: list[Blob]  # the table that everyone is given, which no browser need store
    id: str = field(default_factory=lambda: token_hex(8))
    merged: str | None = None  # the last revision of another writer's that has been taken in
    stored: set[str] = field(default_factory=set)  # the digests of the files that the browser has
    received: dict[str, Blob] = field(default_factory=dict)  # while more files are on their way
    pieces: dict[str, bytes] = field(default_factory=dict)  # the start of a large one
    asked_for: set[str] = field(default_factory=set)  # files that the browser has found it lacks
    answered: bool = False
    kept: StoredWork | None = None  # waiting to be taken in
    fault: Note | None = None  # why nothing is being stored
    unreadable: str | None = None  # a revision that must not be written over unasked
    moves: int = 0  # counts what has been heard, so that the browser sees that it was

    def hear(self, message: dict[str, Any], workspace: Workspace) -> None:
        self.moves += 1
        self.stored = set(message.get("stored", self.stored))
        self.asked_for = {file.digest for file in workspace.files} - self.stored
        if "failed" in message:
            self.answered, self.fault = True, Note("storage.failed")
        elif "text" not in message:
            self.answered, self.fault = True, self.fault if self.unreadable else None
        else:
            self._hear_workspace(message, workspace)

    def _hear_workspace(self, message: dict[str, Any], workspace: Workspace) -> None:
        for piece in message["pieces"]:
            self._hear_piece(piece)
        if message["more"]:
            return
        files = self.received | {blob.digest: blob for blob in (*workspace.files, *self.given)}
        self.received, self.answered = {}, True
        try:
            theirs = serialization.loads(message["text"], lambda x: files.get(x) or Blob.absent(x))
            base = serialization.loads(message["base"]) if message.get("base") else None
        except Refusal as refusal:
            self.fault = Note("storage.unreadable", {"why": refusal.note})
            self.unreadable = message["revision"]
            return
        self.merged, self.unreadable, self.fault = message["revision"], None, None
        self.kept = StoredWork(
            _with_files_at_hand(theirs, set(files)), base, message["address"], message["link"] or ""
        )

    def _hear_piece(self, piece: dict[str, Any]) -> None:
        """A piece that is sent again, or would go past the limit, changes nothing."""
        digest, start = piece["digest"], self.pieces.get(piece["digest"], b"")
        held = sum(map(len, [*self.pieces.values(), *(x.content for x in self.received.values())]))
        if piece["start"] == len(start) and held <= serialization.MOST_UNPACKED:
            self.pieces[digest] = start + base64.b64decode(piece["bytes"])
            if piece["last"]:
                blob = Blob(self.pieces.pop(digest))
                self.received[blob.digest] = blob

    def write_over(self) -> None:
        """At the user's word, give up what could not be read."""
        if self.unreadable:
            self.merged, self.unreadable, self.fault = self.unreadable, None, None


def _with_files_at_hand(workspace: Workspace, digests: set[str]) -> Workspace:
    """Without a table that an earlier class was given, which only its server had."""
    for table in workspace.tables:
        if table.source.file and table.source.file.digest not in digests:
            workspace = workspace.without(table.id)
    return workspace


@cache
def _component() -> Callable[..., Any]:
    script = Path(__file__).with_suffix(".js").read_text("utf-8")
    return st.components.v2.component("dtree_keeper", js=script)


def exchange(storage: BrowserStorage, waiting: bool) -> None:
    """Send the workspace. If the session is `waiting` for the browser's, only ask for that."""
    _exchange(storage, waiting, storage.fault, Page())


@st.fragment
def _exchange(storage: BrowserStorage, waiting: bool, fault: Note | None, page: Page) -> None:
    session = current_session()
    if storage.kept or storage.fault != fault or (waiting and storage.answered):
        st.rerun()
    page.redraw_if_changed()

    def heard() -> None:
        message = st.session_state["keeper"].get("message")
        if message and message.get("session") == storage.id:
            storage.hear(message, session.workspace)

    workspace = session.workspace
    edited = [table.source.file for table in workspace.tables if table.source.edits]
    files = {f.digest: f for f in workspace.files if f not in storage.given or f in edited}
    # One file goes at a time. A large one waits to be asked for, so that the screen comes first.
    unsent = [] if waiting or storage.fault else sorted(files.keys() - storage.stored)
    due = (x for x in unsent if x in storage.asked_for or len(files[x].content) < SMALL_FILE)
    sending = next(due, None)
    state = {
        "session": storage.id,
        "text": None if waiting or storage.unreadable else serialization.dumps(workspace),
        "asking": waiting,
        "merged": storage.merged,
        "moves": storage.moves,
        "needs": sorted(files),
        "has": [*files, *storage.received],
        "received": {digest: len(start) for digest, start in storage.pieces.items()},
        "sending": sending,
        "stored": sorted(storage.stored),
        "failing": storage.fault is not None,
        "cookie": COOKIE,
    }
    _component()(key="keeper", data=state, on_message_change=heard)
    if sending:
        _component()(key="keeper-file", data=sending.encode() + files[sending].content)
