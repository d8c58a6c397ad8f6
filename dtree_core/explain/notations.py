"""Each book's symbols for the measures. `_{x}` is a subscript, and `^{x}` a superscript."""

from typing import NamedTuple

from dtree_core.explain.formulas import SYMBOLS, Atom, Term, sign, symbol
from dtree_core.trees.criteria import Impurity


class Notation(NamedTuple):
    impurities: dict[str, str]  # the name of each function
    node: str  # its argument: the node's rows
    known: str  # those of them that have a value
    branch: str  # those of one branch, with # for its number
    measures: dict[str, str]  # a measure that the book has no symbol for is left out


NOTATIONS = {
    # Zhou Zhihua, Machine Learning, 4.2 and 4.4
    "zhou": Notation(
        {"entropy": "Ent"},
        "D",
        "D̃",
        "D^{#}",
        {
            "gain": "Gain(D, a)",
            "split_info": "IV(a)",
            "gain_ratio": "Gain_ratio(D, a)",
            "gini": "Gini_index(D, a)",
        },
    ),
    # Li Hang, Statistical Learning Methods, 5.2 and 5.5
    "li-hang": Notation(
        {},
        "D",
        "D̃",
        "D_{#}",
        {
            "entropy": "H(D|A)",
            "gain": "g(D, A)",
            "split_info": "H_{A}(D)",
            "gain_ratio": "g_{R}(D, A)",
            "gini": "Gini(D, A)",
        },
    ),
    # Mitchell, Machine Learning, 3.4.1 and 3.7.3
    "mitchell": Notation(
        {"entropy": "Entropy"},
        "S",
        "S̃",
        "S_{#}",
        {
            "gain": "Gain(S, A)",
            "split_info": "SplitInformation(S, A)",
            "gain_ratio": "GainRatio(S, A)",
        },
    ),
    # Han, Kamber and Pei, Data Mining: Concepts and Techniques, 8.2.2
    "han": Notation(
        {"entropy": "Info"},
        "D",
        "D̃",
        "D_{#}",
        {
            "entropy": "Info_{A}(D)",
            "gain": "Gain(A)",
            "split_info": "SplitInfo_{A}(D)",
            "gain_ratio": "GainRatio(A)",
            "gini": "Gini_{A}(D)",
            "gini_gain": "ΔGini(A)",
        },
    ),
    # Tan, Steinbach, Karpatne and Kumar, Introduction to Data Mining, 3.3.3
    "tan": Notation(
        {"entropy": "Entropy", "error": "Error"},
        "parent",
        "known",
        "v_{#}",
        {
            **dict.fromkeys(["entropy", "gini", "error"], "I(children)"),
            **dict.fromkeys(["gini_gain", "error_gain"], "Δ"),
            "gain": "Δ_{info}",
            "split_info": "Split Info",
            "gain_ratio": "Gain ratio",
        },
    ),
}


def impurity_symbol(
    notation: str, impurity: Impurity, branch: int | None = None, known: bool = False
) -> Term:
    """`H =`, or as in `Ent(D¹) =`. It is of the node, its `known` rows, or a branch."""
    book = NOTATIONS.get(notation)
    if not book:
        return [symbol(SYMBOLS[impurity]), sign("=")]
    rows = book.known if known else book.node
    if branch is not None:
        rows = book.branch.replace("#", str(branch + 1))
    function = book.impurities.get(impurity.name, SYMBOLS[impurity])
    return [Atom("notation", f"{function}({rows})"), sign("=")]


def measure_symbol(notation: str, measure: str) -> list[Term]:
    """As in `Gain(D, a) =`, or nothing."""
    book = NOTATIONS.get(notation)
    if book and measure in book.measures:
        return [[Atom("notation", book.measures[measure]), sign("=")]]
    return []
