"""The tree that Use and Export show, and the new rows to try it on."""

from dataclasses import dataclass, replace
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dtree_core.data.dataset import Column, Dataset
from dtree_core.data.notes import Note, Refusal
from dtree_core.data.preprocessing.new_rows import likely_language, why_unlabelled
from dtree_core.data.reading.reader import Layout
from dtree_core.data.table import Table, excerpt
from dtree_core.explain.summary import describe_algorithm, size_text
from dtree_core.explain.translator import Translator
from dtree_core.training.fitted import Fitted
from dtree_core.trees.cancellation import Progress, no_progress
from dtree_core.trees.options import FOLD_OPTIONS, TEST_OPTIONS, Options
from dtree_core.trees.pruning.pruner import NoPruning
from dtree_core.ui.bindings import bind_choice
from dtree_core.ui.data.upload import file_box
from dtree_core.ui.session import Session
from dtree_core.ui.state import trees
from dtree_core.ui.state.blob import Blob
from dtree_core.ui.state.cache import cached
from dtree_core.ui.state.choices import CELLS, LIMIT, LIMIT_VALUE, ROW, STRIDE, TREE, TREE_FILE
from dtree_core.ui.state.reading import parsed, saved_tree
from dtree_core.ui.state.workspace import NamedFile
from dtree_core.ui.status import computing, escape_markdown, note_markdown
from dtree_core.ui.toolbar import table_picker
from dtree_core.ui.widgets import compact_select, control_row, segmented, translated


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
    toolbar: DeltaGenerator  # where a view may add a control

    def warn_of_unknown_labels(self) -> bool:
        """Show a warning and return True if the new rows have labels, but none the tree knows."""
        if note := self.new and why_unlabelled(self.new.notes):
            st.warning(note_markdown(note))
        return bool(note)

    def rows(self) -> dict[str, Dataset]:
        """The labelled rows by their role, starting with those that give the fairest score."""
        roles = dict(self.fitted.roles)
        if self.new and self.new.labelled:
            roles["new"] = self.new.labelled
        order = ("new", "test", "validation", "training")
        return {role: roles[role] for role in order if role in roles}


def _file(session: Session) -> NamedFile | None:
    """The selected tree's file, if it came from one."""
    files = session.workspace.trees
    if session[TREE] != "file" or not files:
        return None
    return next((each for each in files if each.file.digest == session[TREE_FILE]), files[-1])


def selected_options(session: Session, report: Progress = no_progress) -> Options:
    """The options of the tree that was last seen on Grow or Prune."""
    options = session.options
    if session[TREE] == "prune":
        return trees.pruning_options(options)
    if session[TREE] == "limits":
        name = session[LIMIT]
        base = trees.tuning_options(options, name)
        swept = trees.limit_sweep(session.problem, base, name, report=report)
        value = swept.values[trees.index_or_best(swept, session[LIMIT_VALUE[name]])]
        return trees.pruning_options(options.changed(session.data, prune="none", **{name: value}))
    if session.member:
        return trees.grow_screen_options(session.member, session[STRIDE])
    names = (*FOLD_OPTIONS, *TEST_OPTIONS) if session[TREE] == "held_out" else FOLD_OPTIONS
    kept = {name: getattr(options, name) for name in names}
    return replace(trees.grow_screen_options(options, session[STRIDE]), **kept)


def selected_tree(session: Session, report: Progress = no_progress) -> Fitted:
    if file := _file(session):
        return saved_tree(file.file)
    return trees.fitted(session.problem, selected_options(session, report), report=report)


def describe_model(fitted: Fitted, tr: Translator) -> str:
    algorithm = fitted.tree.algorithm
    by_cp = algorithm.limits.cp is not None and isinstance(algorithm.pruner, NoPruning)
    pruned = tr("method.cp" if by_cp else f"method.{algorithm.pruner.name}")
    return f"{describe_algorithm(fitted.tree, tr)} · {pruned} · {size_text(fitted.tree, tr)}"


@cached()
def _read(file: Blob, fitted: Fitted, lang: str) -> NewRows:
    table = fitted.with_cell_options(
        parsed(file, Layout(lang=likely_language(fitted.template, lang)))
    )
    notes = list(table.notes)
    return NewRows(table, fitted.features(table), fitted.labelled(table, notes), notes)


def _load_new_rows(session: Session, name: str, content: bytes) -> None:
    def load() -> None:
        rows, old = NamedFile(name, Blob(content)), session.workspace.new_rows
        layout = Layout(lang=likely_language(session.data, session.lang))
        parsed(rows.file, layout)  # it may be refused
        workspace = replace(session.workspace, new_rows=rows).checked()
        workspace = workspace.with_choice(ROW, ROW.default).with_choice(CELLS, CELLS.default)
        if old:
            session.change_with_undo(Note("undo.replaced", {"name": old.name}), workspace)
        session.workspace = workspace

    session.pending.append(load)


def _new_rows_menu(session: Session) -> None:
    tr, rows = session.tr, session.workspace.new_rows
    with st.popover(tr("new.title_has" if rows else "new.title"), key="new-rows"):
        file_box(session, "new", "new.upload", partial(_load_new_rows, session))
        if rows:
            note = Note("undo.removed", {"name": rows.name})
            without = replace(session.workspace, new_rows=None)
            label = escape_markdown(tr("new.forget", name=rows.name))
            st.button(label, on_click=session.change_with_undo, args=(note, without))


def _tree_picker(session: Session) -> None:
    tr, files, file = session.tr, session.workspace.trees, _file(session)
    if not file:
        table_picker(session, stepped=False)
    else:
        names = {each.file.digest: excerpt(each.name) for each in files}
        binding = bind_choice(TREE_FILE, names, file.file.digest)
        compact_select(tr("use_tree.file"), names, 256, **binding)
    kinds = ["grow", "prune"]
    if session.options.test or session.options.test_rows:
        kinds.insert(1, "held_out")
    if session[TREE] == "limits":
        kinds.append("limits")
    if files:
        kinds.append("file")
    segmented(tr("use_tree.which"), translated("use_tree", kinds), **bind_choice(TREE, kinds))


def select_model(session: Session) -> SelectedModel:
    """Draw Use's toolbar, and return the tree and the new rows that it selects."""
    with (row := control_row("toolbar")):
        _tree_picker(session)
        _new_rows_menu(session)
        more = st.container(width="content")
    with computing("app.pruning") as report:
        fitted = selected_tree(session, report)
    row.caption(describe_model(fitted, session.tr))
    new, rows = None, session.workspace.new_rows
    try:
        new = _read(rows.file, fitted, session.lang) if rows else None
    except Refusal as refusal:
        st.warning(note_markdown(refusal.note))
    return SelectedModel(session, fitted, new, more)
