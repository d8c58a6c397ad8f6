"""Colours, marks, text sizes and templates: what every drawing shares."""

import html
import json
import tomllib
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from itertools import accumulate
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from dtree_core.data.dataset import Floats
from dtree_core.data.paths import HOME
from dtree_core.draw.terms import meanings, with_terms
from dtree_core.explain import numbers
from dtree_core.explain.formulas import scripts

# Okabe and Ito's colour-blind-safe palette. With a mark each, 56 classes all look different.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#c9b800", "#8c8c8c")
MARKS = "●▲■◆▼★✚"
# The same marks, as Plotly names them.
SYMBOLS = ("circle", "triangle-up", "square", "diamond", "triangle-down", "star", "cross")
# And as SVG paths, of radius 1.
SHAPES = (
    "M-1 0a1 1 0 0 0 2 0a1 1 0 0 0-2 0z",
    "M0-1.2L1.15.85H-1.15z",
    "M-.9-.9H.9V.9H-.9z",
    "M0-1.2L1.2 0L0 1.2L-1.2 0z",
    "M0 1.2L1.15-.85H-1.15z",
    "M0-1.3L.35-.45L1.25-.4L.55.2L.75 1.05L0 .6L-.75 1.05L-.55.2L-1.25-.4L-.35-.45z",
    "M-.4-1.1H.4V-.4H1.1V.4H.4V1.1H-.4V.4H-1.1V-.4H-.4z",
)
ACCENT, GREY = "#8250df", "#8a93a3"  # neither is a class's colour
YES = {"yes", "y", "true", "t", "1", "+", "positive", "是", "有", "对"}
NO = {"no", "n", "false", "f", "0", "-", "negative", "否", "无", "错"}
UP, DOWN = "#d55e00", "#0072b2"


@cache
def theme() -> dict[str, dict[str, str]]:
    """The app's "light" and "dark" colours, for files that are shown without it."""
    return dict(tomllib.loads((HOME / ".streamlit" / "config.toml").read_text("utf-8"))["theme"])


@dataclass(frozen=True)
class Palette:
    """The colour and the mark of each class. "Yes" looks the same in every table, as does "no"."""

    is_swapped: bool = False  # the first of two classes takes the second look

    @classmethod
    def of(cls, classes: Sequence[str]) -> "Palette":
        if len(classes) != 2:
            return cls()
        first, second = (name.casefold() for name in classes)
        return cls(first in YES or second in NO)

    def _pick(self, looks: Sequence[str], label: int) -> str:
        return looks[(label ^ self.is_swapped) % len(looks)]

    def colour(self, label: int) -> str:
        return self._pick(COLOURS, label)

    def mark(self, label: int) -> str:
        return self._pick(MARKS, label)

    def symbol(self, label: int) -> str:
        return self._pick(SYMBOLS, label)

    def shape(self, label: int) -> str:
        return self._pick(SHAPES, label)

    def bar(self, tally: Floats) -> list[tuple[str, float, float]]:
        """For each class present: its colour, and the start and length of its part of a bar."""
        shares = (tally / (tally.sum() or 1)).tolist()
        starts = [0.0, *accumulate(shares)]
        return [(self.colour(k), starts[k], share) for k, share in enumerate(shares) if share]


def _em(character: str) -> float:
    if unicodedata.east_asian_width(character) in "WF":
        return 1.0
    if character in " .,:;·iljtfr'|()":
        return 0.32
    if character in "MWmw@%":
        return 0.85
    return 0.66 if character.isupper() else 0.55


def width(text: str, size: float) -> float:
    """About how wide text is. The server may not have the browser's fonts, so it cannot measure."""
    return size * sum(map(_em, text))


def shorten(text: str, ems: float) -> str:
    """One line of at most about this width."""
    text = " ".join(text[:400].split())
    used = 0.0
    for end, character in enumerate(text):
        used += _em(character)
        if used > ems:
            return text[: max(end - 1, 1)] + "…"
    return text


def chart_text(text: str, ems: float) -> str:
    """A user's text, shortened and escaped, since Plotly reads tags in its labels."""
    return html.escape(shorten(text, ems), quote=False)


_templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    auto_reload=False,
    trim_blocks=True,
    lstrip_blocks=True,
    undefined=jinja2.StrictUndefined,
)
_templates.globals |= {"palette": Palette.of, "theme": theme, "meanings": meanings, "width": width}
_templates.globals["scripts"] = scripts
_templates.filters |= {"count": numbers.count, "px": lambda x: f"{x:.1f}".removesuffix(".0")}
_templates.filters["json"] = partial(json.dumps, ensure_ascii=False)
_templates.globals["percent"] = numbers.percent
_templates.filters["percent"] = "{:.2%}".format

# These small parts recur so often that drawing each anew would take a third of a frame's time.
_parts: Any = _templates.get_template("macros.html").module
_maths = lru_cache(maxsize=4096)(_parts.maths)
_class_mark = cache(_parts.class_mark)
_templates.globals["maths"] = lambda term: _maths(tuple(term))
_templates.globals["class_mark"] = lambda classes, label: _class_mark(Palette.of(classes), label)
_templates.filters["terms"] = with_terms


def render(template: str, /, **values: Any) -> Markup:
    return Markup(_templates.get_template(template).render(values))
