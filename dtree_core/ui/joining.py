"""The app's address and its QR code, large enough to project."""

import segno
import streamlit as st
from markupsafe import Markup

from dtree_core.ui.address import urls
from dtree_core.ui.visit import Visit


def join_button(me: Visit) -> None:
    """It is there only while others can reach the app."""
    if "addresses" not in st.session_state:
        host, port = st.get_option("server.address"), st.get_option("server.port")
        st.session_state["addresses"] = urls(host or "0.0.0.0", port, st.context.url or "")
    if st.session_state["addresses"] and st.button(me.words("join.button"), key="join"):
        st.dialog(me.words("join.title"), width="medium")(_poster)(me)


def _poster(me: Visit) -> None:
    address, *others = addresses = st.session_state["addresses"]
    poster = st.container()
    if others:
        address = st.radio(
            me.words("join.others"), addresses, format_func="`{}`".format, horizontal=True
        )
    code = segno.make_qr(address).svg_data_uri(light="white")
    poster.html(
        Markup('<figure class="join"><img src="{}" alt="{}"><p>{}</p></figure>').format(
            code, me.words("join.code"), address
        )
    )
