"""Formulas and tables as LaTeX."""

import re
from collections.abc import Sequence
from functools import lru_cache

from dtree_core.explain.formulas import SYMBOLS, Atom, Term
from dtree_core.explain.workings import Working

_COMMANDS = {
    "−": "-",
    "×": r"\times ",
    "⋯": r"\cdots ",
    "Σ": r"\sum ",
    "χ": r"\chi ",
    "ȳ": r"\bar{y}",
    "²": "^2",
    "ₜ": "_t",
    "₂": "_2",
    "%": r"\%",
    ",": r",\;",
}
_UPRIGHT = re.compile("|".join(name for name in SYMBOLS.values() if len(name) > 1))
_SHAPES = {
    "fraction": r"\frac{{{0}}}{{{1}}}",
    "squared": r"\left(\frac{{{0}}}{{{1}}}\right)^2",
    "log": r"\log_2",
    "result": r"\mathbf{{{0}}}",
}
# In text. The signs that conditions use are maths, which needs no package.
_TEXT = {mark: f"\\{mark}" for mark in "#$%&_{}"}
_TEXT |= {
    "\\": r"$\backslash$",
    "^": r"$\hat{}$",
    "~": r"$\sim$",
    "|": "$|$",
    "<": "$<$",
    ">": "$>$",
}
_TEXT |= {"≤": r"$\le$", "≥": r"$\ge$", "≠": r"$\ne$", "∈": r"$\in$", "−": "$-$", "·": r"$\cdot$"}
_TEXT |= {"α": r"$\alpha$", "×": r"$\times$", "[": "{[}", "*": "{*}"}  # \\ would take the last two


def latex_text(text: str) -> str:
    """Anyone's words, so that they print as they are."""
    return " ".join(text.split()).translate(str.maketrans(_TEXT))


def _symbols(text: str) -> str:
    text = _UPRIGHT.sub(r"\\mathrm{\g<0>}", text).replace("log", r"\log")
    return text.translate(str.maketrans(_COMMANDS))


def _notation(text: str) -> str:
    """Words are upright, and single letters are italic."""
    text = re.sub(r"[A-Za-z]{2,}(?:[_ ][A-Za-z]+)?", r"\\mathrm{\g<0>}", text)
    text = re.sub(r"_(?!\{)|(?<=[a-z]) ", r"\\\g<0>", text)
    text = re.sub("(.)\u0303", r"\\tilde{\1}", text)
    return text.replace("Δ", r"\Delta ").replace("|", r"\mid ")


@lru_cache(maxsize=4096)
def _atom(atom: Atom) -> str:
    """It holds only numbers and our symbols, so nothing needs escaping."""
    if atom.kind == "notation":
        return _notation(atom.text)
    return _SHAPES.get(atom.kind, "{0}").format(_symbols(atom.text), _symbols(atom.under))


def latex(terms: Sequence[Term]) -> str:
    text = " ".join(_atom(atom) for term in terms for atom in term)
    return " ".join(re.sub(r"√ ?\((.*?)\)", r"\\sqrt{\1}", text).split())


def working_latex(working: Working) -> str:
    """Every line with its label, for amsmath. Empty if a line is a sentence and no formula."""
    if any(atom.kind == "words" for line in working.lines for atom in line.terms[0]):
        return ""
    lines = (rf"&\text{{{latex_text(x.label)}}} && {latex(x.terms)}" for x in working.lines)
    return "\\begin{align*}\n" + " \\\\\n".join(lines) + "\n\\end{align*}"


def table_latex(head: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """A name and then numbers on each row."""
    first, *rest = (" & ".join(map(latex_text, row)) + r" \\" for row in (head, *rows))
    start = rf"\begin{{tabular}}{{l{'r' * (len(head) - 1)}}}"
    return "\n".join([start, first, r"\hline", *rest, r"\end{tabular}"])
