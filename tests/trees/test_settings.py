"""Weights, gaps, limits and forced splits, each against what its definition demands."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from dtree_core import Refusal, fit, steps
from dtree_core.trees.driver import TreeBuilder
from dtree_core.trees.options import Options
from dtree_core.trees.steps import Detail
from tests.trees.programs import random_data
from tests.trees.support import ALGORITHMS, frame, of_kind, shape, smooth_table

pytestmark = pytest.mark.usefixtures("either_way")


def weights(model):
    return np.array([node.weight for node in model.tree.root.walk()])


@pytest.mark.parametrize("regression", [False, True])
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_tripled_weights_give_the_same_tree(algorithm, regression):
    for seed in range(8):
        data = random_data(seed, regression, sizes=(20, 40))
        tripled = replace(data, weights=np.full(len(data), 3.0))
        plain, heavy = (fit(d, algorithm=algorithm) for d in (data, tripled))
        assert shape(heavy) == shape(plain)
        assert weights(heavy) == approx(3 * weights(plain))


@pytest.mark.parametrize("regression", [False, True])
@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_whole_weights_equal_repeated_rows_where_no_row_is_divided(algorithm, regression):
    for seed in range(8):
        data = random_data(seed, regression, sizes=(20, 40))
        data = fit(data, gaps="fill", max_depth=0).tree.data
        times = np.random.default_rng(seed).integers(1, 4, len(data))
        weighted = fit(replace(data, weights=1.0 * times), algorithm=algorithm)
        repeated = fit(data.take(np.arange(len(data)).repeat(times)), algorithm=algorithm)
        assert shape(weighted) == shape(repeated)
        assert weights(weighted) == approx(weights(repeated))


def test_class_weights_equal_a_weight_column_and_can_turn_a_leaf():
    table = smooth_table(0, classes=2)
    column = fit(table.assign(w=np.where(table.y == "A", 4.0, 1.0)), target="y", weight="w")
    assert shape(fit(table, class_weight={"A": 4})) == shape(column) != shape(fit(table))
    assert fit("play_tennis", class_weight="balanced").tree.root.tally == approx([7, 7])
    stump = fit("play_tennis", class_weight={"No": 2}, max_depth=0)
    assert set(stump.predict("play_tennis")) == {"No"}


def test_gaps_can_be_dropped_or_filled_with_the_mean_and_the_mode():
    rows = [(1.0, "p", "A"), (2.0, "q", "A"), (9.0, "q", "B"), (None, "q", "B"), (4.0, None, "A")]
    filled = [*rows[:3], (4.0, "q", "B"), (4.0, "q", "A")]
    assert shape(fit(frame(rows), gaps="drop")) == shape(fit(frame(rows[:3])))
    model = fit(frame(rows), gaps="fill")
    assert shape(model) == shape(fit(frame(filled)))
    assert model.predict_proba(frame(rows)) == approx(model.predict_proba(frame(filled)))


def test_quantiles_leave_only_the_thresholds_between_equal_parts():
    table = frame([(float(x), "AB"[x % 2]) for x in range(1, 21)])
    found = of_kind("candidate", steps(table, quantiles=4, max_depth=1, detail="threshold"))
    assert [step.threshold for step in found[:-1]] == [5.5, 10.5, 15.5]


def test_one_value_against_the_rest_gives_li_hangs_gini_indices():
    trace = steps("loan", categories="one-vs-rest", max_depth=1, detail="threshold")
    found = {}
    for step in of_kind("candidate", trace):
        found.setdefault(step.column, set()).add(round(step.gini, 2))
    assert list(found.values()) == [{0.44, 0.48}, {0.32}, {0.27}, {0.36, 0.47, 0.32}]


@pytest.mark.parametrize(
    ("limit", "leaves"),
    [
        ({"min_gain": 0.246}, 5),  # Outlook gains 0.2467
        ({"min_gain": 0.247}, 1),
        ({"purity": 0.65}, 5),  # 9 of 14 is 0.643
        ({"purity": 9 / 14}, 1),
    ],
)
def test_a_limit_stops_growth_exactly_at_its_value(limit, leaves):
    model = fit("play_tennis", algorithm="id3", **limit)
    assert model.n_leaves == leaves
    assert model.tree.root.reason == (next(iter(limit)) if leaves == 1 else None)


def test_a_forced_split_is_made_and_the_tree_regrows_under_it():
    model = fit("play_tennis", algorithm="id3", force=["Wind", "0:Temperature"])
    root, names = model.tree.root, [column.name for column in model.tree.data.features]
    assert [names[n.split.column] for n in (root, root.children[0])] == ["Wind", "Temperature"]
    assert sum(node.forced for node in root.walk()) == 2
    assert {leaf.reason for leaf in model.tree.leaves()} <= {"pure", "empty"}
    assert fit("golf_numeric", force="humidity@72").tree.root.split.threshold == 72.5
    with pytest.raises(Refusal):
        fit("play_tennis", algorithm="id3", force="1:Wind")  # Overcast is pure


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    ("options", "share_of_a"),
    [
        ({"algorithm": "id3"}, 0.6),
        ({}, 0.6),
        ({"like": "weka"}, 0.6),
        ({"like": "sklearn"}, 0),  # it is not p
        ({"like": "sklearn", "categories": "ordinal"}, 1),  # the side with more rows
        ({"like": "rpart"}, 1),
        ({"gaps": "fill"}, 1),
    ],
    ids=str,
)
def test_an_unseen_category_is_a_gap(options, share_of_a):
    model = fit(frame([("p", "A")] * 18 + [("q", "B")] * 12), **options)
    assert model.predict_proba(pd.DataFrame({"x0": ["new", None]}))[:, 0] == approx(share_of_a)


def test_cp_can_follow_j48s_collapse():
    for seed in range(12):
        data = random_data(seed, sizes=(20, 60))
        plain, cut = (fit(data, like="weka", prune="none", cp=cp) for cp in (None, 0.1))
        assert cut.n_leaves <= plain.n_leaves


@pytest.mark.parametrize("like", ["textbook", "weka", "sklearn", "rpart"])
def test_growing_unwatched_gives_the_tree_that_lazy_steps_do(like):
    for seed in range(12):
        data = random_data(seed, like != "weka" and seed % 2, (20, 60), weighted=seed % 3 == 0)
        options = {"like": like} | ({"min_samples_split": 6} if like == "rpart" else {})
        lazy, eager = (TreeBuilder.of(data, Options(**options).resolve(data)) for _ in range(2))
        list(lazy.steps(Detail.NODE))
        eager.finish()
        assert shape(lazy) == shape(eager)
