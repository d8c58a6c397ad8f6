"""Seeded tables with gaps and awkward names, and trees grown on them in every way."""

import warnings
from functools import cache

import numpy as np
import pandas as pd
import pytest

from dtree_core import fit

X, Z, KIND, SIZE, Y = 'x "1"', "密度\\n", "it's <b>", "select", "好瓜"
KINDS = ["a'b", 'c"d', "青绿", "e\\", "R&D; --", "2.50"]
SIZES = ["S", "M", "L"]
CLASSES = ["是", "no'", "<maybe>"]
RECIPES = {"ordinal": {SIZE: SIZES}, "bins": {X: "frequency:4"}, "target_encode": [KIND]}
EITHER = [
    {},
    {"algorithm": "id3"},
    {"categories": "one-vs-rest"},
    {"like": "sklearn"},
    {"like": "sklearn", "categories": "ordinal"},
    {"like": "rpart", "min_samples_split": 4, "cp": 0.0},
    {"like": "rpart", "min_samples_split": 4, "cp": 0.0, **RECIPES},
    {"gaps": "fill", **RECIPES},
    {"gaps": "drop", "weight": "w"},
    {"algorithm": "c45", **RECIPES},
    {"like": "sklearn", "max_leaf_nodes": 8, **RECIPES},
    {"prune": "reduced-error", "validation_rows": "1-20", "test": 0.2},
    {"prune": "cost-complexity", "folds": 3, "force": [Z]},
    {"max_depth": 0},
]
CASES = [(False, each) for each in EITHER] + [(True, each) for each in EITHER]
CASES += [
    (False, {"like": "weka"}),
    (False, {"algorithm": "id3", "gaps": "fill", "prune": "pessimistic"}),
    (False, {"class_weight": "balanced", "weight": "w", "keep_case": True}),
    (False, {"class_weight": {"是": 3}, "prune": "pre"}),
]
every_case = pytest.mark.parametrize("case", range(len(CASES)))


def table(seed, n=70, numbers=False, gaps=0.12):
    random = np.random.default_rng(seed)
    x, z = random.normal(size=n).round(1), random.integers(0, 9, n) / 4
    kind, size = random.integers(0, 6, n), random.integers(0, 3, n)
    y = x + z + kind % 3 - size + random.normal(0, 0.5, n)
    frame = pd.DataFrame({X: x, Z: z, KIND: np.take(KINDS, kind), SIZE: np.take(SIZES, size)})
    frame = frame.mask(random.random(frame.shape) < gaps)
    frame["w"] = random.integers(1, 5, n) / 2
    frame[Y] = y if numbers else np.take(CLASSES, np.digitize(y, [0.3, 1.7]))
    return frame


def new_rows(seed, n=60):
    """With more gaps, unseen values, values on thresholds, and a row with nothing in it."""
    rows = table(seed + 1000, n, gaps=0.25).drop(columns=["w", Y])
    rows.loc[::7, KIND] = "unseen"
    rows.loc[1::2, Z] += 0.125
    rows.loc[0] = np.nan
    return rows


@cache
def grown(case):
    numbers, options = CASES[case]
    frame = table(case, numbers=numbers)
    return fit(frame if "weight" in options else frame.drop(columns="w"), **options)


def outputs(model, rows):
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        return model.predict_proba(rows) if model.classes else model.predict(rows)[:, None]


@cache
def chain():
    frame = pd.DataFrame({"x": np.arange(2001) / 2, "y": ["A", "B"] * 1000 + ["A"]})
    return frame, fit(frame)
