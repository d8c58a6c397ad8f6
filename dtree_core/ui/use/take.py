"""The tree as a file."""

import base64
from functools import partial

import streamlit as st

from dtree_core.export import saved
from dtree_core.export.files import FORMATS, export
from dtree_core.ui.use.subject import Subject
from dtree_core.ui.widgets import download, progress, refusals

DATABASES = {"sqlite": "SQLite", "postgres": "PostgreSQL", "mysql": "MySQL"}
MOST_SHOWN = 20_000  # characters
MOST_PICTURED = 30  # leaves: with more, the preview is a sliver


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
        dialect = None
        if format == "sql":
            dialect = st.segmented_control(
                words("take.dialect"),
                DATABASES,
                default="sqlite",
                format_func=DATABASES.__getitem__,
                required=True,
                label_visibility="collapsed",
                key="dialect",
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
        content = subject.remember(
            "export", (format, dialect), lambda: export(fitted, format, words, dialect=dialect)
        )
    with button:
        name = f"tree.{FORMATS[format]}"
        download(
            words("data.download"), partial(bytes, content), name, type="primary", width="stretch"
        )
    if format not in ("svg", "png", "pdf"):
        text = content.decode()
        preview.code(
            text[:MOST_SHOWN] + "…" * (len(text) > MOST_SHOWN),
            format if format in ("python", "sql") else None,
            height=590,
        )
    elif len(fitted.tree.leaves()) <= MOST_PICTURED:
        shown = subject.remember("pictured", (), lambda: export(fitted, "svg", words))
        source = f"data:image/svg+xml;base64,{base64.b64encode(shown).decode()}"
        preview.html(f'<img class="taken" alt="{words("player.tree")}" src="{source}">')
    else:
        preview.info(words("take.no_preview"))
