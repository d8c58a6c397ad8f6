"""Importance, the scores along a pruning, and the comparison of methods."""

import pytest
from pytest import approx
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from dtree_core import fit
from dtree_core.evaluation.holdout import split_rows
from dtree_core.inspection.importance import impurity_importance
from dtree_core.inspection.pruning_effects import compare_methods, pruning_history
from dtree_core.training.timeline import Timeline
from dtree_core.trees.options import Options
from tests.trees.pruning.reference import dataset, loss, names, random_data
from tests.trees.support import smooth_table


def timeline(data, **options):
    algorithm = Options(**options).resolve(data)
    return Timeline.of(data, algorithm)


@pytest.mark.parametrize("alpha", [0, 0.003])
@pytest.mark.parametrize(
    ("kind", "classes", "options"),
    [
        (DecisionTreeClassifier, 3, {}),
        (DecisionTreeClassifier, 2, {"class_weight": "balanced"}),
        (DecisionTreeRegressor, 0, {}),
    ],
)
def test_importance_is_scikit_learns_before_and_after_pruning(kind, classes, options, alpha):
    table = smooth_table(1, 401, classes)
    options = options | {"min_samples_leaf": 25, "ccp_alpha": alpha / (1 if classes else 20)}
    theirs = kind(random_state=0, **options).fit(table[list("abc")], table.y)
    ours = impurity_importance(fit(table, like="sklearn", **options).tree)
    assert ours == approx(theirs.feature_importances_)


@pytest.mark.parametrize("regression", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_each_point_of_the_alpha_chart_is_that_of_the_tree_pruned_at_it(seed, regression):
    data = random_data(seed, regression, gaps=0.1 * seed, weights=seed == 1)
    options = {"prune": "cost-complexity", "test": 0.3, "folds": 2}
    line = timeline(data, **options)
    run, test = pruning_history(line), line.training.grown.rows.test
    for i, alpha in enumerate(run.alphas):
        model = fit(data, ccp_alpha=alpha + 1e-10 * bool(i), **options)
        assert (run.leaves[i], run.depth[i]) == (model.n_leaves, model.depth)
        assert run.losses["test"][i] == approx(loss(model.tree, test))
        assert run.losses["training"][i] == approx(loss(model.tree, model.tree.data), abs=1e-12)


@pytest.mark.parametrize(
    ("options", "leaves", "wrong"),
    [({"strict": True}, [11, 9, 7], [4, 3, 2]), ({"prune": "pre"}, [1, 3], [4, 2])],
)
def test_the_chart_of_zhous_example_has_the_books_points(options, leaves, wrong):
    book = {"algorithm": "id3", "force": ["脐部"], "validation_rows": "4,5,8,9,11-13"}
    run = pruning_history(timeline(dataset("watermelon_2"), **book, **options))
    assert run.leaves.tolist() == leaves
    assert run.losses["validation"] * 7 == approx(wrong)


def test_the_chart_of_pre_pruning_starts_from_one_leaf_also_after_a_programs_own_cuts():
    assert pruning_history(timeline(dataset("iris"), like="rpart", prune="pre")).leaves[0] == 1


@pytest.mark.parametrize("by_hand", [None, "1-40"])
def test_methods_are_compared_on_the_same_test_rows(by_hand):
    data, options = dataset("noisy"), Options(folds=3, validation_rows=by_hand)
    holdout = Options(prune="pre", validation_rows=by_hand, test=0.3).resolve(data).holdout
    test = split_rows(data, holdout).test
    ways = {"one_se": {"rule": "1se"}}
    for result in compare_methods(data, options):
        way = ways.get(result.method, {"prune": result.method})
        if result.method in ("pre", "reduced-error"):
            way |= {"validation_rows": by_hand}
        elif result.method == "depth":
            way = {"max_depth": result.depth}
        model = fit(data, folds=3, test_rows=names(test), **way)
        assert (result.leaves, result.n_test) == (model.n_leaves, 60)
        assert result.test == approx(loss(model.tree, test))
