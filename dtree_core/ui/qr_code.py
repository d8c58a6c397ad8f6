"""The app's address and its QR code, large enough to project."""

from functools import lru_cache

import streamlit as st
from markupsafe import Markup

from dtree_core.server.address import urls
from dtree_core.ui.session import Session

_POSTER = Markup('<figure class="join"><img src="{}" alt="{}"><p>{}</p></figure>')


@lru_cache(maxsize=16)
def _code(address: str) -> str:
    import segno  # only a shared server needs it

    return segno.make_qr(address).svg_data_uri(light="white")


def join_menu(session: Session) -> None:
    """A popover with the QR code, drawn only if other devices can reach the app."""
    if "addresses" not in st.session_state:
        host, port = st.get_option("server.address"), st.get_option("server.port")
        st.session_state["addresses"] = urls(host or "0.0.0.0", port, st.context.url or "")
    if addresses := st.session_state["addresses"]:
        with st.popover(session.tr("join.button"), key="join"), st.container(width=640):
            # A computer on several networks has an address on each.
            several = len(addresses) > 1
            tabs = st.tabs([f"`{a}`" for a in addresses]) if several else [st.container()]
            for tab, address in zip(tabs, addresses, strict=True):
                tab.html(_POSTER.format(_code(address), session.tr("join.code"), address))
