"""Facts that hold for every table, and tables at the edges."""

import math
import random
import re
import tracemalloc
from itertools import islice

import pytest
from pytest import approx

from dtree_core import Refusal, fit, steps
from tests.trees.support import (
    ALGORITHMS,
    alternating,
    frame,
    of_kind,
    random_rows,
    shape,
    smooth_table,
    task,
    unfold,
)


@pytest.fixture(params=[(a, r) for a in ALGORITHMS for r in (False, True)], ids=str)
def cases(request):
    algorithm, regression = request.param
    tables = [random_rows(f"{algorithm} {seed}", regression, most=40) for seed in range(6)]
    return [(rows, {"algorithm": algorithm, "task": task(rows)}) for rows in tables]


def partition(model):
    nodes = model.tree.root.walk()
    return [(n.depth, n.split and n.split.column, round(n.weight, 9), n.reason) for n in nodes]


@pytest.mark.parametrize("limits", [{}, {"min_samples_leaf": 2}, {"max_leaf_nodes": 4}], ids=str)
def test_fit_and_steps_give_the_same_tree(cases, limits):
    for rows, options in cases:
        model = fit(frame(rows), **options, **limits)
        trace = list(steps(frame(rows), **options, **limits))
        nodes = list(model.tree.root.walk())
        told = {first.node: (first, last) for first, _, last in unfold(trace)}
        assert len(told) == len(nodes)
        for node in nodes:
            first, last = told[node.id]
            assert (first.depth, first.rows) == (node.depth, approx(node.weight))
            if node.split:
                assert last.column == f"x{node.split.column}"
                assert last.threshold == getattr(node.split, "threshold", None)
            else:
                assert last.reason == node.reason
        assert trace[-1].leaves == model.n_leaves <= limits.get("max_leaf_nodes", math.inf)


def test_both_orders_give_the_same_tree(cases):
    for rows, options in cases:
        trees = [fit(frame(rows), order=order, **options) for order in ("depth", "level")]
        assert shape(trees[0]) == shape(trees[1])
        trace = steps(frame(rows), order="level", **options)
        nodes = [step for step in trace if step.kind in ("open", "leaf")]
        assert [node.depth for node in nodes] == sorted(depth for depth, *_ in shape(trees[0]))
        assert [node.node for node in nodes] == list(range(len(nodes)))


def test_steps_are_numbered_consecutively_and_alike_at_every_detail(cases):
    for rows, options in cases:
        node, candidate, threshold = (
            [step.to_dict() for step in steps(frame(rows), detail=detail, **options)]
            for detail in ("node", "candidate", "threshold")
        )
        assert [step["step"] for step in candidate] == list(range(len(candidate)))
        assert node == [step for step in candidate if step["kind"] != "candidate"]
        assert candidate == [step for step in threshold if step.get("part") is None]
        for whole in candidate:
            parts = [step.get("part") for step in threshold if step["step"] == whole["step"]]
            assert parts == [*range(len(parts) - 1), None]


def test_shuffling_rows_changes_no_score(cases):
    for rows, options in cases:
        scores = []
        for table in (rows, random.Random(0).sample(rows, len(rows))):
            trace = steps(frame(table), detail="threshold", max_depth=1, **options)
            found = [step.to_dict() for step in of_kind("candidate", trace)]
            names = ("gini_gain", "sse_gain")  # which of two tied subsets is best follows row order
            scores.append(sorted(c[name] for c in found for name in names if name in c))
            if options["algorithm"] != "cart":
                scores[-1] += [v for c in found for v in c.values() if isinstance(v, float)]
        assert scores[0] == approx(scores[1], abs=1e-10)


@pytest.mark.parametrize(("scale", "shift"), [(1e-12, 0), (1e15, 0), (3, 1e9)])
def test_rescaling_columns_changes_no_partition(cases, scale, shift):
    for rows, options in cases:
        moved = [
            (*(x * scale + shift if isinstance(x, float) else x for x in row[:-1]), row[-1])
            for row in rows
        ]
        assert partition(fit(frame(moved), **options)) == partition(fit(frame(rows), **options))


def test_weight_is_conserved(cases):
    for rows, options in cases:
        model = fit(frame(rows), **options)
        assert model.tree.root.weight == len(rows)
        for node in model.tree.root.walk():
            if node.children:
                assert sum(child.weight for child in node.children) == approx(node.weight)
            if node.children and model.classes:
                assert sum(child.tally for child in node.children) == approx(node.tally)
        if model.classes:
            assert model.predict_proba(frame(rows)).sum(1) == approx(1)


SPACINGS = {
    "tiny": [k * 1e-12 for k in range(-6, 6)],
    "huge": [1e15 + k for k in range(12)],
    "largest": [k * 2.9e307 for k in range(-6, 6)],
    "adjacent": [1 + k * 2.0**-52 for k in range(12)],
    "adjacent below zero": [-0.1 - k * 2.0**-56 for k in range(12)],
    "subnormal": [k * 5e-324 for k in range(-6, 6)],
    "close": [1234.5678 + k * 1e-7 for k in range(12)],
    "thirds": [k / 3 for k in range(-6, 6)],
}


def cuts_in(text):
    return [
        float(x.replace("−", "-")) for x in re.findall(r"[≤>] (−?\d[\d.]*(?:e[-+]?\d+)?)", text)
    ]


@pytest.mark.parametrize("xs", SPACINGS.values(), ids=SPACINGS)
def test_printed_thresholds_divide_the_rows_as_the_tree_does(xs):
    table = frame(list(zip(xs, "AABABBBABAAB", strict=True)))
    model = fit(table)
    assert model.predict(table).tolist() == list(table.y)
    at = {0: xs}  # the values of the latest node at each depth
    lines = [line for line in str(model).splitlines() if line.startswith("|")]
    for line, node in zip(lines, list(model.tree.root.walk())[1:], strict=True):
        (cut,) = cuts_in(line)
        at[node.depth] = [x for x in at[node.depth - 1] if (x <= cut) == ("≤" in line)]
        assert len(at[node.depth]) == node.weight, line
    for step in steps(table, detail="threshold", max_depth=1):
        if step.kind in ("candidate", "split"):
            left = {sum(x <= cut for x in xs) for cut in cuts_in(str(step))}
            if step.kind == "candidate":
                assert left == {sum(x <= step.threshold for x in xs)}
                assert step.part is None or left == {step.part + 1}
            else:
                assert model.tree.root.children[0].weight in left


@pytest.mark.parametrize(("scale", "shift"), [(1, 1e9), (2.0**-40, 0), (2.0**40, 0)])
@pytest.mark.parametrize("algorithm", ["id3", "cart"])
def test_regression_does_not_depend_on_the_targets_origin_or_unit(algorithm, scale, shift):
    for seed in range(10):
        table = frame(random_rows(seed, regression=True, most=40))
        moved = table.assign(y=table.y * scale + shift)
        plain, far = (fit(t, algorithm=algorithm, task="regression") for t in (table, moved))
        assert shape(far) == shape(plain), seed
        assert (far.predict(table) - shift) / scale == approx(plain.predict(table), abs=1e-5)
        plain, far = (
            of_kind("candidate", steps(t, algorithm=algorithm, task="regression", max_depth=2))
            for t in (table, moved)
        )
        assert [c.sse / scale**2 for c in far] == approx([c.sse for c in plain], abs=1e-6)


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize(
    ("rows", "reason", "prediction"),
    [
        ([(1.0, "p", "A")], "pure", "A"),
        ([(1.0, "p", "A"), (2.0, "q", "A")], "pure", "A"),
        ([(1.0, "p", "B"), (1.0, "p", "A")], "identical", "B"),
        ([(1.0, None, "B"), (None, "p", "A"), (1.0, None, "A")], "identical", "A"),
        ([(0.0, "B"), (-0.0, "A")], "identical", "B"),
        ([(1.0, 0.1), (2.0, 0.1), (3.0, 0.1)], "pure", approx(0.1)),
        ([(1.0, 0.5), (1.0, 2.5)], "identical", 1.5),
    ],
)
def test_a_table_with_nothing_to_split_is_one_leaf(algorithm, rows, reason, prediction):
    leaf, done = steps(frame(rows), algorithm=algorithm)
    assert (leaf.reason, leaf.prediction, done.leaves) == (reason, prediction, 1)
    model = fit(frame(rows), algorithm=algorithm)
    assert model.predict(frame(rows)).tolist() == [prediction] * len(rows)
    assert all(map(str, [leaf, done, model]))


def test_constant_and_empty_columns_are_never_candidates():
    table = frame([(None, 1.0, "p", x, y) for x, y in zip([1.0, 2.0, 3.0], "ABA", strict=True)])
    assert {step.column for step in of_kind("candidate", steps(table))} == {"x3"}
    with pytest.raises(Refusal):
        fit(table[["x0", "y"]])


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_a_split_with_no_gain_is_made_so_that_xor_is_learnt(algorithm):
    table = frame([("p", "p", "A"), ("p", "q", "B"), ("q", "p", "B"), ("q", "q", "A")])
    assert fit(table, algorithm=algorithm).predict(table).tolist() == list("ABBA")


def test_a_chain_2000_levels_deep_grows_prints_predicts_and_prunes():
    table = alternating(2001)
    model = fit(table)
    assert (model.depth, model.n_leaves) == (2000, 2001)
    assert model.predict(table).tolist() == list(table.y)
    assert str(model).count("→") == 2001
    assert fit(table, ccp_alpha=0.5).n_leaves == 1
    *_, deepest, done = steps(table, detail="node")
    assert (deepest.depth, done.leaves) == (2000, 2001)
    assert str(deepest)


def test_the_first_steps_do_not_grow_the_rest_of_the_tree():
    def blocks_held(**limits):
        tracemalloc.start()
        try:
            trace = steps(table, **limits)
            assert len(list(islice(trace, 5))) == 5
            return len(tracemalloc.take_snapshot().traces)
        finally:
            tracemalloc.stop()

    table = smooth_table(0, n=3000)
    table["y"] = table.y.sample(frac=1, random_state=0).to_numpy()
    n_nodes = fit(table).n_nodes
    assert n_nodes > 2000
    assert blocks_held() - blocks_held(max_depth=1) < n_nodes / 4
