"""Fuzzy splits, beside sums worked by hand and the crisp tree on the same bins."""

import math

import numpy as np
import pandas as pd
import pytest

from dtree_core import Refusal, fit, load, steps
from dtree_core.data.dataset import Column
from dtree_core.trees.fuzzy import dragged_to
from dtree_core.trees.rows import memberships
from dtree_core.trees.splits import ByMembership

pytestmark = pytest.mark.usefixtures("either_way")

AGES = pd.DataFrame({"age": [20, 28, 40, 52, 60], "buys": ["no", "no", "yes", "yes", "no"]})
SETS = {"splits": "fuzzy", "sets": {"age": [25, 35, 45, 55]}}


def entropy(*weights):
    return -sum(w / sum(weights) * math.log2(w / sum(weights)) for w in weights)


def table(seed, gaps=0.0, rows=60):
    random = np.random.default_rng(seed)
    x = pd.DataFrame({"a": random.normal(size=rows), "b": random.uniform(0, 90, rows).round(1)})
    x["c"] = random.choice(list("pqr"), rows)
    y = (x.a + x.b / 40 + (x.c == "p") + random.normal(0, 0.5, rows)).round(2)
    return x.mask(random.random(x.shape) < gaps).assign(
        y=y if seed % 3 == 2 else np.where(y > 1.4, "u", "v")
    )


@pytest.mark.parametrize("seed", range(20))
def test_memberships_are_shares_that_sum_to_one(seed):
    random = np.random.default_rng(seed)
    corners = tuple(np.sort(random.integers(0, 6, random.choice([2, 4]))).astype(float))
    member = memberships(ByMembership(0, corners), np.r_[random.uniform(-1, 7, 50), corners])
    assert member.min() >= 0
    assert member.sum(0) == pytest.approx(1)


def test_a_small_example_worked_by_hand():
    # 28 is 0.7 low and 0.3 middle; 52 is 0.3 middle and 0.7 high.
    low, middle, high = (1.7, 0), (0.3, 1.3), (1, 0.7)
    after = (1.6 * entropy(*middle) + 1.7 * entropy(*high)) / 5
    candidate = next(step for step in steps(AGES, **SETS) if step.kind == "candidate")
    assert (candidate.entropy, candidate.gain) == pytest.approx((after, entropy(3, 2) - after))
    model = fit(AGES, **SETS)
    assert [leaf.tally.tolist() for leaf in model.tree.leaves()] == [
        pytest.approx(x) for x in (low, middle, high)
    ]
    assert dict(model.path({"age": 28})) == pytest.approx(
        {"Root": 1, "age = low": 0.7, "age = middle": 0.3}
    )
    assert model.predict_proba({"age": 28})[0, 1] == pytest.approx(0.3 * 1.3 / 1.6)


@pytest.mark.parametrize("algorithm", ["id3", "c45"])
@pytest.mark.parametrize("seed", range(9))
def test_with_no_overlap_it_is_the_crisp_tree_on_the_same_bins(seed, algorithm):
    rows = table(seed, gaps=0.1 * (seed % 2))
    fuzzy = fit(rows, algorithm=algorithm, splits="fuzzy", overlap=0)
    crisp = fit(rows, algorithm=algorithm, bins=dict.fromkeys("ab", "frequency:3"))
    ours, theirs = (list(model.tree.root.walk()) for model in (fuzzy, crisp))
    assert [n.split and n.split.column for n in ours] == [
        n.split and n.split.column for n in theirs
    ]
    assert np.allclose([n.tally for n in ours], [n.tally for n in theirs])


def test_predictions_change_smoothly_along_a_column():
    grid = pd.DataFrame({"age": np.linspace(15, 65, 501)})
    assert abs(np.diff(fit(AGES, **SETS).predict_proba(grid)[:, 1])).max() < 0.01


def test_a_column_of_two_values_has_two_sets():
    rows = pd.DataFrame({"x": [0, 0, 0, 0, 0, 1], "same": 3, "y": list("aaaaab")})
    assert fit(rows, splits="fuzzy").predict(rows).tolist() == list("aaaaab")


@pytest.mark.parametrize(
    "prune", ["none", "reduced-error", "pre", "cost-complexity", "pessimistic"]
)
@pytest.mark.parametrize("splits", ["fuzzy", "oblique"])
@pytest.mark.parametrize("seed", range(3))
def test_it_is_pruned_told_saved_and_opened_again(tmp_path, seed, splits, prune):
    rows, new = table(seed, gaps=0.05 * seed), table(seed + 30, gaps=0.1)
    options = {
        "splits": splits,
        "prune": "none" if seed == 2 and prune == "pessimistic" else prune,
        "folds": 3,
    }
    model = fit(rows, **options)
    assert model.n_leaves <= fit(rows, splits=splits).n_leaves or prune in ("pre", "reduced-error")
    assert sum(leaf.weight for leaf in model.tree.leaves()) == pytest.approx(model.tree.root.weight)
    *_, done = told = list(steps(rows, lang="zh" if seed else "en", **options))
    assert done.leaves == model.n_leaves
    assert all("nan" not in str(step) for step in told[::5])
    model.save(tmp_path / "tree.json", with_table=bool(seed))
    again = load(tmp_path / "tree.json")
    assert (again.predict(new) == model.predict(new)).all()
    assert again.rules() == model.rules()


@pytest.mark.parametrize("sets", ["age=3,2", "age=1,2,3", "buys=1,2", "nope=1,2", "age=1,nan"])
def test_bad_sets_are_refused(sets):
    with pytest.raises(Refusal, match="two or four rising corners"):
        fit(AGES, splits="fuzzy", sets=sets)


@pytest.mark.parametrize(
    ("low", "high"), [(116.30, 116.49), (4.3, 7.9), (-2e-7, 3e-7), (1e6, 1e6 + 2), (0, 250_000)]
)
def test_a_set_is_put_where_it_was_dragged_whatever_the_columns_scale(low, high):
    column, spread = Column("x", np.array([low, np.nan, high])), high - low
    corners = low + spread * np.array([0.2, 0.4, 0.6, 0.8])
    ends = low + spread * np.array([0.3731, 0.1234])
    moved = dragged_to(column, corners.tolist(), ends.tolist())
    assert moved == pytest.approx([*ends[::-1], *corners[2:]], rel=0, abs=spread / 200)


def test_a_new_row_keeps_its_share_in_a_set_that_no_training_row_belongs_to():
    table = pd.DataFrame({"x": [0.5, 1.5, 8.5, 9.5], "y": list("AABB")})
    model = fit(table, splits="fuzzy", sets={"x": [2, 4, 6, 8]})
    assert [child.weight for child in model.tree.root.children] == [2, 0, 2]
    shares = dict(model.path({"x": 2.5}))
    assert (shares["x = low"], shares["x = middle"]) == (0.75, 0.25)
