"""The Lessons menu, and the lesson's text above the player."""

from dataclasses import replace
from functools import partial

import streamlit as st

from dtree_core.data.notes import Note, Refusal
from dtree_core.draw.style import render
from dtree_core.teaching.lesson_files import lesson_files, read_lesson
from dtree_core.ui.session import Session
from dtree_core.ui.state.lessons import lesson_fault, lesson_texts, with_lesson
from dtree_core.ui.status import escape_markdown
from dtree_core.ui.widgets import menu


def open_lesson(session: Session, name: str) -> None:
    """Open a lesson, or tell the user what is wrong with it."""
    try:
        workspace = with_lesson(session.workspace, name)
    except Refusal as refusal:
        session.notes.append(lesson_fault(name, refusal))
        return
    old = session.workspace.find(workspace.current)
    if old and old.source not in (old.source.bare, workspace.table.source):
        session.change_with_undo(Note("undo.link", {"name": old.title(session.lang)}), workspace)
    else:
        session.jump_to(workspace)
    session.member = None
    session.go(workspace.screen)


def lessons_menu(session: Session) -> None:
    """The menu's key changes when a lesson opens, which closes the menu."""
    if not (popover := menu(session.tr("lesson.menu"), f"lessons-{session.jumps}")):
        return
    with popover:
        for name, path in lesson_files().items():
            try:
                title = escape_markdown(read_lesson(path).wording(session.lang)["title"])
            except Refusal:
                title = escape_markdown(f"⚠ {path.name}")  # a click says why
            on_click = partial(open_lesson, session, name)
            st.button(title, key=f"lesson-{name}", type="tertiary", on_click=on_click)


def lesson_banner(session: Session) -> None:
    """The container is drawn even with no lesson, so that the player below is not remounted."""
    tr, shown = session.tr, session.lesson

    def close() -> None:
        session.workspace = replace(session.workspace, lesson=None)

    with st.container(horizontal=True, key="lesson" if shown else None, gap=None):
        if shown:
            st.html(render("lesson.html", tr=tr, **lesson_texts(shown.lesson, session.lang)))
            st.button(tr("lesson.close"), key="close-lesson", type="tertiary", on_click=close)
