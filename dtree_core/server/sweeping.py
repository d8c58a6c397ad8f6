"""Frees what a visitor has left behind, which Streamlit would keep until another came."""

import asyncio
import time
from collections.abc import Hashable

import streamlit as st

from dtree_core.server import garbage, internals, memory, scheduling, visitors
from dtree_core.server.rooms.registry import rooms

MIN_PAUSE = 0.25  # seconds between two sweeps
BUSY_PAUSE = 60  # at least, between two collections while people are at work
GROWTH = 1.25  # of memory, after which there may be old trees to free


async def sweep_sessions() -> None:
    """Run on the server's own loop, where no session is seen halfway through a change."""
    known: set[Hashable] = set()
    collections_due = 0
    collected_at, used_then = time.monotonic(), memory.used()
    while True:
        await asyncio.sleep(max(st.get_option("server.disconnectedSessionTTL") / 8, MIN_PAUSE))
        present = internals.sessions()
        has_closed_rooms = rooms.sweep()
        if known - present or has_closed_rooms:
            collections_due = 2  # freeing one cycle can let go of another
        still_running = {each for each in known - present if not visitors.forget_session(each)}
        known = present | still_running

        is_needed = collections_due or memory.used() > GROWTH * used_then
        if is_needed and (scheduling.is_quiet() or time.monotonic() > collected_at + BUSY_PAUSE):
            garbage.collect_all()
            collections_due = max(collections_due - 1, 0)
            collected_at, used_then = time.monotonic(), memory.used()
