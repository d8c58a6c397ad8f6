"""Every use of Streamlit's private names. tests/server/test_internals.py checks each one."""

import socket
from collections.abc import Hashable

from starlette.formparsers import MultiPartParser
from streamlit import net_util
from streamlit.runtime import Runtime
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.scriptrunner_utils import script_run_context
from streamlit.runtime.state import SessionState
from streamlit.web.server.starlette import starlette_server

ADDRESS_LOOKUPS = ("get_external_ip", "get_internal_ip")


def missing_privacy_names() -> list[str]:
    """The names that the privacy guards depend on, and that this Streamlit does not have."""
    needed = [
        (ADDRESS_LOOKUPS, dir(net_util)),
        (["spool_max_size"], dir(MultiPartParser)),
        (["_session_mgr"], Runtime.__init__.__code__.co_names),
        (["_session_state", "_fragment_storage"], AppSession.__init__.__code__.co_names),
        (["_scriptrunner"], AppSession.__init__.__code__.co_names),
    ]
    return [name for names, present in needed for name in names if name not in present]


def stay_offline() -> None:
    """Streamlit would ask the internet for this machine's address when another site connects."""
    for name in ADDRESS_LOOKUPS:
        setattr(net_util, name, lambda: None)


def keep_uploads_in_memory(most_bytes: int) -> None:
    """The web server would write an upload of over 1 MB to a temporary file."""
    MultiPartParser.spool_max_size = most_bytes


def disable_nagle() -> None:
    """Streamlit's socket would hold back the end of each answer for 40 ms (Nagle's algorithm)."""
    bind = starlette_server._bind_socket

    def bind_without_delay(address: str, port: int, backlog: int) -> socket.socket:
        listener = bind(address, port, backlog)
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        return listener

    starlette_server._bind_socket = bind_without_delay


def sessions() -> set[Hashable]:
    """The sessions that are connected, or may yet reconnect."""
    return {info.session for info in Runtime.instance()._session_mgr.list_sessions()}


def session_value(session: Hashable, key: str) -> object:
    """`st.session_state.get(key)`, from outside that session's runs."""
    assert isinstance(session, AppSession)
    state = session._session_state
    return state[key] if key in state else None  # noqa: SIM401 (it has no `get`)


def empty_session(session: Hashable) -> bool:
    """Drop all that a session holds. Returns False if its last run has yet to end."""
    assert isinstance(session, AppSession)
    session.shutdown()
    session._session_state = SessionState()  # clearing it would keep the widgets' callbacks
    session._fragment_storage.clear()
    return session._scriptrunner is None


def forget_upload(file_id: str) -> None:
    """Delete Streamlit's copy of a file that the current visitor has uploaded."""
    if context := script_run_context.get_script_run_ctx():
        context.uploaded_file_mgr.remove_file(context.session_id, file_id)  # type: ignore[attr-defined]


def is_in_run() -> bool:
    """Whether this thread is drawing a screen, or running a callback before it."""
    return script_run_context.get_script_run_ctx(suppress_warning=True) is not None


def end_run_if_stale() -> None:
    """Raise Streamlit's own exception if this run's visitor has clicked again, or has left."""
    if check := script_run_context.get_run_yield_check():
        check()
