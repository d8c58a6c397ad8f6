"""The parts of the Data screen."""

from pathlib import Path

import streamlit as st

_CSS = (Path(__file__).parent / "data.css").read_text("utf-8")


def style() -> None:
    st.html(f"<style>{_CSS}</style>")
