"""The Predict view, with one row's path and downloads for new rows; and the Rules view."""

from collections.abc import Callable

import streamlit as st

from dtree_core.data.table import Table
from dtree_core.draw.player.finished_tree import PathFrames, RuleFrames
from dtree_core.draw.player.simplified_rules import SimplifiedRuleFrames
from dtree_core.explain.translator import Translator
from dtree_core.export.predictions import predictions_csv, two_columns, with_input_columns
from dtree_core.server.visitors import Make
from dtree_core.training.fitted import Fitted
from dtree_core.ui.bindings import bind
from dtree_core.ui.downloads import download, file_job, is_large_table
from dtree_core.ui.lessons import lesson_banner
from dtree_core.ui.player.slides import current_slide, slide_show
from dtree_core.ui.state.cache import cached
from dtree_core.ui.state.choices import SIMPLIFIED
from dtree_core.ui.status import escape_markdown
from dtree_core.ui.use.row_form import FormRow, as_columns, row_form
from dtree_core.ui.use.selected_model import SelectedModel
from dtree_core.worker import unwatched


def _predictions(layout: Callable[[Fitted, Table], Table], fitted: Fitted, table: Table) -> Make:
    job = unwatched(predictions_csv, layout, fitted.without_training(), table)
    return file_job(job, is_large_table(table))


@cached()
def _path_frames(fitted: Fitted, row: FormRow, tr: Translator) -> PathFrames:
    return PathFrames(fitted.tree, as_columns(fitted, row), tr)


_rules, _simplified_rules = cached()(RuleFrames), cached()(SimplifiedRuleFrames)


def show(selected: SelectedModel) -> None:
    tr, fitted, new = selected.session.tr, selected.fitted, selected.new
    lesson_banner(selected.session)
    form, player = st.columns([1, 4.2])
    with form:
        if new:
            label = tr("predict.download", n=len(new.table))
            whole = _predictions(with_input_columns, fitted, new.table)
            download(label, whole, "predictions.csv", primary=True, width="stretch")
            short = _predictions(two_columns, fitted, new.table)
            download(tr("predict.two_columns"), short, "submission.csv", width="stretch")
            if notes := list(dict.fromkeys(map(tr.note, new.notes))):
                with st.popover(tr("predict.notes", n=len(notes)), width="stretch"):
                    st.markdown("\n".join(f"- {escape_markdown(note)}" for note in notes))
        row = row_form(selected)
    with player:
        slides = _path_frames(fitted, row, tr)
        slide_show(slides, start=0 if selected.session.lesson else slides.last)


def show_rules(selected: SelectedModel) -> None:
    session, tree = selected.session, selected.fitted.tree

    def switch(on: bool) -> None:
        session[SIMPLIFIED], session.step = int(on), "0"

    is_offered = bool(tree.data.classes and len(tree.data)) and tree.algorithm.splits == "crisp"
    is_simplified = is_offered and bool(session[SIMPLIFIED])
    if is_offered:
        selected.toolbar.toggle(
            session.tr("simplify.toggle"), **bind("simplified", is_simplified, switch)
        )
    slides = (_simplified_rules if is_simplified else _rules)(tree, session.tr)
    slide_show(slides, current_slide(slides.last))
