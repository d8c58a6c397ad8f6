"""A column of panels that look like the player's, but have no steps."""

from pathlib import Path

import streamlit as st

from dtree_core.draw.player import CSS

_HERE = Path(__file__).parent
_PAGE = (_HERE / "page.css").read_text("utf-8")
_component = st.components.v2.component(
    "dtree_panels",
    html='<div class="player panels"></div>',
    css=CSS + (_HERE / "panels.css").read_text("utf-8"),
    js="""export default ({ data, parentElement }) => {
      parentElement.querySelector(".panels").innerHTML = data.html;
      parentElement.querySelector(".story:only-child .detail")?.scrollTo(0, 1e6); // the last hint
    }""",
)


def style() -> None:
    st.html(f"<style>{_PAGE}</style>")


def panels(key: str, *rendered: str) -> None:
    """The panels come from templates, which have escaped users' text."""
    _component(key=key, data={"html": "".join(rendered)})
