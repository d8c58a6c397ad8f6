"""The α path, and the choice of α by cross-validation."""

from itertools import pairwise, product

import numpy as np
import pytest
from pytest import approx
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from dtree_core import fit
from dtree_core.evaluation.cross_validation import FoldLosses
from dtree_core.training.single_tree import GrownTree
from dtree_core.training.timeline import Timeline
from dtree_core.trees.driver import TreeBuilder
from dtree_core.trees.options import Options
from dtree_core.trees.pruning.pruned_tree import PrunedTree
from dtree_core.trees.pruning.weakest_links import stages
from tests import naive
from tests.trees.pruning.reference import dataset, random_data, regrown
from tests.trees.support import ALGORITHMS, frame, random_rows, smooth_table, task


@pytest.mark.parametrize("criterion", ["gini", "entropy", "squared_error"])
@pytest.mark.parametrize("seed", range(3))
def test_the_path_and_its_trees_are_scikit_learns(seed, criterion):
    regression = criterion == "squared_error"
    table = smooth_table(seed, 300, 0 if regression else 3)
    table["w"] = np.random.default_rng(seed).uniform(0.5, 2, len(table))  # so that nothing ties
    x, y, w = table[list("abc")], table.y, table.w
    kind = DecisionTreeRegressor if regression else DecisionTreeClassifier
    theirs = kind(criterion=criterion, min_samples_leaf=8, random_state=0)
    expected = theirs.cost_complexity_pruning_path(x, y, w)
    options = {"like": "sklearn", "min_samples_leaf": 8, "target": "y", "weight": "w"}
    options |= {"criterion": "gain"} if criterion == "entropy" else {}
    path = stages(PrunedTree(fit(table, **options).tree))
    # Rounding makes scikit-learn split some pure nodes, which it cuts again at about 1e-17.
    real = np.diff(expected.ccp_alphas, prepend=-1) > 1e-15
    assert [stage.alpha for stage in path] == approx(expected.ccp_alphas[real], abs=1e-12)
    assert [stage.cost for stage in path] == approx(expected.impurities[real], abs=1e-12)
    for alpha in [(a + b) / 2 for a, b in pairwise(expected.ccp_alphas[real])][::3]:
        leaves = theirs.set_params(ccp_alpha=alpha).fit(x, y, w).get_n_leaves()
        assert fit(table, ccp_alpha=alpha, **options).n_leaves == leaves


def subtrees(node):
    """The leaves and training errors of every way to prune under a node of the naive tree."""
    error = naive.variance if len(node.value) == 1 else lambda rows: 1 - max(naive.shares(rows))
    own = (1, naive.weight(node.rows) * error(node.rows) if node.rows else 0)
    below = product(*map(subtrees, node.children))
    return {own, *(tuple(map(sum, zip(*parts, strict=True))) for parts in below if parts)}


@pytest.mark.parametrize("regression", [False, True])
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_costed_by_errors_each_alpha_gives_the_smallest_of_the_cheapest_subtrees(
    algorithm, regression
):
    for seed in range(4):
        rows = random_rows(f"errors {algorithm} {seed}", regression)
        every = subtrees(naive.Learner(rows, algorithm, max_depth=3).grow())
        data = dataset(frame(rows), task=task(rows))
        for alpha in np.geomspace(0.0013, 7.3 if regression else 0.43, 9):
            best = min(every, key=lambda tree: tree[1] / len(rows) + alpha * tree[0])
            model = fit(data, algorithm=algorithm, max_depth=3, cost="errors", ccp_alpha=alpha)
            assert model.n_leaves == best[0]


@pytest.mark.parametrize(
    ("rows", "options"),
    [
        ({}, {"algorithm": "id3"}),
        ({"gaps": 0.2}, {"cost": "errors"}),
        ({"gaps": 0.2}, {"gaps": "fill"}),
        ({"gaps": 0.2}, {"like": "sklearn"}),
        ({"gaps": 0.1}, {"like": "rpart", "min_samples_split": 4}),
        ({"gaps": 0.1}, {"like": "weka"}),
        ({"weights": True}, {"algorithm": "c45"}),
        ({"regression": True, "gaps": 0.2, "weights": True}, {"max_depth": 3}),
    ],
    ids=str,
)
def test_cross_validation_equals_regrowing_each_alpha_in_each_fold(rows, options):
    data, options = random_data(options, **rows), options | {"prune": "cost-complexity", "folds": 3}
    algorithm = Options(**options).resolve(data)
    path, curve = Timeline.of(data, algorithm).training.alpha_path
    alphas = [0, *(max((a.alpha * b.alpha) ** 0.5, 1e-15) for a, b in pairwise(path[1:])), 1e9]
    by_fold, mean = regrown(data, [options | {"ccp_alpha": alpha} for alpha in alphas])
    assert curve.by_fold == approx(by_fold)
    assert curve.mean == approx(mean)
    error = by_fold[:, np.flatnonzero(mean < mean.min() + 1e-9)[-1]].std(ddof=1) / 3**0.5
    for rule, bar in (("min", mean.min()), ("1se", mean.min() + error)):
        model = fit(data, rule=rule, **options)
        assert model.n_leaves == path[np.flatnonzero(mean < bar + 1e-9)[-1]].leaves
        assert fit(data, ccp_alpha=model.ccp_alpha, **options).n_leaves == model.n_leaves


def test_the_1_se_rule_takes_the_simplest_tree_within_one_error_of_the_best():
    """The second tree's folds have mean 0.2 and standard error 0.1."""
    by_fold = np.array([[0.25, 0.1, 0.4, 0.29, 0.31], [0.25, 0.3, 0.4, 0.29, 0.31]])
    curve = FoldLosses(by_fold, by_fold.mean(0))
    assert curve.error[1] == approx(0.1)
    assert (curve.choose("min"), curve.choose("1se")) == (1, 3)


def test_of_trees_with_the_least_error_the_simplest_is_chosen():
    by_fold = np.array([[0.1 + 0.2, 0.3, 0.1 + 0.2, 0.5]] * 2)
    assert FoldLosses(by_fold, by_fold.mean(0)).choose() == 2


def test_a_tree_is_grown_once_a_fold_and_never_again_as_alpha_moves(monkeypatch):
    calls, grow = [], TreeBuilder.finish
    monkeypatch.setattr(TreeBuilder, "finish", lambda *args: calls.append(1) or grow(*args))
    data = dataset("noisy")
    grown = GrownTree(data, Options(prune="cost-complexity").resolve(data))
    dials = [{"rule": "min"}, {"rule": "1se"}, {"ccp_alpha": 0.004}, {"ccp_alpha": 0.5}]
    sizes = set()
    for dial in dials:
        training = Timeline(grown, Options(**dial).resolve(data)).training
        assert training.alpha_path.curve
        sizes.add(len(training.pruned.leaves()))
    assert len(calls) == 1 + 10
    assert len(sizes) >= 3
