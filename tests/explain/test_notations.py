"""Each book's symbols, which change nothing else."""

import re

import pytest

from dtree_core import fit, steps
from dtree_core.explain.notations import NOTATIONS
from dtree_core.trees import options


def worked(sample, **given):
    return "\n".join(map(str, steps(sample, algorithm="c45", **given)))


@pytest.mark.parametrize(
    ("sample", "notation", "symbols"),
    [
        ("watermelon_2", "zhou", ["Ent(D) =", "Ent(D¹) =", "Gain(D, a) =", "IV(a) ="]),
        ("watermelon_2_missing", "zhou", ["Ent(D̃) ="]),
        ("loan", "li-hang", ["H(D) =", "H(D|A) =", "g(D, A) =", "g_R(D, A) ="]),
        ("play_tennis", "mitchell", ["Entropy(S) =", "Gain(S, A) ="]),
        ("buys_computer", "han", ["Info(D) =", "Info_A(D) =", "Gain(A) ="]),
        ("tax_cheat", "tan", ["Entropy(parent) =", "I(children) =", "Δ_info ="]),
    ],
)
def test_a_books_sample_opens_in_its_notation(sample, notation, symbols):
    text, plain = worked(sample), worked(sample, notation="plain")
    assert text == worked(sample, notation=notation) and all(x in text for x in symbols)
    assert not any(x in plain for x in symbols)
    assert re.findall(r"\d[\d./]*", text) == re.findall(r"\d[\d./]*", plain)


def test_the_option_offers_every_notation():
    assert ("plain", *NOTATIONS) == options.NOTATIONS


@pytest.mark.parametrize("notation", NOTATIONS)
def test_symbols_are_plain_latex(notation):
    model = fit("watermelon_2_missing", algorithm="c45", max_depth=1, notation=notation)
    for formula in re.findall(r"\$(.*)\$", model.export("markdown").decode()):
        assert formula.isascii() and formula.count("{") == formula.count("}")
        assert not re.search(r"(?<!\\)_[a-z]", formula)
