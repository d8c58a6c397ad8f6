"""The conventions against what Weka and rpart answered. `recorded/README.md` says how."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from dtree_core import fit, read_table
from dtree_core.data.preprocessing.prepare import prepare
from dtree_core.trees.criteria import risk
from dtree_core.trees.scoreboard import Scoreboards
from dtree_core.trees.search.table import sort_table
from dtree_core.trees.splits import ByThreshold
from tests.trees.programs import (
    J48_MODES,
    RPART_SETTINGS,
    assert_j48_prints,
    new_rows,
    random_data,
    sample,
)

pytestmark = pytest.mark.usefixtures("either_way")

RECORDED = Path(__file__).with_name("recorded")
J48, RPART = (json.loads((RECORDED / f"{n}.json").read_text("utf-8")) for n in ("j48", "rpart"))


def table_of(key, **sizes):
    kind, _, seed = key.partition(":")
    if not seed:
        return sample(kind)
    return random_data(int(seed), "numbers" in kind, weighted="weighted" in kind, **sizes)


@pytest.mark.parametrize("path", sorted(RECORDED.glob("j48/*.txt")), ids=lambda path: path.stem)
def test_weka_gives_the_tree_and_accuracy_that_j48_prints(path):
    head, *modes = re.split(r"===== (\S+) =====", path.read_text("utf-8"))
    name = re.match(r"table: (\w+)", head)[1]
    table = read_table(RECORDED / "edge" / f"{name}.csv" if "edge" in path.stem else name)
    data = prepare(table, categorical=re.findall(r"^(.+): \{", head, re.MULTILINE))
    for mode, printed in zip(modes[::2], modes[1::2], strict=True):
        tree = fit(data, like="weka", **J48_MODES[mode]).tree
        assert_j48_prints(tree, printed)
        right = (tree.majority(tree.predict(data.features)) == data.target.values).sum()
        assert right == int(re.search(r"Correctly Classified Instances +(\d+)", printed)[1])


@pytest.mark.parametrize("key", J48)
def test_weka_gives_j48s_tree_and_probabilities_with_gaps(key):
    name, mode = key.split()
    data, expected = table_of(name), J48[key]["values"]
    tree = fit(data, like="weka", **J48_MODES[mode]).tree
    assert_j48_prints(tree, J48[key]["tree"])
    assert tree.predict(new_rows(data)).ravel()[: len(expected)] == approx(expected, abs=1e-8)


def rpart_tests(split, data):
    """Both branches, as rpart prints them."""
    column = data.features[split.column]
    if isinstance(split, ByThreshold):
        return [f"{column.name}{sign}{split.threshold:.7g}" for sign in ("< ", ">=")]
    groups = (",".join(column.labels[code] for code in sorted(group)) for group in split.groups)
    return [f"{column.name}={group}" for group in groups]


@pytest.mark.parametrize("path", sorted(RECORDED.glob("rpart/*.txt")), ids=lambda path: path.stem)
def test_rpart_gives_the_tree_that_rpart_prints_up_to_exact_ties(path):
    line = r"^ *(\d+)\) (root|.+?(?:< |=).+?) +(\d+) +([\d.]+) +(.+?)(?: \(| \*| *$)"
    theirs = {int(i): rest for i, *rest in re.findall(line, path.read_text("utf-8"), re.MULTILINE)}
    data = sample(path.stem, complete=True)
    tree = fit(data, like="rpart", min_samples_split=2, min_samples_leaf=1, cp=0).tree
    boards, stack = Scoreboards(tree, sort_table(tree.data, tree.algorithm)), [(tree.root, 1)]
    while stack:
        node, i = stack.pop()
        _, rows, errors, value = theirs[i]
        assert [node.size, risk(bool(data.classes), node.tally)] == approx(
            [int(rows), float(errors)], abs=1e-5
        )
        if data.classes:
            assert data.classes[tree.label(node)] == value
        else:
            assert node.mean == approx(float(value))
        tests = {theirs[child][0]: child for child in (2 * i, 2 * i + 1) if child in theirs}
        assert bool(tests) == bool(node.split)
        if node.split and set(ours := rpart_tests(node.split, data)) == set(tests):
            stack += zip(node.children, map(tests.get, ours), strict=True)
        elif node.split:
            assert set(tests) in [set(rpart_tests(c.split, data)) for c in boards.at(node).ties]


@pytest.mark.parametrize("key", RPART)
def test_rpart_gives_rparts_nodes_surrogates_and_predictions_with_gaps(key):
    name, setting = key.split()
    data, theirs = table_of(name, sizes=(60, 150, 400)), RPART[key]
    tree = fit(data, like="rpart", **RPART_SETTINGS[int(setting)]).tree
    ours = [
        (
            n.size,
            len(n.split.fallback.surrogates) if n.split else 0,
            risk(bool(data.classes), n.tally),
        )
        for n in tree.root.walk()
    ]
    nodes = zip(theirs["rows"], theirs["surrogates"], theirs["risk"], strict=True)
    assert np.array(sorted(ours)) == approx(np.array(sorted(nodes)))
    assert tree.predict(new_rows(data)).ravel()[: len(theirs["values"])] == approx(theirs["values"])
