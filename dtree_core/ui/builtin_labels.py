"""Streamlit's own controls, in the visitor's language."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import streamlit as st

from dtree_core.explain.translator import LANGUAGES, Translator, catalogue


@cache
def _component() -> Callable[..., object]:
    script = Path(__file__).with_suffix(".js").read_text("utf-8")
    return st.components.v2.component("dtree_own_words", js=script)


def reword(tr: Translator) -> None:
    """From any language, since the page outlasts a change of it."""
    keys = [key for key in catalogue("en") if key.startswith("streamlit.")]
    own = catalogue(tr.lang)
    table = {
        catalogue(lang)[key]: own[key] for lang in LANGUAGES if lang != tr.lang for key in keys
    }
    _component()(
        key="own-words", data={"lang": tr.lang, "words": table, "browse": tr("data.browse")}
    )
