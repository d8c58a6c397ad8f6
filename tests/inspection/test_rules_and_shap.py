"""Rules, flips and SHAP values, against naive references."""

import math
from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
import shap
from sklearn.tree import DecisionTreeRegressor

from dtree_core import fit, read_table
from dtree_core.draw.player.finished_tree import PathFrames, RuleFrames
from dtree_core.explain.translator import Translator
from dtree_core.inspection.rules import Interval, MergedPaths
from dtree_core.trees.rows import branches
from tests.seeded_models import (
    KIND,
    KINDS,
    SIZE,
    SIZES,
    X,
    Z,
    chain,
    every_case,
    grown,
    new_rows,
    outputs,
    table,
)

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def expected(tree, node, row, known):
    """The prediction from some columns alone, one node at a time."""
    if not (split := node.split):
        return tree.value(node)
    weights = [child.weight for child in node.children]
    if split.column in known:
        branch = branches(split, row[split.column].values)[0]
        if branch == split.n_branches and split.fallback:
            others = [
                (branches(s.split, row[s.split.column].values)[0], s)
                for s in split.fallback.surrogates
            ]
            said = [b ^ s.flipped for b, s in others if b < 2]
            left, right = (child.size for child in node.children)
            larger = None if left == right else int(right > left)
            branch = [*said, larger if split.fallback.larger else split.fallback.branch][0]
        if branch is None:
            return tree.value(node)
        if branch < split.n_branches:
            return expected(tree, node.children[branch], row, known)
    return np.average([expected(tree, c, row, known) for c in node.children], 0, weights)


@every_case
def test_shap_values_are_the_shapley_values_by_brute_force(case):
    model, rows = grown(case), new_rows(case)[:3]
    tree, n = model.tree, len(model.columns)
    features = tree.prepared(model.fitted.features(read_table(rows)))
    values, base = model.shap(rows)
    order = tree.class_order if model.classes else 0
    sets = [frozenset(s) for k in range(n + 1) for s in combinations(range(n), k)]
    for i in range(len(rows)):
        row = [column.take([i]) for column in features]
        worth = {s: expected(tree, tree.root, row, s)[order] for s in sets}
        for j in range(n):
            gains = (
                (worth[s | {j}] - worth[s]) / math.comb(n - 1, len(s)) for s in sets if j not in s
            )
            assert values[i, j] == pytest.approx(sum(gains) / n, abs=1e-9)
    assert base == pytest.approx(worth[frozenset()])


def test_shap_values_are_the_shap_packages_on_a_binary_tree():
    random = np.random.default_rng(0)
    x = pd.DataFrame(random.normal(size=(600, 6)), columns=list("abcdef"))
    y = x.a * x.b + x.c + random.normal(size=600)
    peer = shap.TreeExplainer(DecisionTreeRegressor(min_samples_leaf=15).fit(x, y))
    values, base = fit(x.assign(y=y), like="sklearn", min_samples_leaf=15).shap(x)
    assert np.allclose(values, peer.shap_values(x)) and np.allclose(base, peer.expected_value)


def test_a_chain_2000_deep_is_explained():
    model = chain()[1]
    values, base = model.shap({"x": 500})
    assert np.allclose([base, values[0, 0]], np.array([[1001, 1000], [1000, -1000]]) / 2001)
    assert model.flip({"x": 500})["x"] in (499.5, 500.5)


@every_case
def test_merged_rules_select_exactly_their_leafs_rows(case):
    tree = grown(case).tree
    raw = grown(case).fitted.features(read_table(table(case, gaps=0)))
    features = tree.prepared(raw)
    whole = {n: set(r.indices[r.shares == 1]) for n, r, _ in tree.visit(raw)}
    met = set()
    selected = {leaf: set(range(70)) for leaf in tree.leaves()}
    for leaf, rows in selected.items():
        for column, condition in MergedPaths(tree).to(leaf).conditions.items():
            holds = condition.holds if isinstance(condition, Interval) else condition.__contains__
            rows &= {i for i, x in enumerate(features[column].values) if holds(x)}
        assert rows <= whole.get(leaf, set()) and not rows & met
        met |= rows
    if tree.algorithm.categories != "subsets":  # where a value can have no branch
        assert len(met) == 70


def test_a_rule_merges_its_bounds_and_gives_support_and_confidence():
    model = fit(pd.DataFrame({"x": [2, 2, 4, 6, 6, 6, 8, 8], "y": list("aabbbaaa")}), max_depth=2)
    assert "2. If 3 < x ≤ 7, then y = b. Support 50.0% (4 rows), confidence 75.0%." in model.rules()


@every_case
def test_the_flip_flips_and_no_fewer_columns_would(case):
    model = grown(case)
    grid = {X: np.arange(-30, 31) / 10, Z: np.arange(-1, 18) / 8, KIND: KINDS, SIZE: SIZES}

    def differs(rows, row):
        new, old = model.predict(pd.DataFrame(rows)), model.predict(row)[0]
        return new != old if model.classes else ~np.isclose(new, old, rtol=1e-12, atol=0)

    for row in new_rows(case)[:5].to_dict("records"):
        changes = model.flip(row)
        assert bool(changes) == (model.n_leaves > 1)
        assert not changes or differs([row | changes], row).all()
        fewer = [
            row | dict(zip(names, values, strict=True))
            for names in combinations(grid, max(len(changes) - 1, 0))
            for values in product(*map(grid.get, names))
        ]
        assert not differs(fewer, row).any()


def test_a_walk_says_when_a_gap_was_filled():
    model = fit(pd.DataFrame({"x": [1, 2, 6], "y": list("aab")}), gaps="fill")
    row = [replace(model.fitted.template.features[0], values=np.array([np.nan]))]
    explanation = PathFrames(model.tree, row, Translator()).window("0")["frames"]["0"]["slots"][
        "story"
    ]
    assert "x is missing and is filled with 3, so it takes “≤ 4”." in explanation


def test_the_flip_takes_the_shorter_way():
    model = fit(pd.DataFrame({"x": range(10), "y": list("aabbbbbbaa")}))
    assert (model.flip({"x": 3}), model.flip({"x": 6})) == ({"x": 1}, {"x": 8})


@every_case
def test_a_walk_ends_on_the_prediction_and_every_slide_is_told(case):
    model, tr = grown(case), Translator("en" if case % 2 else "zh")
    rows = new_rows(case)[1:3]
    raw = model.fitted.features(read_table(rows))
    for i, values in enumerate(outputs(model, rows)):
        walk = PathFrames(model.tree, [replace(c, values=c.values[[i]]) for c in raw], tr)
        explanation = walk.window(str(walk.last))["frames"][str(walk.last)]["slots"]["story"]
        assert (
            f"{values.max() * 100:.1f}" if model.classes else walk.names.mean(values[0])
        ).removesuffix(".0") in explanation
    assert RuleFrames(model.tree, tr).window("0")["frames"]
