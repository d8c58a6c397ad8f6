"""The tree as a file."""

import base64
from functools import partial

import streamlit as st

from dtree_core.export import saved
from dtree_core.export.files import FORMATS, export
from dtree_core.ui.use.subject import Subject
from dtree_core.ui.widgets import download, progress, refusals

MOST_SHOWN, LARGEST_PICTURE = 20_000, 400_000  # characters, bytes


def show(subject: Subject) -> None:
    words, fitted = subject.me.words, subject.fitted
    choices, preview = st.columns([1, 3], gap="medium")
    with choices:
        format = st.radio(
            words("take.format"),
            FORMATS,
            format_func=lambda name: words(f"format.{name}"),
            key=f"format-{subject.me.lang}",
        )
        button = st.container()
        st.divider()
        with_table = fitted.table is not None and st.checkbox(
            words("saved.with_table"), key="with-table"
        )
        save = partial(saved.dumps, fitted, with_table)
        download(words("saved.save"), save, "tree.json", width="stretch")
        st.caption(words("saved.about"))
    with preview, refusals(), progress("take.working"):
        content = subject.remember("export", format, lambda: export(fitted, format, words))
        pictured = format in ("svg", "png", "pdf")
        shown = (
            subject.remember("pictured", (), lambda: export(fitted, "svg", words))
            if pictured
            else content
        )
    with button:
        name = f"tree.{FORMATS[format]}"
        download(
            words("data.download"), partial(bytes, content), name, type="primary", width="stretch"
        )
    if not pictured:
        text = shown.decode()
        preview.code(
            text[:MOST_SHOWN] + "…" * (len(text) > MOST_SHOWN),
            format if format in ("python", "sql") else None,
            height=590,
        )
    elif len(shown) <= LARGEST_PICTURE:
        source = f"data:image/svg+xml;base64,{base64.b64encode(shown).decode()}"
        preview.html(f'<img class="taken" alt="{words("player.tree")}" src="{source}">')
    else:
        preview.info(words("take.no_preview"))
