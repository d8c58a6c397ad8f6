"""Getting a table in: a file, pasted text or a generated toy. It stays in its visitor's memory."""

import json
from collections.abc import Callable

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from dtree_core.data.limits import MAX_ROWS
from dtree_core.data.notes import Refusal
from dtree_core.data.reader import Layout
from dtree_core.data.toys import TOYS, toy
from dtree_core.ui.data import style
from dtree_core.ui.privacy import claim
from dtree_core.ui.source import Source, Upload
from dtree_core.ui.visit import Visit


def file_box(me: Visit, name: str, label: str, take: Callable[[str, bytes], object]) -> None:
    # A new key empties the box after each file, so that the same file can be mended and sent again.
    key = f"{name}-{st.session_state.get('uploads', 0)}"

    def taken() -> None:
        if isinstance(file := st.session_state[key], UploadedFile):  # not one already taken
            st.session_state["uploads"] = st.session_state.get("uploads", 0) + 1
            try:
                take(file.name, claim(file))
            except Refusal as refusal:
                st.session_state["refusal"] = refusal.note

    # Streamlit words its upload box in English only; data.css puts these in its place.
    texts = {"browse": "data.browse", "limit": f"{label}_kinds", "too_large": "data.too_large"}
    styles = (f"--{k}: {json.dumps(me.words(v), ensure_ascii=False)}" for k, v in texts.items())
    st.html(f"<style>.st-key-{key} {{ {'; '.join(styles)} }}</style>")
    st.file_uploader(me.words(label), key=key, on_change=taken)


def _paste(me: Visit) -> None:
    def take() -> None:
        text = st.session_state["pasted"].encode("utf-8", "replace")
        me.offered = Source(Upload(me.words("data.pasted"), text), layout=Layout(encoding="utf-8"))
        st.session_state["paste"] = False

    with (
        st.popover(me.words("data.paste"), width="stretch", key="paste", on_change="rerun"),
        st.form("pasting", border=False),
    ):
        st.text_area(
            me.words("data.paste_here"),
            height=240,
            width=520,
            key="pasted",
            persist_state="session",
        )
        st.form_submit_button(me.words("data.read"), type="primary", on_click=take)


def _generate(me: Visit) -> None:
    words = me.words

    def take() -> None:
        kind, *numbers = (
            st.session_state[f"toy-{name}"] for name in (me.lang, "rows", "noise", "seed")
        )
        me.offered = Source(Upload(words(f"toy.{kind}"), toy(kind, *numbers)))
        st.session_state["generate"] = False

    with (
        st.popover(words("data.generate"), width="stretch", key="generate", on_change="rerun"),
        st.form("generating", border=False),
    ):
        st.radio(
            words("toy.kind"),
            TOYS,
            format_func=lambda kind: words(f"toy.{kind}"),
            key=f"toy-{me.lang}",
        )
        with st.container(horizontal=True, width=420):
            st.number_input(words("toy.rows"), 4, MAX_ROWS, 200, 50, key="toy-rows")
            st.number_input(words("toy.noise"), 0.0, 2.0, 0.1, 0.05, key="toy-noise")
            st.number_input(words("toy.seed"), 0, 2**31, 0, key="toy-seed")
        st.form_submit_button(words("data.generate"), type="primary", on_click=take)


def _upload_box(me: Visit) -> None:
    def take(name: str, content: bytes) -> None:
        me.offered = Source(Upload(name, content), layout=Layout(lang=me.lang))

    file_box(me, "upload", "data.upload", take)


def upload_dialog(me: Visit) -> None:
    """For other screens. The file is read on Data, which asks what to predict."""

    @st.dialog(me.words("data.own_table"))
    def dialog() -> None:
        if me.offered:
            me.going = "data"
            st.rerun()
        style()
        _upload_box(me)

    dialog()


def intake(me: Visit) -> None:
    _upload_box(me)
    with st.container(horizontal=True):
        _paste(me)
        _generate(me)
