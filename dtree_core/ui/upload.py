"""Taking a visitor's file. It stays in their session's memory, and nowhere else."""

import json

import streamlit as st

from dtree_core.data.notes import Refusal
from dtree_core.data.reader import read_bytes
from dtree_core.ui.visit import Source, Upload, Visit


def uploader(me: Visit) -> None:
    # A new key empties the box after each file, so that the same file can be mended and sent again.
    key = f"upload-{st.session_state.get('uploads', 0)}"

    def take() -> None:
        if file := st.session_state[key]:
            st.session_state["uploads"] = st.session_state.get("uploads", 0) + 1
            try:
                me.use(Source(Upload(file.name, read_bytes(file.getvalue()))))
            except Refusal as refusal:
                st.session_state["refusal"] = refusal.note

    # Streamlit words its upload box in English only; shell.css puts these in its place.
    texts = (
        f"--{k}: {json.dumps(me.words(f'data.{k}'), ensure_ascii=False)}"
        for k in ("browse", "limit")
    )
    st.html(f"<style>:root {{ {'; '.join(texts)} }}</style>")
    st.file_uploader(me.words("data.upload"), key=key, on_change=take)
