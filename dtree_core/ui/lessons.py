"""The Lessons menu, and the lesson's own words above the player."""

from pathlib import PurePath

import streamlit as st

from dtree_core.data.lessons import lesson_files, read_lesson
from dtree_core.data.notes import Refusal
from dtree_core.draw.style import render
from dtree_core.ui.teaching import begin, told
from dtree_core.ui.visit import Visit
from dtree_core.ui.widgets import literal, menu


def open_lesson(me: Visit, name: str) -> None:
    """Begin it, or leave word of what is wrong with it."""
    try:
        begin(me, name)
    except Refusal as refusal:
        key, args = refusal.note.key, dict(refusal.note.args)
        if "path" in args:  # the teacher's folders are no business of a visitor's
            args["path"] = PurePath(str(args["path"])).name
        fault = me.words("lesson.fault", name=name, fault=me.words(key, **args))
        st.session_state.setdefault("link_faults", []).append(fault)


def lessons_menu(me: Visit) -> None:
    """It is made anew for each lesson, which closes it."""
    if not (popover := menu(me.words("lesson.menu"), f"lessons-{me.lessons_begun}")):
        return
    with popover:
        for name, path in lesson_files().items():
            try:
                title = read_lesson(path).wording(me.lang)["title"]
            except Refusal:
                title = f"⚠ {path.name}"  # a click says why
            st.button(
                literal(title),
                key=f"lesson-{name}",
                type="tertiary",
                on_click=open_lesson,
                args=(me, name),
            )


def lesson_banner(me: Visit) -> None:
    """Its place is kept when there is no lesson, so that the player under it is not made anew."""
    begun = me.teaching
    with st.container(horizontal=True, key="lesson" if begun else None, gap=None):
        if begun:
            st.html(render("lesson.html", words=me.words, **told(begun.lesson, me.lang)))
            st.button(
                me.words("lesson.close"),
                key="close-lesson",
                type="tertiary",
                on_click=lambda: setattr(me, "lesson", None),
            )
