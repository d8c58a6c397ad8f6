"""Grow: why this split?"""

from dtree_core.draw.regions import has_map
from dtree_core.trees.steps import Step
from dtree_core.ui.download import download_menu
from dtree_core.ui.lessons import lesson_banner, lessons_menu
from dtree_core.ui.player import play
from dtree_core.ui.shell import open_screen
from dtree_core.ui.toolbar import toolbar
from dtree_core.ui.widgets import chart, progress, refusals

me = open_screen("grow")
row = toolbar(me)
with row:
    lessons_menu(me)
with refusals(), progress("app.growing"):
    frames = me.frames()
timeline = frames.timeline
with row:
    download_menu(me, timeline)
lesson_banner(me)


def regions(step: Step) -> None:
    chart(frames.region_map(step), "map")


play(frames, regions if has_map(timeline.tree.data) else None)
