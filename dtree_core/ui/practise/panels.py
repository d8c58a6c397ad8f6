"""A column of panels that look like the player's, but have no steps."""

import streamlit as st

from dtree_core.teaching.panels import PANELS_CSS

_component = st.components.v2.component(
    "dtree_panels",
    html='<div class="player panels"></div>',
    css=PANELS_CSS,
    js="""export default ({ data, parentElement }) => {
      parentElement.querySelector(".panels").innerHTML = data.html;
      parentElement.querySelector(".story:only-child .detail")?.scrollTo(0, 1e6); // the last hint
    }""",
)


def panels(key: str, *rendered: str) -> None:
    """Draw panels of HTML. They come from templates, which have escaped the user's text."""
    _component(key=key, data={"html": "".join(rendered)})
