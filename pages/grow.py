"""Grow: why this split?"""

import streamlit as st

from dtree_core.draw.frames import Frames
from dtree_core.analysis.timeline import Timeline
from dtree_core.ui.player import play
from dtree_core.ui.shell import open_screen
from dtree_core.ui.toolbar import toolbar

me = open_screen("grow")
with toolbar(me), st.spinner(me.words("app.growing"), show_time=True):
    timeline = me.remember("timeline", me.options, lambda: Timeline(me.data, me.algorithm))
    frames = me.remember("frames", (me.options, me.lang), lambda: Frames(timeline, me.words))
play(frames)
