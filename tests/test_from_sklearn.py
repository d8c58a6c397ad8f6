"""`from_sklearn` gives that very tree. Every expected value is scikit-learn's."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_iris
from sklearn.ensemble import ExtraTreesRegressor, RandomForestClassifier, RandomForestRegressor
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from dtree_core import Refusal, fit, from_sklearn, load, steps
from dtree_core.training.out_of_fold import out_of_fold

IRIS = load_iris(return_X_y=True, as_frame=True)
PARAMETERS = {
    "splitter": ["random"],
    "max_features": [1, "sqrt", 0.6],
    "max_depth": [1, 3],
    "min_samples_split": [5, 0.2],
    "min_samples_leaf": [3, 0.1],
    "min_weight_fraction_leaf": [0.1],
    "max_leaf_nodes": [3, 7],
    "min_impurity_decrease": [0.01],
    "ccp_alpha": [0.005, 0.03],
}


def random_case(seed):
    """A fitted tree, and its rows: few values for many ties, and perhaps NaN and weights."""
    random = np.random.default_rng(seed)

    def pick(values):
        return values[random.integers(len(values))]

    n = pick([12, 25, 40])
    X = (random.normal(size=(n, 4)) * pick([1, 1e-3, 1e4])).round(pick([0, 1, 6]))
    X[:, 3] = pick([np.arange(n), X[:, 0], np.ones(n), X[:, 3], np.full(n, np.nan)])
    X[random.random(X.shape) < pick([0, 0, 0.2])] = np.nan
    given = {name: pick(values) for name, values in PARAMETERS.items() if random.random() < 0.2}
    if seed % 3:
        labels = pick([[3, 10, -1], [True, False], ["NA", "yes", "Yes"], [2.0, 1.0]])
        y = np.resize(labels, n)[random.permutation(n)]
        given["criterion"] = pick(["gini", "entropy", "log_loss"])
        given["class_weight"] = pick([None, None, "balanced", {labels[0]: 2.5}])
        tree = DecisionTreeClassifier(random_state=seed, **given)
    else:
        y = pick([random.normal(size=n), random.integers(4, size=n) * 1.1 + 7])
        tree = DecisionTreeRegressor(random_state=seed, **given)
    weights = pick([None, None, random.integers(4, size=n), random.random(n) + 0.1])
    return tree.fit(X.astype(pick([np.float32, np.float64])), y, weights), X, y, weights


def check_nodes(model, tree):
    nodes, ours = tree.tree_, model.tree
    assert (model.n_nodes, model.depth) == (nodes.node_count, nodes.max_depth)
    stack = [(ours.root, 0)]
    while stack:
        node, i = stack.pop()
        assert node.size == nodes.n_node_samples[i] and not node.forced
        assert node.weight == pytest.approx(nodes.weighted_n_node_samples[i])
        value = ours.value(node)[ours.class_order] if model.classes else ours.value(node)
        assert value == pytest.approx(nodes.value[i, 0], abs=1e-9)
        if node.split:
            assert node.split.threshold == nodes.threshold[i]
            stack += zip(
                node.children, (nodes.children_left[i], nodes.children_right[i]), strict=True
            )


def check_predictions(model, estimator, X):
    if is_classifier(estimator):
        assert model.predict_proba(X) == pytest.approx(estimator.predict_proba(X), abs=1e-9)
    else:
        assert model.predict(X) == pytest.approx(estimator.predict(X))


def check_case(seed, folder):
    tree, X, y, weights = random_case(seed)
    model = from_sklearn(tree, X, y, weights)
    model.save(folder / "tree.json", with_table=True)
    opened = load(folder / "tree.json")
    thresholds = tree.tree_.threshold[np.isfinite(tree.tree_.threshold)]
    edges = [np.nan, *thresholds, *np.nextafter(thresholds, np.inf), *thresholds * (1 + 1e-7)]
    new = np.vstack([X, np.random.default_rng(seed).choice(edges, (100, 4))])
    for each in (model, opened, fit(opened)):
        check_nodes(each, tree)
        check_predictions(each, tree, new)
    for step in steps(opened, detail="node", lang=("en", "zh")[seed % 2]):
        assert not re.search(r"you chose|你选定|\bnan\b|Its rounding can|可能是它的舍入", str(step))


@pytest.mark.filterwarnings("ignore:Classes tie")
@pytest.mark.parametrize("seed", range(45))
def test_it_is_that_very_tree_also_when_saved_and_grown_again(seed, tmp_path):
    check_case(seed, tmp_path)


def root_split(tree, X, y):
    return str(next(step for step in steps(from_sklearn(tree, X, y)) if step.kind == "split"))


def test_a_tie_is_said_to_be_broken_by_chance_whichever_side_wins():
    trees = [DecisionTreeClassifier(max_depth=1, random_state=i).fit(*IRIS) for i in range(6)]
    by_root = {tree.tree_.feature[0]: tree for tree in trees}
    assert len(by_root) == 2
    for feature, tree in by_root.items():
        text = root_split(tree, *IRIS)
        assert "by chance" in text and f"Split on {IRIS[0].columns[feature]}" in text


@pytest.mark.parametrize("given", [{"max_features": 1}, {"splitter": "random"}], ids=str)
def test_a_worse_split_names_its_cause_and_has_its_own_score(given):
    def gini_after(tree):
        return tree.tree_.impurity[1:] @ tree.tree_.n_node_samples[1:] / len(IRIS[1])

    best = gini_after(DecisionTreeClassifier(max_depth=1).fit(*IRIS))
    trees = (DecisionTreeClassifier(max_depth=1, random_state=i, **given) for i in range(20))
    tree = next(tree for tree in trees if gini_after(tree.fit(*IRIS)) > best + 0.01)
    text = root_split(tree, *IRIS)
    assert f"With {next(iter(given))}" in text
    assert f"is {gini_after(tree):.3f}" in text and f"at {best:.3f}" in text


def test_a_pure_node_that_rounding_split_is_split_here_too():
    X = np.random.default_rng(0).normal(size=(30, 2))
    targets = (np.where(X[:, 0] > 0, 100 + i / 7, 0.3) for i in range(1, 50))
    fits = ((DecisionTreeRegressor(random_state=0).fit(X, y), y) for y in targets)
    tree, y = next((tree, y) for tree, y in fits if tree.get_n_leaves() > 2)
    model = from_sklearn(tree, X, y)
    check_nodes(model, tree)
    assert "rounding error made" in "".join(map(str, steps(model)))


@pytest.mark.filterwarnings("ignore:Classes tie")
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(
    "forest",
    [
        RandomForestClassifier(),
        RandomForestClassifier(max_samples=0.5, min_samples_leaf=0.05),
        RandomForestClassifier(class_weight="balanced"),
        RandomForestClassifier(class_weight="balanced", bootstrap=False),
        RandomForestClassifier(class_weight="balanced_subsample"),
        RandomForestRegressor(max_depth=3),
        ExtraTreesRegressor(max_depth=3),
    ],
    ids=str,
)
def test_a_forests_member_finds_its_bootstrap_sample(forest, weighted):
    X, y = (part[30::2] for part in IRIS)
    y = y.map(dict(enumerate("abc"))) if is_classifier(forest) else y
    weights = np.arange(len(y)) % 3 + 0.5 if weighted else None
    member = clone(forest).set_params(n_estimators=2, random_state=0).fit(X, y, weights)[1]
    model = from_sklearn(member, X, y, weights)
    check_nodes(model, member)
    check_predictions(model, member, X.to_numpy())
    assert model.columns == tuple(X.columns)


def test_a_searched_pipeline_takes_raw_rows_but_its_saved_tree_does_not(tmp_path):
    table = pd.read_csv("datasets/penguins.csv").dropna()[::4]
    X, y = table[["island", "sex", "body_mass_g"]], table["species"]
    encoders = (OneHotEncoder(), ["island", "sex"]), (StandardScaler(), ["body_mass_g"])
    columns = make_column_transformer(
        *encoders, sparse_threshold=1, verbose_feature_names_out=False
    )
    pipeline = make_pipeline(columns, DecisionTreeClassifier(random_state=0))
    search = GridSearchCV(pipeline, {"decisiontreeclassifier__max_depth": [2, 3]}, cv=2).fit(X, y)
    model = from_sklearn(search, X, y)
    check_nodes(model, search.best_estimator_[-1])
    assert model.columns[:-1] == tuple(search.best_estimator_[0].get_feature_names_out()[:-1])
    assert model.predict(X).tolist() == search.predict(X).tolist()
    assert model.evaluate(table).accuracy == pytest.approx(search.score(X, y))
    model.save(tmp_path / "tree.json")
    with pytest.raises(Refusal, match=r"body_mass_g \(transformed\)"):
        load(tmp_path / "tree.json").predict(X)


def test_dummy_columns_of_booleans_are_numbers(tmp_path):
    table = pd.read_csv("datasets/play_tennis.csv")
    X, y = pd.get_dummies(table.iloc[:, 1:-1]), table.iloc[:, -1]
    tree = DecisionTreeClassifier(random_state=0).fit(X, y)
    from_sklearn(tree, X[X.columns[::-1]], y).save(tmp_path / "tree.json")
    assert load(tmp_path / "tree.json").predict(X).tolist() == tree.predict(X).tolist()


def test_pruning_it_gives_scikit_learns_pruned_tree():
    tree = DecisionTreeClassifier(max_features=2, random_state=3)
    model = from_sklearn(tree.fit(*IRIS), *IRIS)
    check_nodes(fit(model, ccp_alpha=0.02), clone(tree).set_params(ccp_alpha=0.02).fit(*IRIS))
    with pytest.warns(UserWarning, match="grown again"):
        fit(model, prune="reduced-error")


def test_ccp_alpha_is_shown_as_pruning():
    model = from_sklearn(DecisionTreeClassifier(ccp_alpha=0.02, random_state=0).fit(*IRIS), *IRIS)
    assert "cut" in [step.kind for step in steps(model, detail="node")]


def test_folds_do_not_follow_choices_that_were_made_on_every_row():
    tree = DecisionTreeClassifier(splitter="random", max_depth=2, random_state=0).fit(*IRIS)
    model = from_sklearn(tree, *IRIS)
    plain = fit(model.tree.data, like="sklearn", max_depth=2)
    ours, theirs = (out_of_fold(model.tree.data, each.tree.algorithm) for each in (model, plain))
    assert np.array_equal(ours, theirs)


def test_another_winner_of_a_class_tie_is_warned_of():
    X, y = [[0], [0]], ["10", "2"]
    with pytest.warns(UserWarning, match="Classes tie"):
        from_sklearn(DecisionTreeClassifier().fit(X, y), X, y)


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_what_cannot_be_shown_is_refused(lang):
    X, y = IRIS
    tree = DecisionTreeClassifier(max_depth=3, random_state=0).fit(X, y)
    cases = [
        ("other_rows", tree, X[1:], y[1:]),
        ("other_rows", tree, X, y[::-1]),
        ("other_rows", tree, X + 0.001, y),
        ("other_rows", tree, X, y + 1.5, np.full(len(y), 2)),
        ("one_per_row", tree, X, y[1:]),
        ("weights", tree, X, y, -np.ones(len(y))),
        ("lacks_columns", tree, X.iloc[:, 1:], y),
        ("columns", tree, X.to_numpy()[:, 1:], y),
        ("unreadable", tree, X.astype(str) + " cm", y),
        ("not_fitted", clone(tree), X, y),
        ("no_best", GridSearchCV(tree, {}), X, y),
        ("not_a_tree", LogisticRegression(), X, y),
        ("ensemble", RandomForestClassifier(), X, y),
        ("outputs", DecisionTreeRegressor().fit(X, X), X, X),
        ("criterion", DecisionTreeRegressor(criterion="absolute_error").fit(X, y), X, y),
        ("monotonic", DecisionTreeRegressor(monotonic_cst=[1, 0, 0, 0]).fit(X, y), X, y),
    ]
    for key, *arguments in cases:
        with pytest.raises(Refusal) as refusal:
            from_sklearn(*arguments, lang=lang)
        assert refusal.value.note.key == f"sklearn.{key}"
    with pytest.raises(Refusal, match="from_sklearn"):
        fit(tree, lang=lang)
