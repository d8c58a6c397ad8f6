"""Sweeps and searches, against growing each tree anew."""

import numpy as np
import pytest
from pytest import approx

from dtree_core import fit, read_table
from dtree_core.data.preprocessing.prepare import prepare
from dtree_core.evaluation.grid_search import GridSearch
from dtree_core.evaluation.tuning import LIMITS, sweep
from dtree_core.trees.driver import TreeBuilder
from dtree_core.trees.options import Options
from tests.trees.pruning.reference import dataset, loss, random_data, regrown


@pytest.mark.parametrize("name", LIMITS)
@pytest.mark.parametrize(
    ("rows", "options"),
    [
        ({"gaps": 0.2}, {"algorithm": "id3"}),
        ({"gaps": 0.2, "weights": True}, {"algorithm": "cart"}),
        ({"gaps": 0.1}, {"like": "weka"}),
        ({"gaps": 0.1}, {"like": "rpart", "min_samples_split": 4}),
        ({"regression": True, "gaps": 0.1}, {"like": "sklearn"}),
        ({}, {"algorithm": "cart", "splits": "fuzzy"}),
        ({}, {"algorithm": "cart", "splits": "oblique"}),
        ({"gaps": 0.1}, {"categories": "one-vs-rest"}),
        ({"regression": True}, {"max_leaf_nodes": 6}),
    ],
    ids=str,
)
def test_a_sweep_equals_regrowing_each_value_in_each_fold(rows, options, name):
    data, options = random_data(options, **rows), options | {"prune": "none", "folds": 2}
    swept = sweep(data, Options(**options), name)
    settings = [options | {name: value} for value in swept.values]
    models = [fit(data, **one) for one in settings]
    assert [len(pruned.leaves()) for pruned in swept.trees] == [model.n_leaves for model in models]
    assert swept.training == approx([loss(model.tree, model.tree.data) for model in models])
    by_fold, mean = regrown(data, settings, 2)
    assert swept.curve.by_fold == approx(by_fold)
    assert swept.curve.mean == approx(mean)


def test_a_sweep_of_depth_grows_one_tree_a_fold(monkeypatch):
    grown, grow = [], TreeBuilder.finish
    monkeypatch.setattr(TreeBuilder, "finish", lambda *args: grown.append(1) or grow(*args))
    assert len(sweep(dataset("noisy"), Options(), "max_depth").values) > 5
    assert len(grown) <= 10 + 2


@pytest.mark.parametrize(
    ("names", "random"),
    [
        (("max_depth", "min_samples_leaf"), False),
        (("min_gain", "min_samples_split"), True),
        (("max_leaf_nodes", "ccp_alpha"), True),
        (("ccp_alpha", "max_depth"), False),
    ],
    ids=str,
)
def test_a_search_that_is_stopped_and_resumed_equals_regrowing_each_cell(names, random):
    data = random_data("search")
    search = GridSearch(data, Options(folds=2), names, random)
    next(search.run())
    assert 0 < search.done < 1
    list(search.run())
    assert search.done == 1
    cells = np.argwhere(~np.isnan(search.losses)).tolist()
    assert (len(cells) < search.losses.size / 3) == random
    xs, ys = search.values
    _, mean = regrown(data, [{names[0]: xs[x], names[1]: ys[y]} for x, y in cells], 2)
    assert [search.losses[x, y] for x, y in cells] == approx(mean)
    assert search.losses[search.best()] == approx(mean.min())


def test_no_fuzzy_tree_on_the_curve_has_more_leaves_than_its_limit():
    swept = sweep(dataset("iris"), Options(splits="fuzzy", folds=2), "max_leaf_nodes")
    for most, pruned in zip(swept.values, swept.trees, strict=True):
        assert len(pruned.leaves()) == fit("iris", splits="fuzzy", max_leaf_nodes=most).n_leaves
        assert len(pruned.leaves()) <= most


def test_a_search_over_alpha_spans_the_path_of_the_cost_in_use():
    # Splitting 6 : 2 perfectly saves a quarter of the errors, and a Gini of 0.375.
    data = prepare(read_table(b"x,y\n" + b"p,a\n" * 6 + b"q,b\n" * 2))
    for cost, largest in (("errors", 0.25), ("impurity", 0.38)):
        search = GridSearch(data, Options(cost=cost), ("max_depth", "ccp_alpha"), random=False)
        assert search.values[1][-1] == largest
