"""Pictures of trees too large for Graphviz's own layout, and sending a tree to a worker."""

import pickle
from functools import partial
from itertools import pairwise
from random import Random
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from dtree_core import fit
from dtree_core.draw.tree.layout import NODE_GAP, tidy_centres
from dtree_core.explain.translator import Translator
from dtree_core.export import saved
from dtree_core.export.files import export, formats_for
from dtree_core.export.jobs import steps_file
from dtree_core.trees.options import Options
from dtree_core.ui.state.source import Source

SVG = "{http://www.w3.org/2000/svg}"


@pytest.mark.parametrize("seed", range(30))
def test_a_tidy_layout_keeps_order_and_distance_and_centres_each_parent(seed):
    random, parents, path = Random(seed), [None], [0]
    for node in range(1, 80):  # in preorder, so that each level is numbered from left to right
        del path[random.randint(max(1, len(path) - 2), len(path)) :]
        parents.append(path[-1])
        path.append(node)
    widths = [random.uniform(20, 200) for _ in parents]
    xs, depths = tidy_centres(widths, parents), [0]
    for parent in parents[1:]:
        depths.append(depths[parent] + 1)
    for depth in set(depths):
        for a, b in pairwise(i for i, own in enumerate(depths) if own == depth):
            assert xs[b] - xs[a] >= (widths[a] + widths[b]) / 2 + NODE_GAP - 1e-6
    for parent in set(parents[1:]):
        own = [x for x, above in zip(xs, parents, strict=True) if above == parent]
        assert xs[parent] == pytest.approx((own[0] + own[-1]) / 2, abs=1e-6)


def test_a_large_picture_has_every_node_and_label_inside_it():
    random = np.random.default_rng(0)
    table = pd.DataFrame({"<x> & \\N": random.normal(size=400), "y": random.normal(size=400)})
    svg = ElementTree.fromstring(fit(table, algorithm="cart").export("svg"))
    nodes = svg.findall(f".//{SVG}g[@class='node']")
    texts = [[text.text for text in node.iter(f"{SVG}text")] for node in nodes]
    assert len(nodes) == 799  # a leaf for each of the 400 rows
    assert sum("<x> & \\N?" in lines for lines in texts) == 399
    assert sorted(lines[0].split()[0] for lines in texts[1:]) == [">"] * 399 + ["≤"] * 399


@pytest.mark.parametrize(
    "options",
    [{}, {"like": "weka"}, {"like": "rpart"}, {"prune": "reduced-error"}, {"splits": "fuzzy"}],
    ids=str,
)
def test_a_pickled_tree_exports_the_same_files(options):
    fitted = fit("penguins", **options).fitted.without_training()
    sent = pickle.loads(pickle.dumps(fitted))
    assert saved.dumps(sent) == saved.dumps(fitted)
    for format in (
        ("dot", "rules", "text") if "splits" in options else set(formats_for(fitted)) - {"pdf"}
    ):
        assert export(sent, format, Translator()) == export(fitted, format, Translator())


def test_a_very_deep_tree_can_be_pickled():
    chain = fit(pd.DataFrame({"x": np.arange(1500) + 0.5, "y": [*"ab"] * 750}), algorithm="cart")
    opened = saved.loads(saved.dumps(chain.fitted))
    assert pickle.loads(pickle.dumps(opened)).tree.depth == 1499


@pytest.mark.parametrize(
    ("sample", "options"),
    [
        ("penguins", {"algorithm": "c45", "prune": "pessimistic", "max_depth": 2}),
        ("iris", {"like": "sklearn", "max_depth": 2}),
        ("iris", {"criterion": "error", "max_depth": 2}),
        ("diabetes", {"max_depth": 1}),
    ],
    ids=str,
)
def test_a_pickled_job_writes_the_same_steps(sample, options):
    model, (_, data) = fit(sample, **options), Source(sample).read("en")
    algorithm = Options(**options).resolve(data)
    job = partial(steps_file, data, algorithm, "markdown", Translator(), True, False)
    expected = export(model.fitted, "markdown", Translator())
    assert pickle.loads(pickle.dumps(job))(lambda done: None) == expected
