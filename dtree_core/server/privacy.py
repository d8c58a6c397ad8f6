"""Keeping uploads in memory only, freeing them when a visitor leaves, and staying offline."""

import asyncio
import gc

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit import net_util
from streamlit.runtime import Runtime
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.state import SessionState
from streamlit.runtime.uploaded_file_manager import UploadedFile

from dtree_core.data.limits import MAX_KEPT_MEGABYTES


def stay_offline() -> None:
    """Streamlit would ask the internet for this machine's address when another site connects."""
    vars(net_util).update(get_external_ip=lambda: None, get_internal_ip=lambda: None)


def protect() -> None:
    stay_offline()
    # The web server would otherwise write an upload of over 1 MB to a temporary file.
    MultiPartParser.spool_max_size = 2 * MAX_KEPT_MEGABYTES * 2**20
    if Runtime.exists():  # on the server's own loop, no session is seen halfway through a change
        loop = Runtime.instance()._get_async_objs().eventloop
        loop.call_soon_threadsafe(_free_expired_sessions, set())


def _free_expired_sessions(known: set[AppSession]) -> None:
    """Empty each session that has expired. Streamlit would keep the last until another came."""
    runtime = Runtime.instance()
    present = {info.session for info in runtime._session_mgr.list_sessions()}
    for session in known - present:
        session.shutdown()  # which only marks its downloads for deletion
        session._session_state = SessionState()  # clearing it would keep the widgets' callbacks
        session._fragment_storage.clear()
    # Also when nobody is left, since another thread may have held an upload during the last sweep.
    runtime.media_file_mgr.remove_orphaned_files()
    gc.collect()  # old trees are reference cycles, large but too few to trigger a collection
    pause = max(st.get_option("server.disconnectedSessionTTL") / 8, 0.25)
    still_running = {session for session in known if session._scriptrunner}  # to be emptied again
    asyncio.get_running_loop().call_later(pause, _free_expired_sessions, present | still_running)


def take_upload(file: UploadedFile) -> bytes:
    """Return an upload's bytes, and delete Streamlit's copy."""
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]
    return file.getvalue()
