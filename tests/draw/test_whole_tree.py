"""The whole tree as bands, its labels and colours, and pictures of a step."""

import re
from itertools import combinations
from random import Random
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

from dtree_core import Refusal, fit, steps
from dtree_core.draw.style import Palette
from dtree_core.draw.terms import with_terms
from dtree_core.draw.tree.bands import ROOT_WIDTH, WIDTH, Bands, heaviest_nodes
from dtree_core.draw.tree.colours import SCALE, NodeColours
from dtree_core.draw.tree.labels import Label, fit_labels
from dtree_core.draw.tree.scene import NodeSteps
from dtree_core.explain.latex import latex_text
from dtree_core.explain.names import Names
from dtree_core.explain.translator import Translator
from tests.trees.support import frame, random_rows


def bands_of(model):
    colours = NodeColours(Names(model.tree, Translator()))
    return Bands(model.tree, colours, lambda node: NodeSteps())


def drawn(svg, kind):
    elements = ElementTree.fromstring(svg).iter()
    return [each for each in elements if kind in each.get("class", "").split()]


def test_a_bands_ribbons_are_as_wide_as_its_classes_rows():
    """Mitchell's Sunny has 3 No and 2 Yes, Overcast 4 Yes, and Rain 2 No and 3 Yes."""
    svg = bands_of(fit("play_tennis", algorithm="id3", max_depth=1)).svg()
    ends = re.findall(r' ([\d.]+) [\d.]+H([\d.]+)C[^"]*" fill="(#\w+)"', svg)
    rows = [(round((float(b) - float(a)) / (ROOT_WIDTH * WIDTH) * 14, 1), x) for a, b, x in ends]
    no, yes = "#0072b2", "#e69f00"
    assert rows == [(3, no), (2, yes), (4, yes), (2, no), (3, yes)]


@pytest.mark.parametrize("seed", range(25))
def test_every_leaf_has_one_mark_and_each_level_keeps_its_order(seed):
    model = fit(frame(random_rows(seed, most=80)), algorithm=["id3", "cart"][seed % 2])
    bands = bands_of(model)
    marks = drawn(f"<svg>{bands.svg(0)}</svg>", "leaf")
    assert [int(x.get("data-node")) for x in marks] == [leaf.id for leaf in model.tree.leaves()]
    for y in set(bands.ys):
        xs = [x for x, own in zip(bands.xs, bands.ys, strict=True) if own == y]
        assert xs == sorted(set(xs)) and 0 < xs[0] <= xs[-1] < WIDTH


@pytest.mark.parametrize("seed", range(20))
def test_no_two_labels_that_are_shown_meet_at_any_size(seed):
    random = Random(seed)
    labels = [
        Label(i, "", "", random.random(), random.randrange(8) / 7, random.uniform(30, 150), 19)
        for i in range(40)
    ]
    fit_labels(labels, np.zeros((0, 4)))
    for width, height in [(350, 200), (600, 300), (1800, 300), (600, 900), (9000, 1200)]:
        shown = [x for x in labels if x.needs[0] <= width and x.needs[1] <= height]
        assert shown
        for a, b in combinations(shown, 2):
            assert abs(a.x - b.x) * width >= (a.w + b.w) / 2 or abs(a.y - b.y) * height >= 19


def test_only_the_subtrees_with_fewest_rows_are_merged():
    root = fit("diabetes").tree.root
    nodes = heaviest_nodes(root, 100)
    merged = [node for node in nodes if node.children and node.children[0] not in nodes]
    opened = [node for node in nodes if node.children and node not in merged]
    assert len(nodes) == 101
    assert max(node.weight for node in merged) <= min(node.weight for node in opened)


def test_a_regression_trees_leaves_go_along_the_scale_with_their_means():
    tree = fit("regression_10").tree
    leaves = sorted(tree.leaves(), key=lambda leaf: leaf.mean)
    places = [SCALE.index(x) for x in NodeColours(Names(tree, Translator())).of(leaves)]
    assert places == sorted(places) and (places[0], places[-1]) == (0, len(SCALE) - 1)


@pytest.mark.parametrize("classes", [("No", "Yes"), ("yes", "no"), ("是", "否"), ("1", "0")])
def test_yes_has_one_colour_whichever_class_comes_first(classes):
    yes = next(i for i, name in enumerate(classes) if name in ("Yes", "yes", "是", "1"))
    assert [Palette.of(classes).colour(k) for k in (1 - yes, yes)] == ["#0072b2", "#e69f00"]


@pytest.mark.parametrize(
    ("step", "nodes", "leaves"), [(0, 1, 0), (5, 4, 0), (13, 6, 3), (21, 8, 5)]
)
def test_a_picture_of_a_step_has_what_has_grown_by_then(step, nodes, leaves):
    svg = fit("play_tennis", algorithm="id3").export("svg", step=step)
    in_tree = [
        face for node in drawn(svg, "node") for face in node if "leaf" in face.get("class", "")
    ]
    assert (len(drawn(svg, "node")), len(in_tree)) == (nodes, leaves)


@pytest.mark.parametrize(("format", "step"), [("svg", 22), ("png", -1), ("rules", 3)])
def test_a_step_that_cannot_be_drawn_is_refused(format, step):
    with pytest.raises(Refusal, match="step"):
        fit("play_tennis", algorithm="id3").export(format, step=step)


def test_counts_with_missing_values_are_short_on_the_tree():
    """Zhou's 清晰 holds 6 good and 1 bad melon, and 7/15 of one more of each."""
    assert "6.5 : 1.5" in fit("watermelon_2_missing", algorithm="id3").export("svg").decode()


def test_classes_that_are_numbers_are_told_from_their_counts():
    table = pd.DataFrame({"x": list("aabbb"), "y": [0, 0, 1, 1, 1]})
    assert "2 of “0”, 3 of “1”" in str(next(iter(steps(table, task="classification"))))


def test_users_text_stays_text_beside_terms_and_in_latex():
    marked = with_terms("<b>gain ratio</b> regained", Translator())
    assert marked == '&lt;b&gt;<dfn data-term="gain_ratio">gain ratio</dfn>&lt;/b&gt; regained'
    assert latex_text("50% & a_b ≤ $5 \\x{}") == r"50\% \& a\_b $\le$ \$5 $\backslash$x\{\}"


def test_a_long_name_is_cut_short_on_the_bands_and_its_threshold_is_not():
    random = np.random.default_rng(0)
    table = pd.DataFrame({"a very long name " * 4: random.integers(300, size=600)})
    table["y"] = random.choice([*"ab"], 600)
    labels = drawn(fit(table).export("svg", step=99), "question-label")
    texts = ["".join(label.itertext()) for label in labels]
    assert texts and all(re.fullmatch(r"a very long .*… ≤ [\d.]+", text) for text in texts)


def test_regression_with_missing_values_is_not_said_to_multiply_by_rho():
    table = pd.DataFrame({"x": [1, 2, None, 4, 5], "y": [1.5, 2.5, 3.5, 8.5, 9.5]})
    said = "\n".join(map(str, steps(table, task="regression", max_depth=1)))
    assert "x is missing in one row" in said and "ρ" not in said
