"""Marks the field's terms in a text, so that the player can say what each one means."""

import re
from functools import cache

from markupsafe import Markup, escape

from dtree_core.explain.translator import Translator, catalogue


@cache
def _terms(lang: str) -> tuple[re.Pattern[str], dict[str, str]]:
    """A pattern for every spelling, longest first, and the term that each spelling stands for."""
    names = {
        spelling.lower(): key.removeprefix("spelling.")
        for key, spellings in catalogue(lang).items()
        if key.startswith("spelling.")
        for spelling in spellings.split("|")
    }
    any_spelling = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    return re.compile(rf"(?<![A-Za-z_])({any_spelling})(?![A-Za-z_])", re.IGNORECASE), names


def meanings(tr: Translator) -> dict[str, str]:
    return {name: tr(f"meaning.{name}") for name in _terms(tr.lang)[1].values()}


def meaning_of(label: str, tr: Translator) -> str:
    """The meaning of a term as it is spelled on screen, or "" if it has none."""
    name = _terms(tr.lang)[1].get(label.lower())
    return tr(f"meaning.{name}") if name else ""


def with_terms(text: str, tr: Translator) -> Markup:
    """The text as HTML, with each term in a `dfn`."""
    pattern, names = _terms(tr.lang)
    pieces = pattern.split(text)  # every second one is a term
    return Markup("").join(
        Markup('<dfn data-term="{}">{}</dfn>').format(names[piece.lower()], piece)
        if i % 2 and piece.lower() in names
        else escape(piece)
        for i, piece in enumerate(pieces)
    )
