"""Loading a table: from a file, from pasted text, or by generating a toy data set."""

import json
from collections.abc import Callable
from functools import partial

import streamlit as st
from streamlit.typing import UploadedFile

from dtree_core.data.limits import MAX_MEGABYTES, MAX_ROWS
from dtree_core.data.reading.reader import Layout
from dtree_core.data.synthetic import TOYS, toy
from dtree_core.server.internals import forget_upload
from dtree_core.ui.bindings import try_change
from dtree_core.ui.session import Session
from dtree_core.ui.state.blob import Blob
from dtree_core.ui.state.source import Source
from dtree_core.ui.state.workspace import WorkspaceTable
from dtree_core.ui.widgets import translated


def file_box(
    session: Session,
    name: str,
    label: str,
    on_file: Callable[[str, bytes], object],
    megabytes: int = MAX_MEGABYTES,
    several: bool = False,
) -> None:
    """An upload box, which calls `on_file` with each file's name and content."""
    # A new key empties the box after each file, so that the same file can be fixed and sent again.
    key = f"{name}-{st.session_state.get('uploads', 0)}"

    def uploaded() -> None:
        for file in st.session_state[key] if several else [st.session_state[key]]:
            if isinstance(file, UploadedFile):  # not one already handled
                st.session_state["uploads"] = st.session_state.get("uploads", 0) + 1
                forget_upload(file.file_id)
                try_change(on_file, file.name, file.getvalue())

    # Streamlit labels its upload box in English only; shell.css shows these texts instead.
    texts = {"browse": "data.browse", "limit": f"{label}_kinds", "too_large": "data.too_large"}
    texts = {part: session.tr(entry, limit=megabytes) for part, entry in texts.items()}
    styles = [f"--{part}: {json.dumps(text, ensure_ascii=False)}" for part, text in texts.items()]
    st.html(f"<style>.st-key-{key} {{ {'; '.join(styles)} }}</style>")
    st.file_uploader(
        session.tr(label),
        key=key,
        on_change=uploaded,
        max_upload_size=megabytes,
        accept_multiple_files=several,
    )


def open_table(session: Session, name: str, content: bytes, encoding: str | None = None) -> None:
    """Open a file's table on the Data screen, which asks what to predict."""
    source = Source(file=Blob(content), layout=Layout(encoding, lang=session.lang))
    session.open(WorkspaceTable.of_file(name, source), guess_its_target=True)
    session.go("data")


def _paste(session: Session) -> None:
    tr = session.tr

    def submit() -> None:
        text = st.session_state["pasted"].encode("utf-8", "replace")
        open_table(session, tr("data.pasted"), text, "utf-8")
        st.session_state["paste"] = False

    popover = st.popover(tr("data.paste"), width="stretch", key="paste", on_change="rerun")
    with popover, st.form("pasting", border=False):
        label = tr("data.paste_here")
        st.text_area(label, height=240, width=520, key="pasted", persist_state="session")
        st.form_submit_button(tr("data.read"), type="primary", on_click=submit)


def _generate(session: Session) -> None:
    tr, state = session.tr, st.session_state

    def submit() -> None:
        kind = state[f"toy-{session.lang}"]
        table = toy(kind, state["toy-rows"], state["toy-noise"], state["toy-seed"])
        session.open(WorkspaceTable.of_file(tr(f"toy.{kind}"), Source.of_table(table)))
        state["generate"] = False

    popover = st.popover(tr("data.generate"), width="stretch", key="generate", on_change="rerun")
    with popover, st.form("generating", border=False):
        kinds = translated("toy", TOYS)
        st.radio(tr("toy.kind"), kinds, format_func=kinds.__getitem__, key=f"toy-{session.lang}")
        with st.container(horizontal=True, width=420):
            st.number_input(tr("toy.rows"), 4, MAX_ROWS, 200, 50, key="toy-rows")
            st.number_input(tr("toy.noise"), 0.0, 2.0, 0.1, 0.05, key="toy-noise")
            st.number_input(tr("toy.seed"), 0, 2**31, 0, key="toy-seed")
        st.form_submit_button(tr("data.generate"), type="primary", on_click=submit)


def upload_box(session: Session) -> None:
    file_box(session, "upload", "data.upload", partial(open_table, session))


def load_controls(session: Session) -> None:
    upload_box(session)
    with st.container(horizontal=True):
        _paste(session)
        _generate(session)
