"""Held-out rows, folds, scores and printed trees under `like="sklearn"`, against scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import check_cv, cross_val_score, train_test_split
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor, export_text

from dtree_core import fit
from dtree_core.evaluation.holdout import make_folds

SEEDS = range(12)
LIMITS = {"max_depth": 3, "min_samples_leaf": 8}


def random_table(seed):
    """Odd seeds are regression. Row weights keep features from tying, which chance settles."""
    random = np.random.RandomState(seed)
    n = random.randint(61, 140)
    table = pd.DataFrame(random.rand(n, 2).round(4), columns=["a", "b"])
    table["kind"] = random.choice(["red", "green", "blue", "grey"], n)
    y = table["a"] + table["b"] ** 2 + (table["kind"] == "green") + random.rand(n)
    classes = np.array(["low", "mid", "high"])[np.digitize(y, [1.1, 2.0])]
    return table.assign(w=0.5 + random.rand(n), y=y if seed % 2 else classes)


def estimator(seed):
    return (DecisionTreeRegressor if seed % 2 else DecisionTreeClassifier)(**LIMITS)


def features(table):
    return pd.get_dummies(table[["a", "b", "kind"]])


@pytest.mark.parametrize("seed", SEEDS)
def test_the_test_rows_are_those_of_train_test_split(seed):
    table, share = random_table(seed), (0.2, 0.25, 0.3, 1 / 3)[seed % 4]
    roles = fit(table, like="sklearn", test=share, seed=seed * 21, max_depth=0).fitted.roles
    _, test = train_test_split(table, test_size=share, random_state=seed * 21)
    assert (roles["test"].row_numbers - 1).tolist() == sorted(test.index)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_folds_are_those_of_cross_val_score(seed):
    table, n_folds = random_table(seed), 2 + seed % 9
    fitted = fit(table, like="sklearn", folds=n_folds, max_depth=0).fitted
    expected = check_cv(n_folds, table["y"], classifier=seed % 2 == 0).split(table, table["y"])
    found = make_folds(fitted.data, fitted.tree.algorithm.holdout)
    assert [fold.held.tolist() for fold in found] == [held.tolist() for _, held in expected]


@pytest.mark.parametrize("seed", SEEDS)
def test_the_score_is_the_mean_of_cross_val_score_on_the_training_rows(seed):
    table, options = random_table(seed), {"test": 0.25, "seed": seed} if seed % 4 > 1 else {}
    model = fit(
        table, like="sklearn", weight="w", folds=5, cross_validate=True, **LIMITS, **options
    )
    x, y, w = features(table), table["y"], table["w"]
    if options:
        x, _, y, _, w, _ = train_test_split(x, y, w, test_size=0.25, random_state=seed)
    scoring = "neg_root_mean_squared_error" if seed % 2 else None
    scores = cross_val_score(estimator(seed), x, y, scoring=scoring, params={"sample_weight": w})
    assert model.scores["cross_validated"] == pytest.approx(abs(scores.mean()), rel=1e-12)


@pytest.mark.parametrize("categories", ["one-hot", "ordinal"])
@pytest.mark.parametrize("seed", SEEDS)
def test_the_tree_is_printed_as_export_text_prints_it(seed, categories):
    table = random_table(seed)
    x = features(table)
    if categories == "ordinal":
        x = table[["a", "b"]].assign(kind=pd.Categorical(table["kind"]).codes)
    model = fit(table, like="sklearn", weight="w", categories=categories, **LIMITS)
    # Two one-hot columns tie at a node with only two values, and scikit-learn takes either.
    trees = (estimator(seed).set_params(random_state=state) for state in range(8))
    texts = (export_text(t.fit(x, table["y"], table["w"]), feature_names=x.columns) for t in trees)
    assert model.export("sklearn").decode() in texts
