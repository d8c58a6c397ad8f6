"""Simplified rules, against a plain rewriting of Mitchell's steps that reads the printed rules."""

import re
from statistics import NormalDist

import numpy as np
import pandas as pd
import pytest

from dtree_core import Refusal, fit, load
from dtree_core.inspection.simplified_rules import simplify_rules
from tests.explain import reader
from tests.trees.support import frame, random_rows

Z = NormalDist().inv_cdf(0.75)


def estimate(n, e):
    """C4.5's upper bound on an error rate, for whole numbers of rows."""
    if e == 0:
        return 1 - 0.25 ** (1 / n)
    if e + 0.5 >= n:
        return 1
    f = (e + 0.5) / n
    return (f + Z**2 / (2 * n) + Z * (f / n - f**2 / n + Z**2 / (4 * n**2)) ** 0.5) / (1 + Z**2 / n)


def covered(rows, conditions):
    return [row for row in rows if all(reader.meets(row, condition) for condition in conditions)]


def error(rows, conditions, label):
    own = covered(rows, conditions)
    return round(estimate(len(own), sum(row["y"] != label for row in own)), 12)


def one_sided(condition):
    if both := re.fullmatch(r"(\S+) < (\w+) ≤ (\S+)", condition):
        return [f"{both[2]} > {both[1]}", f"{both[2]} ≤ {both[3]}"]
    return [condition]


def simplified(rows, rules):
    found = []
    for merged, label, _ in rules:
        conditions = [part for condition in merged for part in one_sided(condition)]
        if not covered(rows, conditions):
            continue
        while len(conditions) > 1:
            shorter = [[x for x in conditions if x != dropped] for dropped in conditions]
            best = min(shorter, key=lambda own: error(rows, own, label))
            if error(rows, best, label) > error(rows, conditions, label):
                break
            conditions = best
        if (set(conditions), label) not in found:
            found.append((set(conditions), label))
    return sorted(found, key=lambda rule: error(rows, *rule))


@pytest.mark.parametrize("seed", range(12))
def test_rules_order_default_and_accuracy_are_the_references(seed):
    random = np.random.default_rng(seed)
    table = pd.DataFrame({"a": random.choice(list("pqr"), 50), "b": random.choice(list("uv"), 50)})
    table["x"] = random.integers(0, 8, 50)
    signal = (table.a == "p").astype(int) + (table.x > 4) + (random.random(50) < 0.25)
    table["y"] = np.array(list("ABCC"))[signal]
    model, rows = fit(table, algorithm=["id3", "c45", "cart"][seed % 3]), table.to_dict("records")
    expected, lines = simplified(rows, reader.rules(model.rules())), model.rules(simplified=True)
    assert [(set(conditions), label) for conditions, label, _ in reader.rules(lines)] == expected

    def label(row):
        return next((label for conditions, label in expected if covered([row], conditions)), None)

    left = [row["y"] for row in rows if label(row) is None]
    default = max(table.y.unique(), key=lambda y: (left.count(y), (table.y == y).sum()))
    right = np.mean([(label(row) or default) == row["y"] for row in rows])
    assert lines[len(expected)].startswith(f"Otherwise y = {default}:")
    assert f"They get {right:.1%} of the training rows right" in "".join(lines)


def test_what_cannot_be_simplified_is_refused(tmp_path):
    fit("play_tennis").save(tmp_path / "tree.json")
    for model, cause in [
        (fit("regression_10"), "must be classes"),
        (fit("iris", splits="fuzzy", max_depth=1), "fuzzy"),
        (load(tmp_path / "tree.json"), "without its table"),
    ]:
        with pytest.raises(Refusal, match=cause):
            model.export("simplified-rules")


@pytest.mark.parametrize("seed", range(30))
def test_where_missing_values_take_a_side_each_rule_starts_with_its_leafs_rows(seed):
    tree = fit(frame(random_rows(seed, gaps=0.3)), like="sklearn", task="classification").tree
    first = {trial.rule.leaf: trial.rule for trial in reversed(simplify_rules(tree).trials)}
    assert {leaf: rule.coverage.weight for leaf, rule in first.items()} == {
        leaf: leaf.weight for leaf in tree.leaves()
    }
