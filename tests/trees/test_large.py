"""Columns of many values, very deep trees, extreme weights, and the limit on nodes."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from dtree_core import Refusal, fit, load, steps
from dtree_core.trees import node_limit
from dtree_core.trees.reasons import LeafReason
from tests.trees.support import alternating


def towns(seed=0, n=300, gaps=0.0):
    """Each region has its own 15 of the 60 towns, so a region's split leaves 45 branches empty."""
    random = np.random.default_rng(seed)
    region = random.integers(0, 4, n)
    town = 15 * region + random.integers(0, 15, n)
    y = np.where(random.random(n) < 0.1 + 0.2 * region + 0.2 * (town % 2), "yes", "no")
    table = pd.DataFrame({"region": region, "town": town}).map("v{}".format)
    return table.mask(random.random(table.shape) < gaps).astype("category").assign(y=y)


BY_REGION = {"algorithm": "id3", "force": "region"}


def test_many_empty_branches_are_one_node_that_counts_as_all_of_them():
    table = towns()
    model = fit(table, **BY_REGION)
    n_towns, present = table.town.nunique(), table.groupby("region").town.nunique()
    nodes = list(model.tree.root.walk())
    assert len(nodes) == 1 + 4 + present.sum() + 4
    assert (model.n_leaves, model.n_nodes) == (4 * n_towns, 1 + 4 + 4 * n_towns)
    empty = [node.counts_as for node in nodes if node.reason is LeafReason.EMPTY]
    assert Counter(empty) == Counter(n_towns - present)
    assert str(model).count("town = any other value (") == 4
    assert f"{4 * n_towns} leaves (drawn as {present.sum() + 4})" in str(model)
    assert list(steps(table, **BY_REGION))[-1].leaves == 4 * n_towns


def test_any_other_value_predicts_as_its_parent_everywhere(tmp_path):
    table = towns()
    model = fit(table, **BY_REGION)
    model.save(tmp_path / "tree.json")
    code = {}
    exec(model.export("python"), code)
    row = {"region": "v3", "town": "v0"}
    counts = table[table.region == "v3"].y.value_counts(normalize=True)
    for each in (model, load(tmp_path / "tree.json")):
        assert each.predict_proba(row)[0] == approx(counts[list(model.classes)].to_numpy())
        assert str(each).splitlines()[:30] == str(model).splitlines()[:30]
    assert code["predict"](row) == counts.idxmax()


def test_a_path_counts_every_value_though_some_have_no_branch_of_their_own():
    table = towns()
    table.insert(0, "size", np.random.default_rng(1).normal(size=len(table)))
    regions, names = (list(dict.fromkeys(table[column])) for column in ("region", "town"))
    mixed = table.groupby(["region", "town"]).filter(lambda g: g.y.nunique() > 1).iloc[-1]
    path = regions.index(mixed.region), names.index(mixed.town)
    forces = ["region", f"{path[0]}:town", f"{path[0]}.{path[1]}:size"]
    forced = [n for n in fit(table, algorithm="id3", force=forces).tree.root.walk() if n.forced]
    assert forced[-1].address() == path
    assert forced[-1].size == ((table.region == mixed.region) & (table.town == mixed.town)).sum()


@pytest.mark.parametrize("prune", ["pessimistic", "cost-complexity", "reduced-error"])
@pytest.mark.parametrize("gaps", [0, 0.1])
def test_pruning_is_the_same_as_with_a_leaf_for_every_empty_branch(prune, gaps, monkeypatch):
    monkeypatch.setenv("DTREE_COMPILER", "off")  # compiled code has the constant built in
    for seed in range(3):
        table, answers = towns(seed, 200, gaps), []
        options = BY_REGION | {"prune": prune, "folds": 3, "seed": seed}
        for most in (10, 1000):
            for module in ("splits", "search.records"):
                monkeypatch.setattr(f"dtree_core.trees.{module}.MAX_EMPTY_BRANCHES", most)
            trace = [s.to_dict() for s in steps(table, detail="node", **options)]
            costs = [(s["as_leaf"], s["as_subtree"], s["leaves"]) for s in trace if "method" in s]
            model = fit(table, **options)
            answers.append(np.r_[np.ravel(costs), model.n_leaves, model.predict_proba(table)[:, 0]])
        assert answers[0] == approx(answers[1])


@pytest.mark.parametrize(
    ("options", "blamed"),
    [
        (BY_REGION, "“town” has \\d+ values"),
        ({"algorithm": "cart"}, "each row with a missing value"),
    ],
)
def test_a_tree_with_too_many_nodes_is_refused_with_its_cause(options, blamed, monkeypatch):
    monkeypatch.setattr(node_limit, "MAX_NODES", 40)
    monkeypatch.setattr(node_limit, "MAX_NODES_A_ROW", 0)
    with pytest.raises(Refusal, match=f"more than 40 nodes, because {blamed}"):
        fit(towns(gaps=0.3), **options)


def test_the_outline_and_rules_of_a_chain_are_as_long_as_it_is():
    model = fit(alternating(1501))
    assert max(map(len, str(model).splitlines())) < 250
    assert "(1500) x" in str(model)
    rules = model.rules()
    assert len(rules) == 1501 and max(map(len, rules)) < 150


@pytest.mark.parametrize("weights", ["1e308,2", "1e-320,1"])
def test_class_weights_that_would_overflow_are_refused(weights):
    with pytest.raises(Refusal, match="10³⁰"):
        fit("play_tennis", class_weight=weights)


@pytest.mark.usefixtures("either_way")
@pytest.mark.parametrize("criterion", ["gini", "gain"])
def test_a_sliver_at_the_end_of_a_column_does_not_attract_the_threshold(criterion):
    x = np.arange(2000) + 0.5
    weights = np.r_[np.full(1999, 1.1), 1e-13]
    y = np.where((x < 700) | (np.arange(2000) % 5 == 0), "a", "b")
    table = pd.DataFrame({"x": x, "w": weights, "y": y})
    assert fit(table, weight="w", criterion=criterion, max_depth=1).tree.root.split.threshold == 701


def test_a_column_and_its_mirror_image_tie_among_many_rows():
    random = np.random.default_rng(0)
    x = random.integers(0, 50, 300_000) + 0.5
    table = pd.DataFrame(
        {"up": x, "down": -x, "y": np.where(random.random(len(x)) * 80 < x, *"ab")}
    )
    for order in (["up", "down", "y"], ["down", "up", "y"]):
        assert fit(table[order], criterion="gain", max_depth=3).tree.columns == [0]
