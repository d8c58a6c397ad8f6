"""Formulas with a node's own counts filled in, as data that becomes MathML or plain text."""

import re
import string
from collections.abc import Sequence
from typing import NamedTuple

from dtree_core.data.dataset import Floats
from dtree_core.explain import numbers
from dtree_core.trees.criteria import ENTROPY, ERROR, GINI, Impurity

MAX_TERMS = 12  # a longer sum is written with dots
SYMBOLS = {ENTROPY: "H", GINI: "Gini", ERROR: "Err"}
_SMALL_DIGITS = {"_": "₀₁₂₃₄₅₆₇₈₉", "^": "⁰¹²³⁴⁵⁶⁷⁸⁹"}


class Atom(NamedTuple):
    """`kind` is sign, name, notation, number, result, fraction, squared, log or words."""

    kind: str
    text: str = ""
    under: str = ""  # a fraction's denominator
    opens: str = ""  # the line that works this number out


Term = list[Atom]  # a formula may wrap between its terms


def sign(text: str) -> Atom:
    return Atom("sign", text)


def symbol(text: str) -> Atom:
    return Atom("name", text)


def number(text: str, opens: str = "") -> Atom:
    return Atom("number", text, opens=opens)


def fraction(top: float, bottom: float, kind: str = "fraction") -> Atom:
    return Atom(kind, numbers.count(top), numbers.count(bottom))


def square_root(term: Term) -> Term:
    return [sign("√"), sign("("), *term, sign(")")]


def equals(text: str, result: bool = False) -> Term:
    return [sign("="), Atom("result" if result else "number", text)]


def series(terms: Sequence[Term], between: str, first: bool = False) -> list[Term]:
    """Terms with a sign between them and, if `first`, before them too."""
    if len(terms) > MAX_TERMS:
        terms = [*terms[: MAX_TERMS - 2], [symbol("⋯")], terms[-1]]
    return [[sign(between), *term] if i or first else term for i, term in enumerate(terms)]


def impurity_terms(impurity: Impurity, tally: Floats) -> list[Term]:
    """The right-hand side of an impurity's definition. Classes with no rows add nothing."""
    counts, total = [c for c in tally.tolist() if c], float(tally.sum())
    if impurity is ENTROPY:
        logs = [[fraction(c, total), Atom("log"), fraction(c, total)] for c in counts]
        return series(logs, "−", first=True)
    if impurity is GINI:
        squares = [[fraction(c, total, "squared")] for c in counts]
        return [[number("1")], *series(squares, "−", first=True)]
    assert impurity is ERROR
    return [[number("1"), sign("−"), fraction(max(counts), total)]]


def impurity_formula(name: Term, impurity: Impurity, tally: Floats, result: Term) -> list[Term]:
    return [name, *impurity_terms(impurity, tally), result]


def scripts(text: str) -> list[tuple[str, str, str]]:
    """A book's symbol in parts: some text, then `_`, `^` or nothing, and then its script."""
    return [part for part in re.findall(r"(.*?)(?:([_^])\{(.*?)\}|$)", text) if any(part)]


def _plain_script(mark: str, script: str) -> str:
    if script.isdecimal():
        return script.translate(str.maketrans(string.digits, _SMALL_DIGITS[mark]))
    return mark + script


def _plain_atom(atom: Atom) -> str:
    if atom.kind == "log":
        return "log₂"
    if atom.kind == "notation":
        return "".join(text + _plain_script(*script) for text, *script in scripts(atom.text))
    if not atom.under:
        return atom.text
    fraction = "/".join(f"({text})" if " " in text else text for text in (atom.text, atom.under))
    return f"({fraction})²" if atom.kind == "squared" else fraction


def plain(terms: Sequence[Term]) -> str:
    """A formula as plain text."""
    text = " ".join(_plain_atom(atom) for term in terms for atom in term)
    return text.replace("( ", "(").replace(" )", ")").replace(" ,", ",")
