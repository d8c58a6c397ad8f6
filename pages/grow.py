"""Grow: why this split?"""

from dtree_core.analysis.timeline import Timeline
from dtree_core.draw.frames import Frames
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
    algorithm = me.resolve(me.growing)
    timeline = me.remember("timeline", algorithm, lambda: Timeline(me.study(algorithm), algorithm))
    frames = me.remember("frames", (algorithm, me.lang), lambda: Frames(timeline, me.words))
with row:
    download_menu(me, timeline)
lesson_banner(me)


def regions(step: Step) -> None:
    chart(frames.region_map(step), "map")


play(frames, regions if has_map(timeline.tree.data) else None)
