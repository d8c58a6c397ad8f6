"""The engine against `tests/naive.py`, on random mixed tables with gaps and many ties."""

import random
from fractions import Fraction

import numpy as np
import pytest
from pytest import approx

from dtree_core import fit, steps
from tests import naive
from tests.trees.support import ALGORITHMS, CRITERIA, frame, of_kind, random_rows, task, unfold

pytestmark = pytest.mark.usefixtures("either_way")

LIMITS = [
    {},
    {},
    {"max_depth": 2},
    {"min_samples_split": 4},
    {"min_samples_leaf": 1},
    {"min_samples_leaf": 2},
    {"max_depth": 3, "min_samples_split": 3, "min_samples_leaf": 2},
]


def assert_same_split(step, split, algorithm):
    assert (step.column, step.threshold) == (f"x{split.column}", split.threshold)
    if split.groups and algorithm == "cart":
        assert step.subsets == split.groups


def assert_same_measures(step, split):
    assert {name: getattr(step, name) for name in split.measures} == approx(
        {name: float(value) for name, value in split.measures.items()}, abs=1e-9
    )


def check_steps(rows, **options):
    learner = naive.Learner(rows, **options)
    trace = steps(frame(rows), task=task(rows), **options)
    for (first, found, last), node in zip(unfold(trace), learner.grow().walk(), strict=True):
        assert first.rows == approx(float(naive.weight(node.rows)))
        if learner.classes:
            assert list(first.counts) == learner.classes
            assert list(first.counts.values()) == approx(
                list(map(float, learner.counts(node.rows)))
            )
        if node.reason:
            expected = (
                learner.label(node.value) if learner.classes else approx(float(node.value[0]))
            )
            assert (last.kind, last.reason, last.prediction) == ("leaf", node.reason, expected)
            continue
        assert last.kind == "split"
        for step, split in zip([c for c in found if c.allowed], node.candidates, strict=True):
            assert_same_split(step, split, learner.algorithm)
            assert_same_measures(step, split)
        assert_same_split(last, node.split, learner.algorithm)


def check_predictions(rows, **options):
    """On the table's own rows, and on new mixtures of its values with gaps and unseen ones."""
    learner, rng = naive.Learner(rows, **options), random.Random(0)
    pools = []
    for values in map(learner.values, learner.columns):
        novel = (
            ["new"]
            if isinstance(values[0], str)
            else [x / 8 for x in rng.sample(range(-40, 40), 4)]
        )
        pools.append([*values, *novel, None])
    asked = rows + [(*map(rng.choice, pools), rows[0][-1]) for _ in range(15)]
    root, model = learner.grow(), fit(frame(rows), task=task(rows), **options)
    values = [root.predict(row) for row in asked]
    assert [node.reason for node in model.tree.root.walk()] == [node.reason for node in root.walk()]
    if learner.classes:
        assert model.predict_proba(frame(asked)) == approx(np.array(values, float))
        assert model.predict(frame(asked)).tolist() == list(map(learner.label, values))
    else:
        assert model.predict(frame(asked)) == approx(np.array(values, float)[:, 0])


@pytest.mark.filterwarnings("ignore::UserWarning")  # unseen categories are meant
@pytest.mark.parametrize("check", [check_steps, check_predictions])
@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_the_engine_agrees_with_the_naive_learner(algorithm, criterion, check):
    for i, limits in enumerate(LIMITS * 2):
        seed = f"{algorithm} {criterion} {i}"
        print("seed:", seed, limits)
        rows = random_rows(seed, regression=criterion == "squared-error")
        check(rows, algorithm=algorithm, criterion=criterion, **limits)


@pytest.mark.parametrize("criterion", CRITERIA)
def test_every_threshold_and_subset_has_the_naive_measures(criterion):
    for seed in range(10):
        rows = random_rows(seed, regression=criterion == "squared-error")
        learner, whole = naive.Learner(rows, criterion=criterion), [(r, Fraction(1)) for r in rows]
        trace = steps(
            frame(rows), task=task(rows), criterion=criterion, max_depth=1, detail="threshold"
        )
        found = of_kind("candidate", trace)
        for column in learner.columns:
            own = [step for step in found if step.column == f"x{column}"]
            for step, split in zip(own[:-1] or own, learner.splits(whole, column), strict=True):
                assert_same_split(step, split, "cart")
                assert_same_measures(step, split)


@pytest.mark.parametrize("criterion", ["gain", "gini", "error"])
def test_subsets_of_seven_values_are_all_tried_with_three_classes(criterion):
    rng = random.Random(criterion)
    rows = [(rng.choice("pqrstuv"), rng.choice("ABC")) for _ in range(40)]
    check_steps(rows, criterion=criterion)


@pytest.mark.parametrize("criterion", ["gain", "gini", "error", "squared-error"])
def test_the_best_subset_of_ensemble_values_is_exact_for_two_classes_and_regression(criterion):
    for seed in range(3):
        rng = random.Random(seed)
        targets = [0.5, 2.0, -3.0] if criterion == "squared-error" else "AB"
        rows = [(rng.choice([*"pqrstuv", None]), rng.choice(targets)) for _ in range(30)]
        learner = naive.Learner(rows, criterion=criterion)
        best = max(map(learner.gain, learner.splits([(row, Fraction(1)) for row in rows], 0)))
        (step,) = of_kind("candidate", steps(frame(rows), criterion=criterion, max_depth=1))
        assert getattr(step, naive.GAIN[criterion]) == approx(float(best), abs=1e-12)


@pytest.mark.parametrize("classes", ["AB", "ABCDE"])
def test_a_column_of_300_values_is_split_in_two_and_scored_truly(classes):
    rng = random.Random(0)
    rows = [(f"v{i % 300}", rng.choice(classes)) for i in range(1500)]
    learner, whole = naive.Learner(rows), [(row, Fraction(1)) for row in rows]
    (step,) = of_kind("candidate", steps(frame(rows), max_depth=1))
    assert sorted(step.subsets[0] + step.subsets[1]) == sorted(learner.values(0))
    assert_same_measures(step, learner.measure(naive.Split(0, groups=step.subsets), whole))
    assert step.gini_gain > 0
    if len(classes) == 2:  # Breiman: the best subset is a cut in the order of a class's share
        share = {v: sum(row == (v, "A") for row in rows) / 5 for v in learner.values(0)}
        ranked = naive.Learner([(share[value], y) for value, y in rows], max_depth=1).grow()
        assert step.gini_gain == approx(float(ranked.split.measures["gini_gain"]), abs=1e-12)
    assert len(str(step)) < 2000


@pytest.mark.parametrize("classes", ["AB", "ABCDE"])
def test_300_values_that_decide_the_class_need_one_leaf_for_each_class(classes):
    rows = [(f"v{i % 300}", classes[i % len(classes)]) for i in range(900)]
    model = fit(frame(rows))
    assert model.n_leaves == len(classes)
    assert model.predict(frame(rows)).tolist() == [y for _, y in rows]


@pytest.mark.parametrize("targets", ["AB", (1.5, 4.0)])
def test_a_column_whose_known_rows_agree_offers_no_split(targets):
    usual, odd = targets
    rows = [(1.0, "p", usual), (2.0, "q", usual), (3.0, "p", usual), (None, None, odd)]
    check_steps(rows)
    (leaf,) = of_kind("leaf", steps(frame(rows), task=task(rows)))
    assert (leaf.reason, leaf.rows) == ("known_pure", 4)
    assert "those with a value all agree" in str(leaf)


def test_no_split_of_the_penguins_parts_known_rows_of_one_species():
    tree = fit("penguins").tree
    for node, rows, _ in tree.visit(tree.data.features):
        if node.split:
            known = ~np.isnan(tree.data.features[node.split.column].values[rows.indices])
            assert len(set(tree.data.target.values[rows.indices[known]])) > 1
