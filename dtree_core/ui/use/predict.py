"""What does the tree say about this row, and about all the new ones?"""

from collections.abc import Callable
from functools import partial

import streamlit as st

from dtree_core.analysis.fitted import Fitted
from dtree_core.data.editing import to_csv
from dtree_core.data.table import Table
from dtree_core.draw.slides import Rules, Walk
from dtree_core.explain.words import Words
from dtree_core.export.predictions import beside_rows, two_columns
from dtree_core.ui.player import linked_step, slide_show
from dtree_core.ui.state.cache import cached
from dtree_core.ui.use.row import Row, as_columns, row_form
from dtree_core.ui.use.subject import Subject
from dtree_core.ui.widgets import download, literal


def _csv(layout: Callable[[Fitted, Table], Table], fitted: Fitted, table: Table) -> bytes:
    return to_csv(layout(fitted, table))


@cached()
def _walk(fitted: Fitted, row: Row, words: Words) -> Walk:
    return Walk(fitted.tree, as_columns(fitted, row), words)


_rules = cached()(Rules)


def show(subject: Subject) -> None:
    words, fitted, new = subject.session.words, subject.fitted, subject.new
    form, walk = st.columns([1, 4.2])
    with form:
        if new:
            label = words("predict.download", n=len(new.table))
            whole = partial(_csv, beside_rows, fitted, new.table)
            download(label, whole, "predictions.csv", type="primary", width="stretch")
            short = partial(_csv, two_columns, fitted, new.table)
            download(words("predict.two_columns"), short, "submission.csv", width="stretch")
            if notes := list(dict.fromkeys(map(words.note, new.notes))):
                with st.popover(words("predict.notes", n=len(notes)), width="stretch"):
                    st.markdown("\n".join(f"- {literal(note)}" for note in notes))
        row = row_form(subject)
    with walk:
        slides = _walk(fitted, row, words)
        slide_show(slides, start=slides.last)


def show_rules(subject: Subject) -> None:
    slides = _rules(subject.fitted.tree, subject.session.words)
    slide_show(slides, linked_step(slides.last))
