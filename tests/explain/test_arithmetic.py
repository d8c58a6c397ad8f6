"""A student who works a printed line by hand gets its printed result."""

import math
import re
from fractions import Fraction
from itertools import combinations, islice

import pytest

from dtree_core import steps
from tests.trees.support import (
    ALGORITHMS,
    SMALL_SAMPLES,
    frame,
    of_kind,
    random_rows,
    smooth_table,
    task,
)

NUMBER = r"\d+(?:\.\d+)?"
FORMULA = re.compile(rf"(?:: |: [^:=]+ = )((?:[\d./()²−+× ]|log₂)+) = (−?{NUMBER})$")
SUMMARY = {
    "Entropy after": "entropy",
    "Gain": "gain",
    "Split info": "split_info",
    "Gain ratio": "gain_ratio",
    "Gini after": "gini",
    "Gini gain": "gini_gain",
    "Error after": "error",
    "Error gain": "error_gain",
    "SSE after": "sse",
    "SSE removed": "sse_gain",
    "MSE after": "squared_error",
    "MSE removed": "squared_error_gain",
}


def by_hand(formula):
    code = re.sub(rf"log₂ ({NUMBER}/{NUMBER})", r"* log(\1)", formula)
    code = re.sub(NUMBER, r"F('\g<0>')", code).translate(
        str.maketrans({"−": "-", "×": "*", "²": "**2"})
    )
    return eval(code, {"F": Fraction, "log": lambda x: Fraction(math.log2(x))})


def rounds_to(exact, text):
    """A half goes up."""
    half = Fraction(1, 2 * 10 ** len(text.partition(".")[2]))
    return -half <= exact - Fraction(text.replace("−", "-")) < half


def check_formulas(trace):
    """Check every formula of the steps at nodes of whole rows, and count them."""
    checked, whole = 0, {}
    for step in trace:
        if step.kind == "open":
            counts = step.to_dict().get("counts", {}).values()
            whole[step.node] = all(n == round(n) for n in [step.rows, *counts])
        if step.kind not in ("open", "candidate") or not whole[step.node]:
            continue
        for line in str(step).splitlines()[1:]:
            if match := FORMULA.search(line):
                assert rounds_to(by_hand(match[1]), match[2]), f"step {step.step}: {line}"
                checked += 1
            elif re.search(rf": .*= −?{NUMBER}$", line) and "p-value" not in line:
                assert "⋯" in line or "Σ" in line, f"not understood: {line}"
    return checked


def summary(step):
    entries = (entry.strip().rsplit(" ", 1) for entry in str(step).splitlines()[-1].split(" · "))
    return {SUMMARY[label]: text for label, text in entries}


@pytest.mark.parametrize(
    ("formula", "result", "right"),
    [
        ("0.940 − 0.694", "0.247", False),
        ("0.9403 − 0.6935", "0.247", True),
        ("− 5/14 log₂ 5/14 − 9/14 log₂ 9/14", "0.940", True),
        ("1 − (5/14)² − (9/14)²", "0.459", True),
        ("1/16", "0.062", False),
    ],
)
def test_working_by_hand_tells_right_from_wrong(formula, result, right):
    assert rounds_to(by_hand(formula), result) == right


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("sample", SMALL_SAMPLES)
def test_every_formula_of_a_small_sample_gives_its_result(sample, algorithm):
    assert check_formulas(steps(sample, algorithm=algorithm, detail="threshold")) >= 5


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("sample", ["iris", "penguins", "titanic"])
def test_the_formulas_of_a_large_sample_give_their_results(sample, algorithm):
    assert check_formulas(islice(steps(sample, algorithm=algorithm), 100)) >= 20


@pytest.mark.parametrize("criterion", ["gain-ratio", "gini", "error", "squared-error"])
def test_every_formula_of_a_random_table_gives_its_result(criterion):
    checked = 0
    for seed in range(9):
        rows = random_rows(seed, regression=criterion == "squared-error", gaps=0)
        options = {"task": task(rows), "algorithm": ALGORITHMS[seed % 3], "criterion": criterion}
        checked += check_formulas(steps(frame(rows), **options))
    assert checked > 100


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize(
    "table",
    ["watermelon_3", "watermelon_2_missing", "titanic", "regression_10", smooth_table(0, 40, 0)],
    ids=lambda table: table if isinstance(table, str) else "small numbers",
)
def test_printed_scores_are_true_and_differ_where_the_scores_do(table, algorithm):
    trace = list(steps(table, algorithm=algorithm, max_depth=3))
    for node in of_kind("open", trace):
        board = [(step.to_dict(), summary(step)) for step in of_kind("candidate", trace, node.node)]
        for scores, texts in board:
            for name, text in texts.items():
                half = 0.5 * 10.0 ** -len(text.partition(".")[2])
                assert abs(scores[name] - float(text)) <= half + 1e-12
                assert scores[name] < 1e-10 or float(text) > 0
        for (a, a_texts), (b, b_texts) in combinations(board, 2):
            for name in a_texts:
                assert (a_texts[name] != b_texts[name]) == (abs(a[name] - b[name]) > 1e-10)


@pytest.mark.parametrize("algorithm", ["id3", "cart"])
def test_a_columns_thresholds_print_differently_where_their_scores_differ(algorithm):
    name = "gain" if algorithm == "id3" else "gini"
    trace = steps("iris", algorithm=algorithm, detail="threshold", max_depth=1)
    seen = {}
    for step in of_kind("candidate", trace):
        if step.part is not None:
            score = getattr(step, name)
            assert abs(seen.setdefault((step.column, summary(step)[name]), score) - score) < 1e-10


def test_a_result_on_an_exact_half_follows_from_short_operands():
    """6/16 × 1/3 + 10/16 × 1/2 is 0.4375, but any rounding of 1/3 down gives 0.437."""
    table = frame([("p", y) for y in "AAAABB"] + [("q", y) for y in "AAAAABBBBB"])
    trace = list(steps(table, criterion="error"))
    assert check_formulas(trace)
    assert not re.search(r"\.\d{8}", "".join(map(str, trace)))
