"""Held-out rows, and the scores along a pruning path."""

from collections import Counter

import numpy as np
import pytest
from pytest import approx

from dtree_core import Refusal, fit, read_table
from dtree_core.analysis.holdout import hold_out
from dtree_core.analysis.scores import path_scores
from dtree_core.data.prepare import prepare
from dtree_core.trees.pruning.cost_complexity import stages
from dtree_core.trees.pruning.draft import Draft
from tests.trees.support import ALGORITHMS, frame, random_rows, task


def dataset(source, **options):
    return prepare(read_table(source), **options)


def names(data):
    return data.row_names.values.tolist()


@pytest.mark.parametrize("regression", [False, True])
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_path_scores_are_those_of_predicting_with_each_pruned_tree(algorithm, regression):
    for seed in range(5):
        rows = random_rows(f"{algorithm} {seed}", regression, gaps=0.2 * (seed % 2), most=40)
        table, data = frame(rows), dataset(frame(rows), task=task(rows))
        training = data.take(np.flatnonzero(np.arange(len(rows)) % 3 != 2))
        tree = fit(training, algorithm=algorithm).tree
        path, expected = stages(Draft(tree)), []
        for stage in path:
            alpha = stage.alpha + 1e-10 if stage.cuts else 0
            model = fit(training, algorithm=algorithm, ccp_alpha=alpha)
            assert model.n_leaves == stage.leaves
            said, y = model.predict(table), table.y.to_numpy()
            expected.append(np.mean((said - y) ** 2) ** 0.5 if regression else np.mean(said == y))
        assert path_scores(tree, [stage.cuts for stage in path], data) == approx(expected, abs=1e-9)


@pytest.mark.parametrize("sample", ["iris", "penguins", "contact_lenses", "regression_10"])
@pytest.mark.parametrize("share", [0.2, 0.3, 0.5])
def test_held_out_rows_are_disjoint_stratified_and_seeded(sample, share):
    data = dataset(sample)
    training, held = hold_out(data, share, seed=1)
    assert sorted(names(training) + names(held)) == sorted(names(data))
    assert len(set(names(data))) == len(data)
    assert training.classes == held.classes == data.classes
    strata = [Counter(d.target.values if d.classes else [0] * len(d)) for d in (data, held)]
    for stratum, n in strata[0].items():
        assert abs(strata[1][stratum] - share * n) <= 0.5
    assert names(hold_out(data, share, seed=1)[1]) == names(held)
    assert any(names(hold_out(data, share, seed)[1]) != names(held) for seed in (2, 3))


def test_every_class_keeps_a_row_for_training():
    training, _ = hold_out(dataset(frame([("p", y) for y in "AAAABBC"])), 0.9, seed=0)
    assert sorted(training.target.values) == [0, 1, 2]


def test_a_table_with_no_row_to_spare_is_refused():
    with pytest.raises(Refusal):
        hold_out(dataset(frame([("p", "A"), ("q", "B")])), 0.3, seed=0)
