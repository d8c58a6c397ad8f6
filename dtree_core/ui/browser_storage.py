"""Keeping the workspace in the browser. browser_storage.js is the other half of this module.

Each run sends the workspace, and the address of each file that the browser has yet to store. The
browser writes them, unless another tab or an earlier visit wrote last: then it sends that work back
to be merged.
"""

import base64
from dataclasses import dataclass, field
from secrets import token_hex
from typing import Any, NamedTuple

import streamlit as st

from dtree_core.data.notes import Note, Refusal
from dtree_core.server.downloads import offer
from dtree_core.ui.fragments import PageSnapshot
from dtree_core.ui.runs import fragment
from dtree_core.ui.session import current_session
from dtree_core.ui.state import serialization
from dtree_core.ui.state.blob import Blob
from dtree_core.ui.state.workspace import Workspace
from dtree_core.ui.widgets import script_component
from dtree_core.worker import unwatched

COOKIE = "dtree_kept"  # says only that the browser has a workspace, which is then waited for


class StoredWork(NamedTuple):
    """A workspace that the browser has sent back."""

    workspace: Workspace
    base: Workspace | None  # as this session last wrote or saw it
    address: str  # of this tab; after a lost connection, Streamlit reports an older one
    link: str  # the last address that any tab had


@dataclass
class BrowserStorage:
    given: list[Blob]  # the served table's file, which no browser need store
    id: str = field(default_factory=lambda: token_hex(8))
    merged: str | None = None  # the last revision by another writer that has been merged
    stored: set[str] = field(default_factory=set)  # the digests of the files that the browser has
    received: dict[str, Blob] = field(default_factory=dict)  # while more files are on their way
    pieces: dict[str, bytes] = field(default_factory=dict)  # the start of each large file
    answered: bool = False  # the browser has replied at least once
    incoming: StoredWork | None = None  # waiting to be merged
    fault: Note | None = None  # why nothing is being stored
    unreadable: str | None = None  # a revision that must not be written over unasked
    n_messages: int = 0  # sent back, so that the browser sees that its message arrived

    def receive(self, message: dict[str, Any], workspace: Workspace) -> None:
        """Handle a message from the browser: a failure, a list of its files, or a workspace."""
        self.n_messages += 1
        self.stored = set(message.get("stored", self.stored))
        if "failed" in message:
            self.answered = True
            self.fault = Note("storage.failed")
        elif "text" in message:
            self._receive_workspace(message, workspace)
        else:
            self.answered = True
            if not self.unreadable:
                self.fault = None

    def _receive_workspace(self, message: dict[str, Any], workspace: Workspace) -> None:
        for piece in message["pieces"]:
            self._receive_piece(piece)
        if message["more"]:
            return
        files = self.received | {blob.digest: blob for blob in (*workspace.files, *self.given)}
        self.received = {}
        self.answered = True
        try:
            theirs = serialization.loads(message["text"], lambda x: files.get(x) or Blob.absent(x))
            base = serialization.loads(message["base"]) if message.get("base") else None
        except Refusal as refusal:
            self.fault = Note("storage.unreadable", {"why": refusal.note})
            self.unreadable = message["revision"]
            return
        self.merged = message["revision"]
        self.unreadable = self.fault = None
        theirs = _without_absent_files(theirs, set(files))
        self.incoming = StoredWork(theirs, base, message["address"], message["link"] or "")

    def _receive_piece(self, piece: dict[str, Any]) -> None:
        """Append to a file. A piece that is repeated, or is past the size limit, is ignored."""
        digest = piece["digest"]
        start = self.pieces.get(digest, b"")
        held = sum(map(len, [*self.pieces.values(), *(x.content for x in self.received.values())]))
        if piece["start"] == len(start) and held <= serialization.MAX_UNPACKED:
            self.pieces[digest] = start + base64.b64decode(piece["bytes"])
            if piece["last"]:
                blob = Blob(self.pieces.pop(digest))
                self.received[blob.digest] = blob

    def write_over(self) -> None:
        """Allow an unreadable workspace to be overwritten, because the user has asked."""
        if self.unreadable:
            self.merged = self.unreadable
            self.unreadable = self.fault = None


def _without_absent_files(workspace: Workspace, digests: set[str]) -> Workspace:
    """Drop any table that an earlier class was served, whose file only that server had."""
    for table in workspace.tables:
        if table.source.file and table.source.file.digest not in digests:
            workspace = workspace.without(table.id)
    return workspace


def exchange(storage: BrowserStorage, waiting: bool) -> None:
    """Send the workspace. If the session is `waiting` for the browser's, only ask for that."""
    _exchange(storage, waiting, storage.fault, PageSnapshot())


@fragment
def _exchange(
    storage: BrowserStorage, waiting: bool, fault: Note | None, page: PageSnapshot
) -> None:
    session = current_session()
    if storage.incoming or storage.fault != fault or (waiting and storage.answered):
        st.rerun()
    page.redraw_if_changed()

    def on_message() -> None:
        message = st.session_state["keeper"].get("message")
        if message and message.get("session") == storage.id:
            storage.receive(message, session.workspace)

    workspace = session.workspace
    edited = [table.source.file for table in workspace.tables if table.source.edits]
    files = {f.digest: f for f in workspace.files if f not in storage.given or f in edited}
    unsent = [] if waiting or storage.fault else sorted(files.keys() - storage.stored)
    urls = {x: offer(x, unwatched(bytes, files[x].content), session.tr) for x in unsent}
    state = {
        "session": storage.id,
        "text": None if waiting or storage.unreadable else serialization.dumps(workspace),
        "asking": waiting,
        "merged": storage.merged,
        "moves": storage.n_messages,
        "needs": sorted(files),
        "has": [*files, *storage.received],
        "received": {digest: len(start) for digest, start in storage.pieces.items()},
        "urls": urls,
        "stored": sorted(storage.stored),
        "failing": storage.fault is not None,
        "cookie": COOKIE,
    }
    component = script_component("dtree_keeper", "browser_storage.js")
    component(key="keeper", data=state, on_message_change=on_message)
