"""A lesson's question: its choices or its box for a number, and the feedback on a reply."""

import streamlit as st

from dtree_core.draw.style import render
from dtree_core.teaching.lesson_questions import ChoiceQuestion, LessonQuestion
from dtree_core.teaching.typed_numbers import LONGEST, readings
from dtree_core.ui.session import LessonReply, Session
from dtree_core.ui.state.course import with_passed
from dtree_core.ui.status import escape_markdown

MARKS = {"right": "✓ ", "wrong": "✗ "}  # on the button that was pressed


def _reply(session: Session, name: str, question: LessonQuestion, given: str) -> None:
    if question.accepts(given):
        session.reply = LessonReply(given, "right")
        session.workspace = with_passed(session.workspace, name)
    elif isinstance(question, ChoiceQuestion) or readings(given):
        session.reply = LessonReply(given, "wrong")
    else:
        session.reply = LessonReply(given, "unread")


def _choices(session: Session, name: str, question: ChoiceQuestion) -> None:
    """The chosen one has a mark, and a key that gives it its colour."""
    for i, (choice, label) in enumerate(question.labels.items()):
        verdict = session.reply.verdict if session.reply and session.reply.given == choice else ""
        mark = MARKS.get(verdict, "")
        with st.container(key=f"chosen-{verdict}" if verdict else None, width="content"):
            args = (session, name, question, choice)
            st.button(mark + escape_markdown(label), key=f"choice-{i}", on_click=_reply, args=args)


def _number_box(session: Session, name: str, question: LessonQuestion) -> None:
    tr, key = session.tr, f"number-{name}"

    def check() -> None:
        _reply(session, name, question, st.session_state[key])

    mark = MARKS.get(session.reply.verdict, "") if session.reply else ""
    label = tr("course.number")
    with (
        st.form(f"form-{name}", border=False, width="content"),
        st.container(horizontal=True, key="number-box", width="content"),
    ):
        st.text_input(
            label,
            key=key,
            max_chars=LONGEST,
            placeholder=label,
            autocomplete="off",
            label_visibility="collapsed",
            width=100,
        )
        st.form_submit_button(mark + tr("course.check"), key="check-number", on_click=check)


def answer_controls(session: Session, name: str, question: LessonQuestion) -> None:
    if isinstance(question, ChoiceQuestion):
        _choices(session, name, question)
    else:
        _number_box(session, name, question)


def feedback(session: Session, question: LessonQuestion, texts: dict[str, str]) -> None:
    """The explanation after a right answer, and a hint after a wrong one."""
    if not (reply := session.reply):
        return
    tr, is_choice = session.tr, isinstance(question, ChoiceQuestion)
    text = texts["answer"] if reply.verdict in ("right", "shown") else ""
    if reply.verdict == "wrong":
        hints = question.hints if isinstance(question, ChoiceQuestion) else {}
        text = hints.get(reply.given) or texts.get("hint") or tr("course.again")

    def offer(label: str, key: str, then: LessonReply | None) -> None:
        st.button(label, key=key, type="tertiary", on_click=setattr, args=(session, "reply", then))

    with st.container(horizontal=True, key="feedback"):
        st.html(render("lesson.html", part="feedback", tr=tr, verdict=reply.verdict, text=text))
        if reply.verdict == "wrong" and not is_choice:
            offer(tr("lesson.answer"), "show-answer", reply._replace(verdict="shown"))
        offer(tr("course.reread"), "reread", None)
