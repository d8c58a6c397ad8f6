"""The tree that Use is about, and the rows to try it on."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import TypeVar

import streamlit as st

from dtree_core.analysis.fitted import Fitted
from dtree_core.analysis.timeline import Timeline
from dtree_core.data.dataset import Column, Dataset
from dtree_core.data.new_rows import likely_language, why_unlabelled
from dtree_core.data.notes import Note, Refusal
from dtree_core.data.reader import read_table
from dtree_core.data.table import Table
from dtree_core.explain.summary import describe, size
from dtree_core.export import saved
from dtree_core.ui.data.intake import file_box
from dtree_core.ui.source import Source
from dtree_core.ui.toolbar import table_picker
from dtree_core.ui.visit import Visit
from dtree_core.ui.widgets import bound, literal, progress, refusals, show_refusal

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class NewRows:
    table: Table
    features: tuple[Column, ...]
    labelled: Dataset | None
    notes: list[Note]


@dataclass(frozen=True, eq=False)
class Subject:
    me: Visit
    fitted: Fitted
    new: NewRows | None

    def remember(self, slot: str, key: Hashable, make: Callable[[], T]) -> T:
        """Privately, since it may rest on the visitor's own rows."""
        return self.me.privately(slot, (self.fitted, self.new, self.me.lang, key), make)

    def warn_of_labels(self) -> bool:
        """Say so if the new rows have labels, but none that the tree knows."""
        if note := self.new and why_unlabelled(self.new.notes):
            st.warning(literal(self.me.words.note(note)))
        return bool(note)

    def rows(self) -> dict[str, Dataset]:
        """Labelled rows by their role, the fairest judges first."""
        roles = self.fitted.roles | (
            {"new": self.new.labelled} if self.new and self.new.labelled else {}
        )
        return {
            role: roles[role] for role in ("new", "test", "validation", "training") if role in roles
        }


def _open(me: Visit, name: str, content: bytes) -> None:
    """A file with its table also restores the table and the settings, for Grow and Prune."""
    fitted = saved.loads(content)
    if fitted.ensemble:
        raise Refusal("no_view.ensemble_file")
    if fitted.table:
        me.use(Source.of(name, fitted.table, fitted.template))
        me.options = fitted.options
        me.set()
    me.opened, me.tree = (name, fitted, me.source if fitted.table else None), "file"


def _take_rows(me: Visit, name: str, content: bytes) -> None:
    data = me.opened[1].template if me.opened and me.tree == "file" else me.data
    me.new_rows = name, read_table(content, lang=likely_language(data, me.lang))


def _fitted(me: Visit) -> Fitted:
    if me.opened and me.tree == "file":
        return me.opened[1]
    options = me.pruning if me.tree == "prune" else me.growing
    with progress("app.pruning") as report:
        algorithm = me.resolve(options)
        slot = "pruned" if me.tree == "prune" else "timeline"
        timeline = me.remember(
            slot, algorithm, lambda: Timeline(me.study(algorithm), algorithm, report)
        )
    return me.remember(
        "fitted",
        (slot, algorithm),
        lambda: Fitted.of(timeline.learning, options, me.table, timeline.learning.draft.tree()),
    )


def _new_rows(me: Visit, fitted: Fitted) -> NewRows | None:
    def read() -> NewRows:
        assert me.new_rows
        table, notes = fitted.spelled(me.new_rows[1]), list(me.new_rows[1].notes)
        return NewRows(table, fitted.features(table), fitted.labelled(table, notes), notes)

    try:
        return me.privately("new", (fitted, me.new_rows[1]), read) if me.new_rows else None
    except Refusal as refusal:
        st.warning(literal(me.words.note(refusal.note)))
        return None


def subject(me: Visit) -> Subject:
    words = me.words
    row = st.container(horizontal=True, vertical_alignment="center", key="toolbar")
    with row:
        if me.tree != "file":
            table_picker(me, stepped=False)
        st.segmented_control(
            words("use_tree.which"),
            ["grow", "prune", *["file"] * bool(me.opened)],
            format_func=lambda which: words(f"use_tree.{which}"),
            required=True,
            label_visibility="collapsed",
            **bound(f"tree-{bool(me.opened)}", me.tree, lambda which: setattr(me, "tree", which)),
        )
        with st.popover(words("new.title_has" if me.new_rows else "new.title"), key="new-rows"):
            file_box(me, "new", "new.upload", lambda name, data: _take_rows(me, name, data))
            if me.new_rows:
                st.button(
                    literal(words("new.forget", name=me.new_rows[0])),
                    on_click=setattr,
                    args=(me, "new_rows", None),
                )
        with st.popover(words("saved.open"), key="open-tree"):
            file_box(me, "saved", "saved.upload", lambda name, data: _open(me, name, data))
    show_refusal()
    with refusals():
        fitted = _fitted(me)
    pruned = words(f"method.{fitted.tree.algorithm.pruning.method}")
    row.caption(f"{describe(fitted.tree, words)} · {pruned} · {size(fitted.tree, words)}")
    return Subject(me, fitted, _new_rows(me, fitted))
