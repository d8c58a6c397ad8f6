"""The tree that Use and exports are about, and the rows to try it on."""

from dataclasses import dataclass, replace
from functools import partial

import streamlit as st

from dtree_core.data.dataset import Column, Dataset
from dtree_core.data.notes import Note, Refusal
from dtree_core.data.preprocessing.new_rows import likely_language, why_unlabelled
from dtree_core.data.reading.reader import Layout, parse
from dtree_core.data.table import Table, excerpt
from dtree_core.explain.summary import describe_algorithm, size_text
from dtree_core.explain.translator import Translator
from dtree_core.training.fitted import Fitted
from dtree_core.trees.cancellation import Progress
from dtree_core.trees.options import Options
from dtree_core.ui.data.upload import file_box
from dtree_core.ui.session import Session
from dtree_core.ui.state import trees
from dtree_core.ui.state.blob import Blob
from dtree_core.ui.state.cache import cached
from dtree_core.ui.state.choices import CELLS, LIMIT, LIMIT_VALUE, ROW, STRIDE, TREE, TREE_FILE
from dtree_core.ui.state.source import saved_tree
from dtree_core.ui.state.workspace import NamedFile
from dtree_core.ui.toolbar import table_picker
from dtree_core.ui.widgets import chosen, literal, progress, refusals


@dataclass(frozen=True, eq=False)
class NewRows:
    table: Table
    features: tuple[Column, ...]
    labelled: Dataset | None
    notes: list[Note]


@dataclass(frozen=True, eq=False)
class SelectedModel:
    session: Session
    fitted: Fitted
    new: NewRows | None

    def warn_of_labels(self) -> bool:
        """Say so if the new rows have labels, but none that the tree knows."""
        if note := self.new and why_unlabelled(self.new.notes):
            st.warning(literal(self.session.tr.note(note)))
        return bool(note)

    def rows(self) -> dict[str, Dataset]:
        """Labelled rows by their role, the fairest judges first."""
        roles = self.fitted.roles | (
            {"new": self.new.labelled} if self.new and self.new.labelled else {}
        )
        return {
            role: roles[role] for role in ("new", "test", "validation", "training") if role in roles
        }


def _file(session: Session) -> NamedFile | None:
    """The opened tree that is chosen, if one is."""
    files = session.workspace.trees
    if session[TREE] != "file" or not files:
        return None
    return next((each for each in files if each.file.digest == session[TREE_FILE]), files[-1])


def chosen_options(session: Session, report: Progress | None = None) -> Options:
    """Those of the tree that was last seen on Grow or Prune."""
    options = session.options
    if session[TREE] == "prune":
        return trees.pruning(options)
    if session[TREE] == "limits":
        name = session[LIMIT]
        swept = trees.swept(session.problem, trees.tuning(options, name), name, report=report)
        value = swept.values[trees.place_in(swept, session[LIMIT_VALUE[name]])]
        return trees.pruning(options.changed(session.data, prune="none", **{name: value}))
    return trees.on_grow(session.member or options, session[STRIDE])


def chosen_tree(session: Session, report: Progress | None = None) -> Fitted:
    if file := _file(session):
        return saved_tree(file.file)
    return trees.fitted(session.problem, chosen_options(session, report), report=report)


def about(fitted: Fitted, tr: Translator) -> str:
    pruned = tr(f"method.{fitted.tree.algorithm.pruner.name}")
    return f"{describe_algorithm(fitted.tree, tr)} · {pruned} · {size_text(fitted.tree, tr)}"


@cached()
def _parsed(file: Blob, lang: str) -> Table:
    return parse(file.content, Layout(lang=lang))


@cached()
def _read(file: Blob, fitted: Fitted, lang: str) -> NewRows:
    table = fitted.with_cell_options(_parsed(file, likely_language(fitted.template, lang)))
    notes = list(table.notes)
    return NewRows(table, fitted.features(table), fitted.labelled(table, notes), notes)


def _take_rows(session: Session, name: str, content: bytes) -> None:
    def take() -> None:
        rows, old = NamedFile(name, Blob(content)), session.workspace.new_rows
        _parsed(rows.file, likely_language(session.data, session.lang))  # it may be refused
        workspace = replace(session.workspace, new_rows=rows).checked()
        workspace = workspace.chosen(ROW, ROW.default).chosen(CELLS, CELLS.default)
        if old:
            session.undoably(Note("undo.replaced", {"name": old.name}), workspace)
        session.workspace = workspace

    session.waiting.append(take)


def _new_rows_menu(session: Session) -> None:
    tr, rows = session.tr, session.workspace.new_rows
    with st.popover(tr("new.title_has" if rows else "new.title"), key="new-rows"):
        file_box(session, "new", "new.upload", partial(_take_rows, session))
        if rows:
            note, without = (
                Note("undo.removed", {"name": rows.name}),
                replace(session.workspace, new_rows=None),
            )
            label = literal(tr("new.forget", name=rows.name))
            st.button(label, on_click=session.undoably, args=(note, without))


def _tree_picker(session: Session) -> None:
    tr, files, file = session.tr, session.workspace.trees, _file(session)
    if not file:
        table_picker(session, stepped=False)
    else:
        names = {each.file.digest: excerpt(each.name) for each in files}
        st.selectbox(
            tr("use_tree.file"),
            names,
            format_func=names.__getitem__,
            label_visibility="collapsed",
            filter_mode=None,
            width=256,
            **chosen(TREE_FILE, names, file.file.digest),
        )
    kinds = ["grow", "prune"]
    if session[TREE] == "limits":
        kinds.append("limits")
    if files:
        kinds.append("file")
    st.segmented_control(
        tr("use_tree.which"),
        kinds,
        format_func=lambda which: tr(f"use_tree.{which}"),
        required=True,
        label_visibility="collapsed",
        **chosen(TREE, kinds),
    )


def select_model(session: Session) -> SelectedModel:
    row = st.container(horizontal=True, vertical_alignment="center", key="toolbar")
    with row:
        _tree_picker(session)
        _new_rows_menu(session)
    with refusals(), progress("app.pruning") as report:
        fitted = chosen_tree(session, report)
    row.caption(about(fitted, session.tr))
    new, rows = None, session.workspace.new_rows
    try:
        new = _read(rows.file, fitted, session.lang) if rows else None
    except Refusal as refusal:
        st.warning(literal(session.tr.note(refusal.note)))
    return SelectedModel(session, fitted, new)
