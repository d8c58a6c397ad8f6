"""What does the tree say about this row, and about all the new ones?"""

from dataclasses import replace
from functools import partial

import streamlit as st

from dtree_core.analysis.fitted import Fitted
from dtree_core.data.editing import to_csv
from dtree_core.data.table import Table
from dtree_core.draw.slides import Rules, Walk
from dtree_core.export.files import predictions
from dtree_core.ui.player import slide_show
from dtree_core.ui.use.row import row_form
from dtree_core.ui.use.subject import Subject
from dtree_core.ui.widgets import download, literal


def _csv(fitted: Fitted, table: Table) -> bytes:
    return to_csv(replace(table, fields=(*table.fields, *predictions(fitted, table).fields)))


def show(subject: Subject) -> None:
    words, fitted, new = subject.me.words, subject.fitted, subject.new
    form, walk = st.columns([1, 4.2])
    with form:
        if new:
            label, table = (
                words("predict.download", n=len(new.table)),
                partial(_csv, fitted, new.table),
            )
            download(label, table, "predictions.csv", type="primary", width="stretch")
            if notes := list(dict.fromkeys(map(words.note, new.notes))):
                with st.popover(words("predict.notes", n=len(notes)), width="stretch"):
                    st.markdown("\n".join(f"- {literal(note)}" for note in notes))
        row = row_form(subject)
    with walk:
        key = tuple(repr(column.values[0]) for column in row)
        slides = subject.remember("walk", key, lambda: Walk(fitted.tree, row, words))
        slide_show(slides, start=slides.last)


def show_rules(subject: Subject) -> None:
    slide_show(subject.remember("rules", (), lambda: Rules(subject.fitted.tree, subject.me.words)))
