"""An upload lives in its visitor's memory, and only while they are there."""

import gc
import threading
import time
from functools import cache

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from dtree_core.data.limits import MAX_BYTES


@cache
def protect() -> None:
    # The web server would otherwise write an upload of over 1 MB to a temporary file.
    MultiPartParser.spool_max_size = 2 * MAX_BYTES
    threading.Thread(target=_sweep, daemon=True).start()


def _sweep() -> None:
    """Streamlit drops a session some time after its visitor leaves, but only if it is asked."""
    known: set[str] = set()
    while Runtime.exists():
        present = {info.session.id for info in Runtime.instance()._session_mgr.list_sessions()}
        if known - present:
            gc.collect()
        known = present
        time.sleep(max(st.get_option("server.disconnectedSessionTTL") / 8, 0.25))


def claim(file: UploadedFile) -> bytes:
    """A file's bytes, of which Streamlit then keeps no copy."""
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]
    return file.getvalue()
