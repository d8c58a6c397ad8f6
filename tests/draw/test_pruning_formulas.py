"""A student who works a printed line of a pruning step by hand gets its printed result."""

import math
import re
from fractions import Fraction

import pytest

from dtree_core import steps
from tests.explain.test_arithmetic import NUMBER, rounds_to

SIGNS = str.maketrans({"−": "-", "×": "*", "²": "**2", "√": "root"})
METHODS = {
    "pre": {"prune": "pre"},
    "reduced-error": {"prune": "reduced-error"},
    "pessimistic": {"prune": "pessimistic", "algorithm": "c45"},
    "impurity": {"ccp_alpha": 1e9},
    "errors": {"ccp_alpha": 1e9, "cost": "errors"},
    "weka": {"like": "weka", "confidence": 0.1},
    "rpart": {"like": "rpart", "min_samples_split": 3, "cp": 0.03},
}
TABLES = {
    "plain": ("noisy", {}),
    "gaps": ("titanic", {}),
    "weights": ("penguins", {"target": "island", "class_weight": "balanced"}),
    "regression": ("iris", {"target": "sepal_width"}),
    "grams": ("penguins", {"target": "body_mass_g"}),
    "weighted regression": ("iris", {"target": "sepal_length", "weight": "petal_width"}),
}


def by_hand(formula, known):
    code = re.sub(r"/(\dN²?)", r"/(\1)", formula)
    code = re.sub(r"(?<=[\dz])(?=[N√])", "×", code)
    code = re.sub(NUMBER, r"F('\g<0>')", code).translate(SIGNS)
    return eval(code, {"F": Fraction, "root": lambda x: Fraction(math.sqrt(x)), **known})


def check(step):
    """Work out each `formula = result`, with the letters that earlier ones gave. Count them."""
    known, checked = {}, 0
    for line in str(step).splitlines()[2:]:
        if " = " not in line or "⋯" in line:
            continue
        for equation in line.rpartition(": ")[2].split(", "):
            *sides, result = equation.split(" = ")
            letter = sides.pop(0) if re.fullmatch(r"[A-Za-z](\(\w+\))?", sides[0]) else None
            if letter and not sides:
                known[letter] = by_hand(result, known)
                continue
            exact = by_hand(sides[0], known) * (100 if result.endswith("%") else 1)
            assert rounds_to(exact, result.removesuffix("%")), str(step)
            checked += 1
    return checked


@pytest.mark.parametrize(
    ("table", "method"),
    [
        (table, method)
        for table in TABLES
        for method in METHODS
        if table in ("plain", "gaps", "weights") or method not in ("pessimistic", "weka")
    ],
)
def test_every_pruning_formula_gives_its_result(table, method):
    sample, options = TABLES[table]
    trace = steps(sample, detail="node", max_depth=6, **options, **METHODS[method])
    verdicts = [step for step in trace if step.kind in ("keep", "cut", "raise")]
    assert verdicts
    assert sum(map(check, verdicts)) >= len(verdicts)
