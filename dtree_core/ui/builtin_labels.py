"""Translating the labels of Streamlit's own controls."""

from dtree_core.explain.translator import LANGUAGES, Translator, catalogue
from dtree_core.ui.widgets import script_component


def translate_builtin_labels(tr: Translator) -> None:
    """Translate from every other language, since the page outlasts a change of language."""
    keys = [key for key in catalogue("en") if key.startswith("streamlit.")]
    others = [catalogue(lang) for lang in LANGUAGES if lang != tr.lang]
    words = {other[key]: catalogue(tr.lang)[key] for other in others for key in keys}
    data = {"lang": tr.lang, "words": words, "browse": tr("data.browse")}
    script_component("dtree_own_words", "builtin_labels.js")(key="own-words", data=data)
