"""The app's address and its QR code, large enough to project."""

from functools import lru_cache

import streamlit as st
from markupsafe import Markup

from dtree_core.explain.translator import Translator
from dtree_core.server.address import urls

_POSTER = Markup('<figure class="join {}"><img src="{}" alt="{}"><p>{}</p></figure>')


@lru_cache(maxsize=64)
def qr_code(address: str) -> str:
    import segno  # only a shared server needs it

    return segno.make_qr(address).svg_data_uri(light="white")


def shared_addresses() -> list[str]:
    """Those at which other devices can reach the app, the likeliest first."""
    if "addresses" not in st.session_state:
        host, port = st.get_option("server.address"), st.get_option("server.port")
        st.session_state["addresses"] = urls(host or "0.0.0.0", port, st.context.url or "")
    addresses: list[str] = st.session_state["addresses"]
    return addresses


def posters(tr: Translator, path: str = "") -> None:
    """A computer on several networks has an address on each, and so a tab for each."""
    addresses = shared_addresses()
    tabs = st.tabs([f"`{a}`" for a in addresses]) if len(addresses) > 1 else [st.container()]
    for tab, address in zip(tabs, addresses, strict=False):
        url = address + path
        tab.html(_POSTER.format("long" if path else "", qr_code(url), tr("join.code"), url))
