"""Making a class set."""

from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from dtree_core.data.notes import Refusal
from dtree_core.homework.folder import set_zip
from dtree_core.homework.generation import make_set
from dtree_core.homework.settings import MAX_MARKS, QUESTIONS, ROWS, HomeworkSettings
from dtree_core.homework.sheet import Sheet
from dtree_core.homework.sheet_page import printable_page
from dtree_core.server.workers import in_worker
from dtree_core.teaching.exercise_themes import themes
from dtree_core.trees.algorithm import ALGORITHMS
from dtree_core.ui.data.upload import file_box
from dtree_core.ui.downloads import download, file_job
from dtree_core.ui.homework.state import HomeworkState, MadeSet
from dtree_core.ui.session import Session
from dtree_core.ui.status import escape_markdown, note_markdown
from dtree_core.ui.widgets import select, translated

OWN_TABLE, AUTOMATIC = "", 0
ROSTER_MEGABYTES = 1


def _settings(session: Session) -> tuple[str, HomeworkSettings]:
    """Draw the controls. The first result is a subject, or `OWN_TABLE`."""
    tr, table = session.tr, session.workspace.table

    def kept(name: str) -> dict[str, Any]:
        return {"key": f"homework-{name}", "persist_state": "session"}

    own = {OWN_TABLE: tr("homework.this_table", title=table.title(session.lang))}
    subjects = translated("subject", themes())
    sources = subjects | own if session.source.sample else own | subjects
    source = select(tr("homework.source"), sources, **kept(f"source-{table.id}-{session.lang}"))
    first, second, third = st.columns(3)
    with first:
        index = list(ALGORITHMS).index(session.algorithm.name)
        names = translated("algorithm", ALGORITHMS)
        algorithm = select(tr("settings.algorithm"), names, index=index, **kept("algorithm"))
    with second:
        sizes = {AUTOMATIC: tr("homework.auto")} | {n: str(n) for n in ROWS}
        rows = select(tr("homework.rows"), sizes, **kept(f"rows-{session.lang}"))
    seed = third.text_input(tr("homework.seed"), "0", key="homework-seed", persist_state="session")
    st.caption(tr("homework.marks"))
    marks, places = {}, [*st.columns(3), *st.columns(3)]
    for place, (question, usual) in zip(places, QUESTIONS.items(), strict=True):
        label, key = tr(f"question.{question}"), f"homework-{question}"
        if n := place.number_input(label, 0, MAX_MARKS, usual, key=key, persist_state="session"):
            marks[question] = n
    return source, HomeworkSettings(seed.strip(), algorithm, marks, rows or None, lang=session.lang)


def _show_set(session: Session, made: MadeSet) -> None:
    tr = session.tr
    st.caption(" ".join(map(note_markdown, made.notes)), width="stretch")
    with st.container(horizontal=True, vertical_alignment="center"):
        make = file_job(partial(set_zip, made.set), is_large=True)
        download(tr("homework.download"), make, "homework.zip", primary=True)
        st.caption(tr("homework.keep"), width="stretch")
    st.iframe(printable_page([Sheet(made.set, made.set.students[0])]), height=380)


def _show_result(
    session: Session,
    state: HomeworkState,
    source: str,
    settings: HomeworkSettings,
    side: DeltaGenerator,
) -> None:
    tr = session.tr
    inputs = (source or session.problem, state.roster, settings)
    with side:
        if not (state.made and state.made.inputs == inputs):
            place = st.empty()
            with place.container():
                st.markdown(tr("homework.about"))
                pressed = st.button(tr("homework.go"), type="primary", disabled=not state.roster)
            if not (pressed and state.roster):
                return
            job = partial(make_set, source or session.data, state.roster, settings)

            def report(done: float) -> None:
                place.progress(done, tr("homework.making"))

            try:
                report(0.0)
                state.made = MadeSet(inputs, *in_worker(job, report))
            finally:
                place.empty()
        _show_set(session, state.made)


def show(session: Session, state: HomeworkState) -> None:
    controls, side = st.columns([1, 1.5], gap="medium")
    try:
        with controls:
            open_roster = partial(state.open_roster, session.lang)
            file_box(session, "roster", "homework.roster", open_roster, ROSTER_MEGABYTES)
            if state.roster:
                facts = {"name": state.roster_name, "n": len(state.roster.students)}
                st.markdown(escape_markdown(session.tr("homework.roster_read", **facts)))
            source, settings = _settings(session)
        _show_result(session, state, source, settings, side)
    except Refusal as refusal:
        side.info(note_markdown(refusal.note))
