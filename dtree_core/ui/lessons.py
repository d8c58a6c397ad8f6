"""The Start here button, the Lessons menu, and the lesson's banner above the player."""

from dataclasses import replace
from functools import partial

import streamlit as st

from dtree_core.data.notes import Note, Refusal
from dtree_core.draw.style import render
from dtree_core.teaching.lesson_files import course, lesson_files, read_lesson
from dtree_core.ui.course.question import answer_controls, feedback
from dtree_core.ui.session import Session
from dtree_core.ui.state.course import lesson_after, progress_note, remaining, with_passed
from dtree_core.ui.state.lessons import lesson_fault, lesson_question, lesson_texts, with_lesson
from dtree_core.ui.status import escape_markdown
from dtree_core.ui.widgets import control_row, menu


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
    session.member = session.reply = None
    session.go(workspace.screen)


def start_button(session: Session) -> None:
    """Opens the first lesson that is not yet passed. It is hidden while a lesson is open."""
    left = remaining(session.workspace)
    if session.lesson or not left:
        return
    if len(left) == len(course()):
        label = session.tr("course.start")
    else:
        label = session.tr("course.continue", i=course().index(left[0]) + 1, n=len(course()))
    st.button(
        label, key="start-here", type="primary", on_click=open_lesson, args=(session, left[0])
    )


def _clear_ticks(session: Session) -> None:
    session.reply = None
    session.change_with_undo(Note("course.cleared"), replace(session.workspace, passed=()))


def lessons_menu(session: Session) -> None:
    """The menu's key changes when a lesson opens, which closes the menu."""
    tr, passed = session.tr, session.workspace.passed
    if not (popover := menu(tr("lesson.menu"), f"lessons-{session.jumps}")):
        return
    with popover:
        st.caption(tr.note(progress_note(session.workspace)))
        for name, path in lesson_files().items():
            try:
                title = read_lesson(path).wording(session.lang)["title"]
            except Refusal:
                title = f"⚠ {path.name}"  # a click says why
            if name in course():
                title = f"{course().index(name) + 1}. {title}"
            label = escape_markdown(title) + (" :green[**✓**]" if name in passed else "")
            on_click = partial(open_lesson, session, name)
            st.button(label, key=f"lesson-{name}", type="tertiary", on_click=on_click)
        if passed:
            on_click = partial(_clear_ticks, session)
            st.button(tr("course.clear"), key="clear-ticks", on_click=on_click)


def _close(session: Session) -> None:
    session.workspace = replace(session.workspace, lesson=None)


def _next_button(session: Session, name: str) -> None:
    """A teacher's lesson with no checked question is passed by going on from it."""
    following = lesson_after(session.workspace, name)

    def go_on() -> None:
        session.workspace = with_passed(session.workspace, name)
        if following:
            open_lesson(session, following)
        else:
            _close(session)
            session.notes.append(Note("course.finished", {"n": len(course())}))

    label = session.tr("course.next" if following else "course.finish")
    st.button(label, key="next-lesson", type="primary", on_click=go_on)


def lesson_banner(session: Session) -> None:
    """The container is drawn even with no lesson, so that the player below is not remounted."""
    tr, shown = session.tr, session.lesson
    with st.container(key="lesson" if shown else None, gap=None):
        if not shown:
            return
        name, lesson = shown
        texts, question = lesson_texts(lesson, tr.lang), lesson_question(lesson, tr.lang)
        is_passed, place = name in session.workspace.passed, ""
        if name in course():
            place = tr("course.place", i=course().index(name) + 1, n=len(course()))
        part = partial(render, "lesson.html", tr=tr, place=place, **texts)
        st.html(part(part="text"))
        with control_row("quiz"):
            st.html(part(part="question" if question else "unchecked"), width="content")
            if question:
                answer_controls(session, name, question)
            if name in course() and (is_passed or not question):
                _next_button(session, name)
            close = partial(_close, session)
            st.button(tr("lesson.close"), key="close-lesson", type="tertiary", on_click=close)
        if question:
            feedback(session, question, texts)
