"""Slow ways to score and prune, which predict every row afresh at every turn."""

from dataclasses import replace
from fractions import Fraction

import numpy as np

from dtree_core import fit, read_table
from dtree_core.data.preprocessing.prepare import prepare
from dtree_core.evaluation.holdout import make_folds
from dtree_core.trees.options import Options
from tests import naive
from tests.trees.support import frame, random_rows, task


def folds(data, holdout):
    return [fold.split(data) for fold in make_folds(data, holdout)]


def dataset(source, **options):
    return prepare(read_table(source), **options)


def names(data):
    return data.row_names.texts()


def random_data(seed, regression=False, gaps=0.0, weights=False):
    rows = next(
        r for i in range(99) if len(r := random_rows(f"{seed} {i}", regression, gaps, 50)) > 24
    )
    data = dataset(frame(rows), task=task(rows))
    heavy = np.random.default_rng(len(rows)).integers(1, 4, len(rows)) * 1.0
    return replace(data, weights=heavy) if weights else data


def loss(tree, data):
    """The weighted share of rows that are wrong, or the weighted mean squared error."""
    said, y = tree.predict(data.features), data.target.values
    wrong = tree.majority(said) != y if data.classes else (said[:, 0] - y) ** 2
    return np.average(wrong, weights=data.weights)


def regrown(data, settings, k=3):
    """Losses [fold, setting] and their means, from a `fit` for each.

    The mean is over all rows or, as in scikit-learn, over the folds.
    """
    like = settings[0].get("like")
    parts = folds(data, Options(like=like, folds=k).resolve(data).holdout)
    table = [[loss(fit(rows, **one).tree, held) for one in settings] for rows, held in parts]
    weights = None if like == "sklearn" else [held.weight for _, held in parts]
    return np.array(table), np.average(table, 0, weights)


class Pruner:
    """Prunes the naive tree. Rows come with their weights."""

    def __init__(self, table, train, validation, **options):
        self.learner = naive.Learner(table, **options)
        self.root, self.validation = self.learner.grow(train), validation
        self.verdicts = []  # whether cut, and the whole tree's loss as a leaf and as a subtree

    def loss(self):
        total = 0
        for row, weight in self.validation:
            value = self.root.predict(row)
            if self.learner.classes:
                total += weight * (self.learner.label(value) != row[-1])
            else:
                total += weight * (value[0] - Fraction(row[-1])) ** 2
        return total

    def judge(self, node, cuts):
        children, as_subtree = node.children, self.loss()
        node.children = []
        as_leaf = self.loss()
        cut = cuts(as_leaf, as_subtree)
        node.children = [] if cut else children
        self.verdicts.append((cut, float(as_leaf), float(as_subtree)))

    def reduced_error(self, strict):
        levels = [[self.root]]
        while below := [child for node in levels[-1] for child in node.children]:
            levels.append(below)
        for node in [node for level in reversed(levels) for node in level if node.children]:
            self.judge(node, lambda leaf, subtree: leaf < subtree if strict else leaf <= subtree)

    def pre(self):
        branches = {id(node): node.children for node in self.root.walk()}
        for node in list(self.root.walk()):
            node.children = []

        def try_split(node):
            node.children = branches[id(node)]
            if node.children:
                self.judge(node, lambda leaf, subtree: leaf <= subtree)
            for child in node.children:
                try_split(child)

        try_split(self.root)
