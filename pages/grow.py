"""The Grow screen: the tree grows step by step, with the reason for each split."""

import streamlit as st

from dtree_core.draw.charts.regions import has_map
from dtree_core.trees.steps import TreeStep
from dtree_core.ui.course.plain import stop_at_plain_lesson
from dtree_core.ui.lessons import lesson_banner, lessons_menu, start_button
from dtree_core.ui.player.steps import play
from dtree_core.ui.shell import open_screen
from dtree_core.ui.state import trees
from dtree_core.ui.state.choices import STRIDE, VIEW
from dtree_core.ui.status import computing
from dtree_core.ui.toolbar import toolbar
from dtree_core.ui.widgets import chart, control_row

session = open_screen("grow")
stop_at_plain_lesson(session)
tr = session.tr


def back_to_the_forest() -> None:
    session[VIEW["beyond"]] = "forest"
    session.go("beyond")


if member := session.member:
    with control_row("toolbar"):
        st.markdown(tr("member.about", n=member.member))
        st.button(tr("member.forest"), on_click=back_to_the_forest)
        st.button(tr("member.own"), on_click=setattr, args=(session, "member", None))
else:
    with toolbar(session):
        start_button(session)
        lessons_menu(session)
with computing("app.growing", is_quick=bool(session.source.sample)):
    options = trees.grow_screen_options(member or session.options, session[STRIDE])
    frames = trees.frames(session.problem, options.resolve(session.data), tr, False)
lesson_banner(session)


def regions(step: TreeStep) -> None:
    chart(frames.region_map(step), "map")


play(frames, regions if has_map(frames.timeline.tree.data) else None)
