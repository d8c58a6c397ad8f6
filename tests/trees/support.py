"""Random tables, and plain views of trees, for the engine's tests."""

import random

import numpy as np
import pandas as pd

ALGORITHMS = ["id3", "c45", "cart"]
CRITERIA = ["gain", "gain-ratio", "gini", "error", "squared-error"]
SMALL_SAMPLES = [
    "buys_computer",
    "contact_lenses",
    "golf_numeric",
    "loan",
    "play_tennis",
    "regression_10",
    "restaurant",
    "study_hours",
    "study_sleep",
    "tax_cheat",
    "watermelon_2",
    "watermelon_2_missing",
    "watermelon_3",
    "weather_weekend",
]


def random_rows(seed, regression=False, gaps=None, most=22):
    """A small mixed table with few distinct values, so that ties are common."""
    rng = random.Random(seed)
    n, n_classes = rng.randint(4, most), rng.randint(2, 4)
    gaps = rng.choice([0, 0.1, 0.3]) if gaps is None else gaps
    columns = []
    for _ in range(rng.randint(1, 4)):
        if rng.random() < 0.5:
            values = [x / 4 for x in rng.sample(range(-20, 20), rng.randint(2, 7))]
        else:
            values = rng.sample("pqrstu", rng.randint(2, 4))
        cells = [None if rng.random() < gaps else rng.choice(values) for _ in range(n - 1)]
        cells.insert(rng.randrange(n), values[0])
        columns.append(cells)
    targets = [0.0, 1.0, 2.5, -3.0, 7.0] if regression else rng.sample("ABCD", n_classes)
    ys = targets[:2] + [rng.choice(targets) for _ in range(n - 2)]
    return list(zip(*columns, ys, strict=True))


def frame(rows):
    """Columns x0, x1, … and y, typed so that nothing is left to the reader's guesses."""
    names = [*(f"x{i}" for i in range(len(rows[0]) - 1)), "y"]
    return pd.DataFrame(
        {
            name: pd.Series(cells, dtype="category" if str in map(type, cells) else float)
            for name, cells in zip(names, zip(*rows, strict=True), strict=True)
        }
    )


def task(rows):
    return "classification" if isinstance(rows[0][-1], str) else "regression"


def smooth_table(seed, n=120, classes=3):
    """Three noisy columns of distinct values, each exact in scikit-learn's 32-bit floats."""
    rng = np.random.default_rng(seed)
    table = pd.DataFrame({name: rng.permutation(n) / 4 for name in "abc"})
    signal = (table.a + table.b * table.c / (n / 4)) / n + rng.normal(0, 0.05, n)
    table["y"] = pd.qcut(signal, classes, labels=list("ABCDE")[:classes]) if classes else signal
    return table


def alternating(n):
    """Its tree is a chain: each split takes off one row."""
    return pd.DataFrame({"x": np.arange(n) / 2, "y": np.resize(["A", "B"], n)})


def of_kind(kind, trace, node=None):
    return [step for step in trace if step.kind == kind and node in (None, step.node)]


def shape(model):
    """Each node's depth, split and reason for being a leaf, parents first."""
    return [(node.depth, node.split, node.reason) for node in model.tree.root.walk()]


def unfold(trace):
    """The same walk from steps: for each node its first step, its candidates and its last step."""
    own, children = {}, {}
    for step in trace:
        if step.node not in own:
            children.setdefault(step.parent, []).append(step.node)
        if step.kind != "done":
            own.setdefault(step.node, []).append(step)
    stack = [0]
    while stack:
        node = stack.pop()
        yield own[node][0], of_kind("candidate", own[node]), own[node][-1]
        stack.extend(reversed(children.get(node, [])))
