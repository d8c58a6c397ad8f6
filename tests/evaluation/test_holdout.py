"""Held-out rows and folds, and that nothing leaks from them."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from dtree_core import Refusal, fit
from dtree_core.evaluation.holdout import split_rows
from dtree_core.trees.algorithm import Holdout
from tests.trees.pruning.reference import dataset, folds, names
from tests.trees.support import frame, shape

SAMPLES = ["iris", "penguins", "contact_lenses", "regression_10"]


def labelled(classes):
    return frame([("pq"[i % 2], y) for i, y in enumerate(classes)])


def strata(data):
    return Counter(data.target.values if data.classes else [0] * len(data))


@pytest.mark.parametrize("share", [0.2, 0.3, 0.5])
@pytest.mark.parametrize("sample", SAMPLES)
def test_held_out_rows_are_disjoint_stratified_and_seeded(sample, share):
    data = dataset(sample)
    train, held, _ = split_rows(data, Holdout(validation=share, seed=1))
    assert sorted(names(train) + names(held)) == sorted(set(names(data)))
    assert len(held) == round(share * len(data))
    for stratum, n in strata(data).items():
        assert abs(strata(held)[stratum] - n * len(held) / len(data)) <= 1
    again, other = (split_rows(data, Holdout(share, seed=seed)).validation for seed in (1, 2))
    assert names(again) == names(held)
    assert names(other) != names(held)


@pytest.mark.parametrize("sample", SAMPLES)
def test_the_test_rows_are_the_same_with_validation_rows_as_without(sample):
    data = dataset(sample)
    parts = split_rows(data, Holdout(validation=0.3, test=0.2))
    assert sorted(name for part in parts for name in names(part)) == sorted(names(data))
    assert names(parts.test) == names(split_rows(data, Holdout(test=0.2)).test)


@pytest.mark.parametrize("sample", SAMPLES)
def test_folds_hold_each_row_out_once_stratified_and_seeded(sample):
    data = dataset(sample)
    parts, again, other = (list(folds(data, Holdout(folds=4, seed=seed))) for seed in (1, 1, 2))
    assert sorted(name for _, held in parts for name in names(held)) == sorted(names(data))
    for train, held in parts:
        assert sorted(names(train) + names(held)) == sorted(names(data))
        assert all(abs(strata(held)[k] - n / 4) < 1 for k, n in strata(data).items())
    assert [names(held) for _, held in parts] == [names(held) for _, held in again]
    assert [names(held) for _, held in parts] != [names(held) for _, held in other]


def test_with_fewer_rows_than_folds_each_row_is_a_fold():
    assert [len(held) for _, held in folds(dataset(labelled("AABC")), Holdout(folds=10))] == [1] * 4


@pytest.mark.parametrize("seed", range(5))
def test_every_class_keeps_a_row_for_training(seed):
    parts = split_rows(dataset(labelled("AAAAAABBC")), Holdout(0.5, 0.3, seed=seed))
    assert set(parts.training.target.values) == {0, 1, 2}


@pytest.mark.parametrize(
    ("classes", "options", "message"),
    [
        ("AB", {"prune": "pre"}, "too few rows"),
        ("ABC", {"test": 0.3}, "too few rows"),
        ("AABB", {"validation_rows": "1-4"}, "No rows are left"),
        ("AABB", {"validation_rows": "1,2", "test_rows": "2"}, "cannot be both"),
    ],
)
def test_rows_that_cannot_be_held_out_get_a_plain_explanation(classes, options, message):
    with pytest.raises(Refusal, match=message):
        fit(labelled(classes), **options)


@pytest.mark.parametrize("classes", ["A", "AB", "AAB", "ABC", "AAAAB"])
def test_cross_validation_copes_with_tiny_tables_and_one_row_classes(classes):
    assert fit(labelled(classes), prune="cost-complexity").n_leaves in (1, 2)


@pytest.mark.parametrize(
    "method", ["none", "pre", "reduced-error", "pessimistic", "cost-complexity"]
)
def test_spoiling_the_test_rows_changes_nothing_in_the_tree(method):
    data = dataset("penguins").take(np.arange(0, 344, 4))
    held = np.arange(len(data)) % 3 == 0

    def spoil(column):
        return replace(column, values=np.where(held, 1e4 if column.numeric else 1, column.values))

    spoiled = replace(data, features=tuple(map(spoil, data.features)), target=spoil(data.target))
    options = {"gaps": "fill", "class_weight": "balanced", "quantiles": 4, "folds": 3}
    options["test_rows"] = names(data.take(np.flatnonzero(held)))
    a, b = (fit(rows, prune=method, **options) for rows in (data, spoiled))
    assert shape(a) == shape(b)
    assert a.tree.data.fills == b.tree.data.fills
    assert a.tree.root.tally == approx(b.tree.root.tally)


def test_fills_and_class_weights_come_from_the_training_rows_alone():
    table = pd.DataFrame({"x": [1.5, 2.5, None, 8, 100, None, 100], "y": list("AAABBAB")})
    model = fit(table, gaps="fill", class_weight="balanced", validation_rows="5-7")
    assert model.tree.data.fills == (4,)
    assert model.tree.data.weights == approx([4 / 6, 4 / 6, 4 / 6, 4 / 2])


def test_held_out_rows_weigh_what_their_class_was_given():
    """Rows 4 and 5 are right and row 6, of a class that training never saw, is wrong."""
    table = frame([("p", "A"), ("p", "A"), ("q", "B"), ("p", "A"), ("q", "B"), ("q", "C")])
    typed = fit(table, class_weight={"A": 1, "B": 2, "C": 5}, test_rows="4-6")
    assert typed.scores["test"] == approx(3 / 8)
    balanced = fit(table, class_weight="balanced", test_rows="4-6")
    assert balanced.scores["test"] == approx((0.75 + 1.5) / (0.75 + 1.5 + 1))


@pytest.mark.parametrize("named", [False, True])
def test_rows_are_numbered_as_in_the_table_counting_those_with_no_class(named):
    table = pd.DataFrame({"x": [i % 4 for i in range(12)], "y": ["a", None, None, *"abbabaabb"]})
    if named:
        table.insert(0, "id", [f"r{i}" for i in range(1, 13)])

    def held_out(typed):
        model = fit(table, prune="reduced-error", validation_rows=typed)
        return model.fitted.roles["validation"].row_numbers.tolist()

    assert held_out("5, 12") == [5, 12]
    assert held_out("2-5") == [4, 5]
    with pytest.raises(Refusal, match="Row 3 has no target"):
        held_out("3")
    with pytest.raises(Refusal, match="no row “13”"):
        held_out("13")
