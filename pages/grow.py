"""Grow: why this split?"""

import streamlit as st

from dtree_core.analysis.timeline import Timeline
from dtree_core.draw.frames import Frames
from dtree_core.draw.regions import has_map
from dtree_core.trees.steps import Step
from dtree_core.ui.player import play
from dtree_core.ui.shell import open_screen
from dtree_core.ui.toolbar import toolbar
from dtree_core.ui.widgets import chart, refusals

me = open_screen("grow")
with refusals(), toolbar(me), st.spinner(me.words("app.growing"), show_time=True):
    algorithm = me.growing
    timeline = me.remember("timeline", algorithm, lambda: Timeline(me.data, algorithm))
    frames = me.remember("frames", (algorithm, me.lang), lambda: Frames(timeline, me.words))


def regions(step: Step) -> None:
    chart(frames.region_map(step), "map")


play(frames, regions if has_map(timeline.tree.data) else None)
