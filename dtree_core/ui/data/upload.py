"""Getting a table in: a file, pasted text or a generated toy."""

import json
from collections.abc import Callable
from functools import partial

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from dtree_core.data.limits import MAX_MEGABYTES, MAX_ROWS
from dtree_core.data.reading.reader import Layout
from dtree_core.data.synthetic import TOYS, toy
from dtree_core.server.privacy import claim
from dtree_core.ui.session import Session
from dtree_core.ui.state.blob import Blob
from dtree_core.ui.state.source import Source
from dtree_core.ui.state.workspace import WorkspaceTable
from dtree_core.ui.widgets import attempt


def file_box(
    session: Session,
    name: str,
    label: str,
    take: Callable[[str, bytes], object],
    megabytes: int = MAX_MEGABYTES,
) -> None:
    # A new key empties the box after each file, so that the same file can be mended and sent again.
    key = f"{name}-{st.session_state.get('uploads', 0)}"

    def taken() -> None:
        if isinstance(file := st.session_state[key], UploadedFile):  # not one already taken
            st.session_state["uploads"] = st.session_state.get("uploads", 0) + 1
            attempt(take, file.name, claim(file))

    # Streamlit words its upload box in English only; shell.css puts these in its place.
    texts = {"browse": "data.browse", "limit": f"{label}_kinds", "too_large": "data.too_large"}
    styles = (
        f"--{k}: {json.dumps(session.tr(v, limit=megabytes), ensure_ascii=False)}"
        for k, v in texts.items()
    )
    st.html(f"<style>.st-key-{key} {{ {'; '.join(styles)} }}</style>")
    st.file_uploader(session.tr(label), key=key, on_change=taken, max_upload_size=megabytes)


def open_table(session: Session, name: str, content: bytes, encoding: str | None = None) -> None:
    """On Data, which asks what to predict."""
    source = Source(file=Blob(content), layout=Layout(encoding, lang=session.lang))
    session.open(WorkspaceTable.of_file(name, source), guess_its_target=True)
    session.go("data")


def _paste(session: Session) -> None:
    def take() -> None:
        text = st.session_state["pasted"].encode("utf-8", "replace")
        open_table(session, session.tr("data.pasted"), text, "utf-8")
        st.session_state["paste"] = False

    with (
        st.popover(session.tr("data.paste"), width="stretch", key="paste", on_change="rerun"),
        st.form("pasting", border=False),
    ):
        st.text_area(
            session.tr("data.paste_here"),
            height=240,
            width=520,
            key="pasted",
            persist_state="session",
        )
        st.form_submit_button(session.tr("data.read"), type="primary", on_click=take)


def _generate(session: Session) -> None:
    tr = session.tr

    def take() -> None:
        kind, *numbers = (
            st.session_state[f"toy-{name}"] for name in (session.lang, "rows", "noise", "seed")
        )
        session.open(
            WorkspaceTable.of_file(tr(f"toy.{kind}"), Source.of_table(toy(kind, *numbers)))
        )
        st.session_state["generate"] = False

    with (
        st.popover(tr("data.generate"), width="stretch", key="generate", on_change="rerun"),
        st.form("generating", border=False),
    ):
        st.radio(
            tr("toy.kind"),
            TOYS,
            format_func=lambda kind: tr(f"toy.{kind}"),
            key=f"toy-{session.lang}",
        )
        with st.container(horizontal=True, width=420):
            st.number_input(tr("toy.rows"), 4, MAX_ROWS, 200, 50, key="toy-rows")
            st.number_input(tr("toy.noise"), 0.0, 2.0, 0.1, 0.05, key="toy-noise")
            st.number_input(tr("toy.seed"), 0, 2**31, 0, key="toy-seed")
        st.form_submit_button(tr("data.generate"), type="primary", on_click=take)


def upload_box(session: Session) -> None:
    file_box(session, "upload", "data.upload", partial(open_table, session))


def intake(session: Session) -> None:
    upload_box(session)
    with st.container(horizontal=True):
        _paste(session)
        _generate(session)
