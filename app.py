"""DTree Lab. Start it with `dtree`, or with `streamlit run app.py`."""

import sys

import streamlit as st

from dtree_core.data.notes import Refusal
from dtree_core.explain.translator import Translator
from dtree_core.server.privacy import install_guards
from dtree_core.ui.warm_up import warm_up


def draw_page() -> None:
    from dtree_core.ui.shell import run_screen  # late, so that the server listens sooner

    run_screen()


try:
    install_guards()
except Refusal as refusal:
    sys.exit(Translator().note(refusal.note))

from dtree_core.server.web import app_arguments  # noqa: E402 (it needs what the guards have checked)

app = st.App(draw_page, **app_arguments(warm_up))
