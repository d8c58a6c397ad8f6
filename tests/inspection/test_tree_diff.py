"""The stated cause of a difference is the true one."""

from dataclasses import fields
from itertools import combinations, permutations

import numpy as np
import pandas as pd
import pytest

from dtree_core import read_table
from dtree_core.data.preprocessing.prepare import prepare
from dtree_core.draw.charts.impurity import gain_line
from dtree_core.draw.player.side_by_side import SideBySideFrames, comparison_window
from dtree_core.explain.names import Names
from dtree_core.explain.translator import Translator
from dtree_core.explain.tree_diff import DiffExplainer, explain_perturbation
from dtree_core.inspection.causes import RULES, swap_rules
from dtree_core.inspection.comparison import Comparison, PresetTree, suitable_presets, summarise
from dtree_core.inspection.instability import perturbed, root_winners
from dtree_core.inspection.tree_diff import paired_nodes
from dtree_core.training.refit import refit
from dtree_core.trees.algorithm import ID3
from dtree_core.trees.criteria import ENTROPY, ERROR, GINI
from dtree_core.trees.options import Options


def presets(table, *names, **options):
    data = prepare(read_table(table), **options)
    return [PresetTree(name, data, suitable_presets(data)[name]) for name in names]


def told(table, a, b, **options):
    comparison = Comparison(*presets(table, a, b, **options), finished=True)
    cause = comparison.cause() if comparison.difference else None
    return comparison, cause, DiffExplainer(comparison, Translator()).explain(cause)


@pytest.mark.parametrize(
    ("table", "a", "b", "depth", "rules"),
    [
        # Mitchell splits Outlook three ways. Breiman's tree and one-hot columns are binary.
        ("play_tennis", "id3", "cart", 0, ["categories"]),
        ("play_tennis", "c45", "sklearn", 0, ["categories"]),
        # 14 rows are fewer than rpart's minsplit of 20.
        ("play_tennis", "cart", "rpart", 0, ["min_rows"]),
        # Both petal columns part setosa perfectly; the width has fewer thresholds to pay for.
        ("iris", "c45", "weka", 0, ["mdl"]),
        ("iris", "weka", "c45", 0, ["mdl"]),
        # Splitting the women by class saves 4 of 500 errors, which is less than cp = 0.01.
        ("titanic", "rpart-full", "rpart", 1, ["cp"]),
    ],
)
def test_the_cause_is_the_one_that_the_programs_manuals_give(table, a, b, depth, rules):
    comparison, cause, _ = told(table, a, b)
    assert (comparison.difference.a.depth, cause.rules) == (depth, rules)


def test_j48_gives_the_books_tree_on_play_tennis():
    assert "divide the rows alike at every node" in told("play_tennis", "c45", "weka")[2].headline


def test_only_a_tie_parts_cart_from_scikit_learn_on_iris():
    comparison, _, explanation = told("iris", "cart", "sklearn")
    assert not comparison.difference
    assert "petal_length ≤ 2.45, petal_width ≤ 0.8 tie" in explanation.remarks[0]


def test_minimum_rows_save_j48_from_the_id_column():
    _, cause, explanation = told("play_tennis", "id3", "weka", categorical=["Day"])
    assert cause.rules == ["min_rows"]
    assert "splits Day 14 ways" in explanation.remarks[0]


def test_pruning_is_named_when_it_is_the_only_difference():
    assert told("breast_cancer", "weka-unpruned", "weka")[1].rules == ["pruning"]


def test_two_orders_of_the_same_best_score_are_a_tie():
    table = pd.DataFrame({"c": list("zzmmaa"), "y": list("ppqqrr")})
    comparison, _, explanation = told(table, "cart", "sklearn-ordinal")
    assert all(comparison.tied(comparison.difference))
    assert explanation.headline == "The cause: a tie."


def test_the_rules_are_all_that_sets_one_algorithm_apart():
    algorithms = suitable_presets(prepare(read_table("titanic"))).values()
    for a, b in permutations(algorithms, 2):
        hybrid = swap_rules(a, b, RULES)
        assert vars(hybrid.convention) | {"name": b.convention.name} == vars(b.convention)
        assert {f.name for f in fields(b) if getattr(hybrid, f.name) != getattr(b, f.name)} <= {
            "name",
            "convention",
        }


def banners(sides):
    show = SideBySideFrames(sides, Translator())
    return [show.window(str(i))["frames"][str(i)]["slots"]["story"] for i in range(show.last + 1)]


def mine(data, **options):
    return PresetTree("mine", data, Options(**options).resolve(data))


def test_a_third_tree_that_parts_at_the_same_node_has_its_own_cause():
    (verdict,) = (
        x for x in banners(presets("play_tennis", "id3", "cart", "rpart")) if "The cause" in x
    )
    assert "how categories are coded" in verdict
    # 14 rows are too few for rpart; and if it did split them, it would be in two.
    causes = "how categories are coded and split, plus minimum rows"
    assert f"Here rpart differs from ID3 too. The cause: {causes}." in verdict


def test_trees_are_not_called_alike_once_one_has_opened_other_nodes():
    """Level by level, the root's other branches are settled before the first one's children."""
    (id3,) = presets("watermelon_2", "id3")
    sides = [id3, mine(id3.data, algorithm="id3", order="level", max_depth=2)]
    said = banners(sides)
    last = max(i for i, banner in enumerate(said) if "grown alike" in banner)
    stages = SideBySideFrames(sides, Translator()).window(str(last))["frames"][str(last)]["stages"]
    decided = {
        n.address()
        for side, stage in zip(sides, stages, strict=True)
        for n in side.timeline.nodes
        if n.last_step <= stage["step"]
    }
    assert decided == {(), (0,), (0, 0)}  # Texture, then Stem where it is clear, then a pure leaf
    assert any("different orders" in banner for banner in said)


def test_fuzzy_sets_are_not_blamed_on_gaps_in_a_table_that_has_none():
    table = pd.DataFrame({"x": [1.5, 2.5, 3.5, 4.5, 5.5, 6.5], "y": list("pppqqq")})
    (cart,) = presets(table, "cart")
    comparison = Comparison(cart, mine(cart.data, splits="fuzzy", sets="x=3,5"), finished=True)
    assert (
        "splits x into fuzzy sets with corners 3, 5"
        in DiffExplainer(comparison, Translator()).explain(comparison.cause()).remarks[0]
    )
    assert comparison.difference.differs == "split"


def test_a_change_that_sends_the_gaps_the_other_way_is_seen():
    """scikit-learn sends gaps to the side that scores better, which here is their own class's."""
    table = pd.DataFrame({"x": [1.5, 2.5, 3.5, 7.5, 8.5, 9.5, None], "y": list("pppqqqp")})
    (preset,) = presets(table, "sklearn")
    trees = preset.finished, refit(perturbed(preset.data, "flip", 6), preset.algorithm)
    parted = [pair for pair in paired_nodes(*trees, preset.data.features) if pair.differs]
    explanation = explain_perturbation("", *(Names(tree, Translator()) for tree in trees), parted)
    assert explanation.headline == "The tree changes in one place."
    assert "missing values take different branches" in explanation.remarks[1]


def messy(seed):
    random = np.random.default_rng(seed)
    x, c = random.integers(0, 12, 45) / 2, random.choice(list("abcd"), 45)
    y = (x > 3) * 1.0 + (c == "a") + (random.random(45) < 0.25)
    frame = pd.DataFrame({"x": x, "c": c, "z": random.normal(size=45).round(1)})
    return frame.mask(random.random(frame.shape) < 0.1 * (seed % 2)).assign(
        y=y + 0.1 * x * (seed % 5 == 4)
    )


@pytest.mark.parametrize("seed", range(15))
def test_the_named_rules_are_enough_and_every_frame_is_drawn(seed):
    random, data = np.random.default_rng(seed), prepare(read_table(messy(seed)))
    algorithms, tr = suitable_presets(data), Translator(("en", "zh")[seed % 2])
    for _ in range(3):
        three = [
            PresetTree(name, data, algorithms[name])
            for name in random.permutation([*algorithms])[:3]
        ]
        a, b = three[:2]
        comparison = Comparison(a, b, finished=True)
        cause = comparison.cause() if comparison.difference else None
        assert len(comparison_window(comparison, cause, tr)["frames"]["0"]["stages"]) == 2
        if cause:
            hybrid = refit(data, swap_rules(a.algorithm, b.algorithm, cause.rules))
            if not comparison.difference.b.parent or "pruning" in cause.rules:
                agreed = [
                    p.a for p in paired_nodes(b.finished, hybrid, data.features) if not p.differs
                ]
                assert comparison.difference.b in agreed
        show = SideBySideFrames(three, tr)
        last = show.window(str(show.last))["frames"][str(show.last)]
        assert [stage["step"] for stage in last["stages"]] == [r.timeline.last for r in three]


def test_the_summary_scores_a_separable_table_perfectly():
    table = pd.DataFrame({"x": [*range(20), *range(100, 120)], "y": ["a"] * 20 + ["b"] * 20})
    assert summarise(*presets(table, "cart"))[:3] == (2, 1, 0.0)


def test_root_winners_are_those_of_a_naive_count():
    frame = read_table("watermelon_2").preview(17).iloc[:, 1:]

    def entropy(labels):
        return -sum(p * np.log2(p) for p in labels.value_counts(normalize=True))

    def winner(rows):
        y = rows.iloc[:, -1]
        left = {
            c: sum(len(g) * entropy(g) for _, g in y.groupby(rows[c])) for c in rows.columns[:-1]
        }
        return min(left, key=lambda c: round(left[c], 9))

    data = prepare(read_table("watermelon_2"))
    assert root_winners(data, ID3, "drop") == {i: winner(frame.drop(i)) for i in range(17)}
    assert perturbed(data, "flip", 0).target.texts()[:2] == ["否", "是"]
    assert np.isnan(perturbed(data, "blank", 3, 2).features[2].values).nonzero()[0].tolist() == [3]


def test_error_cannot_tell_breimans_two_splits_apart():
    """Hastie, Tibshirani and Friedman, section 9.2.3: 400 rows in each class."""
    even, pure = np.array([[300.0, 100], [100, 300]]), np.array([[200.0, 200], [400, 0]])
    gains = [
        [gain_line(i, split, Translator())[-5:] for split in (even, pure)]
        for i in (ERROR, GINI, ENTROPY)
    ]
    assert gains == [["0.250", "0.250"], ["0.125", "0.167"], ["0.189", "0.311"]]


@pytest.mark.parametrize(
    "table", ["watermelon_2_missing", "watermelon_3", messy(1), messy(3)], ids=range(4)
)
def test_the_cause_is_the_same_whichever_tree_is_named_first(table):
    names = ["cart", "sklearn", "c45", "weka", "rpart-full"]
    for a, b in combinations(presets(table, *names), 2):
        there, back = Comparison(a, b, finished=True), Comparison(b, a, finished=True)
        assert bool(there.difference) == bool(back.difference)
        if there.difference:
            assert (there.difference.a, there.difference.b) == (
                back.difference.b,
                back.difference.a,
            )
            assert there.cause() == back.cause()


@pytest.mark.parametrize("order", [1, -1])
def test_a_forced_split_that_scores_lower_is_not_called_a_tie(order):
    """Mitchell's gains are 0.246 for Outlook and 0.151 for Humidity, with his rounding."""
    (weka,) = presets("play_tennis", "weka")
    sides = [mine(weka.data, algorithm="id3", force=["Humidity"]), weka][::order]
    comparison = Comparison(*sides, finished=True)
    explanation = DiffExplainer(comparison, Translator()).explain(comparison.cause())
    said = " ".join([explanation.headline, *explanation.remarks])
    assert explanation.headline == "The cause: your forced split."
    assert "Humidity, scores lower: its gain is 0.152, against 0.247 for Outlook." in said
    assert " tie" not in said
