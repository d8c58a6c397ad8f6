"""Marking the answer files of a class set."""

import streamlit as st

from dtree_core.data.limits import MAX_MEGABYTES
from dtree_core.explain.translator import Translator
from dtree_core.homework.answer_files import HandedIn
from dtree_core.homework.class_set import dump_set, load_set
from dtree_core.homework.results import ClassResults, mark_class
from dtree_core.ui.data.upload import file_box
from dtree_core.ui.downloads import download
from dtree_core.ui.homework.state import HomeworkState
from dtree_core.ui.session import Session
from dtree_core.ui.state.cache import cached
from dtree_core.ui.status import spinner
from dtree_core.worker import unwatched


@cached(private=True)
def _results(stored_set: bytes, files: tuple[HandedIn, ...], tr: Translator) -> ClassResults:
    return mark_class(load_set(stored_set), files, tr)


def show(session: Session, state: HomeworkState) -> None:
    tr, class_set = session.tr, state.to_mark or (state.made and state.made.set)
    controls, side = st.columns([1, 2.6], gap="medium")
    with controls:
        file_box(session, "answers", "homework.files", state.add_file, MAX_MEGABYTES, several=True)
    if not class_set:
        side.info(tr("homework.need_set"))
    elif not state.handed_in:
        side.info(tr("homework.need_answers", n=len(class_set.students)))
    else:
        with side, spinner("homework.marking"):
            results = _results(dump_set(class_set), state.handed_in, tr)
        side.container(height=480, border=False).html(results.overview())
        with controls:
            marks, report = unwatched(results.csv), unwatched(results.report)
            download(tr("homework.get_marks"), marks, "marks.csv", primary=True, width="stretch")
            download(tr("homework.get_report"), report, "report.html", width="stretch")
    if state.to_mark or state.handed_in:
        controls.button(tr("homework.clear"), on_click=state.clear_files, width="stretch")
