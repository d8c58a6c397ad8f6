"""Seeded tables, and our trees in the terms of the programs that they are compared with."""

import random
import re

import numpy as np
import pandas as pd
from pytest import approx

from dtree_core import read_table
from dtree_core.data.dataset import Column, Dataset
from dtree_core.data.preprocessing.prepare import prepare
from dtree_core.trees.splits import ByValue

J48_MODES = {"default": {}, "-U": {"prune": "none"}, "-S": {"raising": False}}
RPART_SETTINGS = [
    {},
    {"cp": 0.0},
    {"cp": 0.03, "min_samples_split": 10},
    {"cp": 0.004, "min_samples_leaf": 4},
    {"criterion": "gain"},
]


def sample(name, complete=False):
    """A sample as the recorded programs were given it."""
    data = prepare(read_table(name))
    gaps = np.isnan([column.values for column in data.features]).any(0)
    return data.take(np.flatnonzero(~gaps)) if complete else data


def random_data(seed, regression=False, sizes=(8, 20, 60, 150), weighted=False):
    """Related columns of both kinds, with gaps. Only `random()` is stable across Pythons."""
    draw = random.Random(seed).random

    def pick(options):
        return options[int(draw() * len(options))]

    n, k, gaps = pick(sizes), pick([2, 2, 3, 4]), pick([0, 0.05, 0.15, 0.3])
    hidden = np.array([[draw() for _ in range(n)] for _ in range(2)])

    def noisy(signal, noise):
        return (signal + noise * np.array([draw() for _ in range(n)])) / (1 + noise)

    features = []
    for i in range(pick([2, 3, 4, 6])):
        x, levels = noisy(pick(hidden), pick([0.2, 1, 3])), pick([2, 3, 4, 6, 0, 0, 0, 0])
        x = np.floor(x * (levels or pick([6, 30, 1000]))) / (1 if levels else 8)
        x[1:][[draw() < gaps for _ in range(n - 1)]] = np.nan
        features.append(categories(f"x{i}", x) if levels else Column(f"x{i}", x))
    y = noisy((hidden[0] + abs(2 * hidden[1] - 1)) / 2, pick([0.1, 0.5, 1.5]))
    classes = y.argsort(kind="stable").argsort() * k // n
    target = Column("y", np.floor(y * 2**16) / 2**10) if regression else categories("y", classes)
    weights = np.array([0.5 + np.floor(draw() * 256) / 64 for _ in range(n)]) if weighted else None
    return Dataset(tuple(features), target, np.arange(n) + 1, weights=weights)


def categories(name, numbers):
    codes, values = pd.factorize(numbers)
    return Column(name, np.where(codes < 0, np.nan, codes), tuple(f"v{v:.0f}" for v in values))


def new_rows(data, n=30):
    """New mixtures of a table's values, a quarter of them gaps. Numbers fall on thresholds too."""
    draw, columns = random.Random(0).random, []
    for column in data.features:
        a, b = (column.values[[int(draw() * len(data)) for _ in range(n)]] for _ in range(2))
        values = np.where([column.numeric and draw() < 0.5 for _ in range(n)], (a + b) / 2, a)
        values[[draw() < 0.25 for _ in range(n)]] = np.nan
        columns.append(Column(column.name, values, column.labels))
    return tuple(columns)


def assert_j48_prints(tree, printed):
    """Each line has the same test, label and counts, to the decimals that J48 prints."""
    lines = [line for line in printed.splitlines() if re.search(r" (=|<=|>) |^: ", line)]
    nodes = list(tree.root.walk())[1:] or [tree.root]
    assert len(nodes) == len(lines)
    for node, line in zip(nodes, lines, strict=True):
        test, label, n, wrong = re.fullmatch(
            r"(.*?)(?:: (.*) \(([\d.]+)(?:/([\d.]+))?\))?", line
        ).groups()
        if node.parent:
            split = node.parent.split
            column = tree.data.features[split.column]
            start = "|   " * node.parent.depth + column.name
            if isinstance(split, ByValue):
                assert test == f"{start} = {column.labels[node.branch]}"
            else:
                test, _, threshold = test.rpartition(" ")
                assert test == f"{start} {('<=', '>')[node.branch]}"
                assert split.threshold == approx(float(threshold), abs=1e-6)
        assert label == (None if node.children else tree.data.classes[tree.label(node)])
        if label:
            counts = [node.weight, node.weight - node.tally.max()]
            assert counts == approx([float(n), float(wrong or 0)], abs=0.00501)
