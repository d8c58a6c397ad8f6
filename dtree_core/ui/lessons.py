"""The Lessons menu, and the lesson's own words above the player."""

from dataclasses import replace

import streamlit as st

from dtree_core.data.notes import Note, Refusal
from dtree_core.draw.style import render
from dtree_core.teaching.lesson_files import lesson_files, read_lesson
from dtree_core.ui.session import Session
from dtree_core.ui.state.lessons import begun, lesson_fault, told
from dtree_core.ui.widgets import literal, menu


def open_lesson(session: Session, name: str) -> None:
    """Begin it, or leave word of what is wrong with it."""
    try:
        workspace = begun(session.workspace, name)
    except Refusal as refusal:
        session.notes.append(lesson_fault(name, refusal))
        return
    old = session.workspace.find(workspace.current)
    if old and old.source not in (old.source.bare, workspace.table.source):
        session.undoably(Note("undo.link", {"name": old.title(session.lang)}), workspace)
    else:
        session.jump_to(workspace)
    session.member, session.going = None, workspace.screen


def _close(session: Session) -> None:
    session.workspace = replace(session.workspace, lesson=None)


def lessons_menu(session: Session) -> None:
    """It is made anew for each lesson, which closes it."""
    if not (popover := menu(session.tr("lesson.menu"), f"lessons-{session.jumps}")):
        return
    with popover:
        for name, path in lesson_files().items():
            try:
                title = read_lesson(path).wording(session.lang)["title"]
            except Refusal:
                title = f"⚠ {path.name}"  # a click says why
            st.button(
                literal(title),
                key=f"lesson-{name}",
                type="tertiary",
                on_click=open_lesson,
                args=(session, name),
            )


def lesson_banner(session: Session) -> None:
    """Its place is kept when there is no lesson, so that the player under it is not made anew."""
    shown = session.lesson
    with st.container(horizontal=True, key="lesson" if shown else None, gap=None):
        if shown:
            st.html(render("lesson.html", tr=session.tr, **told(shown.lesson, session.lang)))
            st.button(
                session.tr("lesson.close"),
                key="close-lesson",
                type="tertiary",
                on_click=_close,
                args=(session,),
            )
