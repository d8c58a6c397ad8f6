"""CART on tie-free tables, and the sklearn convention on any, against scikit-learn itself."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from dtree_core import fit
from dtree_core.trees.pruning.pruned_tree import PrunedTree
from dtree_core.trees.pruning.weakest_links import stages
from tests.trees.beside_sklearn import CRITERIA, compare
from tests.trees.programs import random_data, sample
from tests.trees.support import smooth_table

pytestmark = pytest.mark.usefixtures("either_way")


def nodes(model, at=0):
    tree = model.tree_
    rows = int(tree.n_node_samples[at])
    if tree.children_left[at] < 0:
        return [(rows, None, None)]
    below = nodes(model, tree.children_left[at]) + nodes(model, tree.children_right[at])
    return [(rows, int(tree.feature[at]), float(tree.threshold[at])), *below]


def tie_free(criterion, n=3, **limits):
    """Tables on which scikit-learn grows one tree whatever its seed, each with that tree."""
    regression = criterion == "squared-error"
    learner = DecisionTreeRegressor if regression else DecisionTreeClassifier
    for seed in range(100):
        table = smooth_table(seed, classes=0 if regression else 3)
        x, y = table.iloc[:, :-1].to_numpy(), table.y.to_numpy()
        grown = (
            learner(criterion=CRITERIA[criterion], random_state=s, **limits).fit(x, y)
            for s in range(10)
        )
        first = next(grown)
        if all(nodes(other) == nodes(first) for other in grown):
            yield table, x, first
            if not (n := n - 1):
                return
    pytest.fail("too few tie-free tables")


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize(
    "limits",
    [
        {"max_depth": 3},
        {"min_samples_split": 25},
        {"min_samples_leaf": 9},
        {"max_leaf_nodes": 7},
        {"max_depth": 3, "min_samples_leaf": 4, "max_leaf_nodes": 6},
        {"ccp_alpha": 0.03},
        {"ccp_alpha": 0.0004, "max_depth": 3},
    ],
    ids=str,
)
def test_cart_grows_and_prunes_as_scikit_learn_does(criterion, limits):
    if criterion == "squared-error" and "ccp_alpha" in limits:
        limits = limits | {"ccp_alpha": limits["ccp_alpha"] / 200}  # the target's variance is small
    for table, x, theirs in tie_free(criterion, **limits):
        ours = fit(table, criterion=criterion, **limits)
        assert ours.n_leaves > 2
        assert [
            (n.weight, n.split and n.split.column, n.split and n.split.threshold)
            for n in ours.tree.root.walk()
        ] == nodes(theirs)
        if ours.classes:
            by_name = np.argsort(ours.classes)
            assert ours.predict_proba(table)[:, by_name] == approx(theirs.predict_proba(x))
        else:
            assert ours.predict(table) == approx(theirs.predict(x))


@pytest.mark.parametrize("criterion", CRITERIA)
def test_the_pruning_path_has_scikit_learns_alphas_and_sizes(criterion):
    for table, x, theirs in tie_free(criterion, n=2, min_samples_leaf=7):
        y = table.y.to_numpy()
        alphas = np.unique(theirs.cost_complexity_pruning_path(x, y).ccp_alphas.round(13))
        path = stages(PrunedTree(fit(table, criterion=criterion, min_samples_leaf=7).tree))
        assert [stage.alpha for stage in path] == approx(alphas, abs=1e-12)
        pruned = (theirs.set_params(ccp_alpha=alpha + 1e-10).fit(x, y) for alpha in alphas)
        assert [stage.leaves for stage in path] == [tree.get_n_leaves() for tree in pruned]


@pytest.mark.parametrize("categories", ["one-hot", "ordinal"])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"max_depth": 3},
        {"min_samples_split": 9},
        {"min_samples_leaf": 4},
        {"max_leaf_nodes": 6},
        {"min_impurity_decrease": 0.011},
        {"ccp_alpha": 0.013},
        {"class_weight": "balanced", "min_samples_leaf": 3},
    ],
    ids=str,
)
def test_the_convention_gives_its_tree_with_categories_gaps_and_weights(options, categories):
    whole = []
    for i, criterion in enumerate([*CRITERIA] * 3):
        regression = criterion == "squared-error" and "class_weight" not in options
        data = random_data(f"{options} {i}", regression, sizes=(8, 20, 40), weighted=i % 2)
        criterion = criterion if regression or criterion == "gain" else "gini"
        whole.append(compare(data, criterion, categories, **options))
    assert sum(whole) >= 3


@pytest.mark.parametrize(("origin", "unit"), [(1, 2e-6), (0, 3e-7), (2**24, 8), (0, 0.1)])
def test_the_convention_parts_close_values_as_single_precision_does(origin, unit):
    for seed in range(5):
        data = random_data(seed, sizes=(20, 40))
        moved = [replace(c, values=origin + unit * c.values) for c in data.features if c.numeric]
        compare(replace(data, features=tuple(moved) or data.features), "gini", "ordinal")


@pytest.mark.parametrize("name", ["iris", "penguins", "titanic"])
def test_the_convention_gives_its_tree_on_the_public_samples(name):
    assert compare(sample(name), "gini", "ordinal", max_depth=4)
