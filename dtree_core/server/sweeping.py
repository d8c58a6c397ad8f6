"""Frees what a visitor has left behind, which Streamlit would keep until another came."""

import asyncio
from collections.abc import Hashable

import streamlit as st

from dtree_core.server import internals, memory

MIN_PAUSE = 0.25  # seconds between two sweeps


async def sweep_sessions() -> None:
    """Run on the server's own loop, where no session is seen halfway through a change."""
    known: set[Hashable] = set()
    while True:
        await asyncio.sleep(max(st.get_option("server.disconnectedSessionTTL") / 8, MIN_PAUSE))
        present = internals.sessions()
        someone_left = bool(known - present)
        still_running = {each for each in known - present if not internals.empty_session(each)}
        known = present | still_running
        if someone_left:
            memory.collect_garbage()
