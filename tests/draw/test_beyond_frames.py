"""What is said of fuzzy and oblique trees, forests and boosting."""

import html
import re

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import GradientBoostingRegressor

from dtree_core import fit, read_table, steps
from dtree_core.data.preprocessing.prepare import prepare
from dtree_core.draw.player.ensemble import EnsembleFrames
from dtree_core.draw.player.finished_tree import RuleFrames
from dtree_core.evaluation.holdout import assign_roles
from dtree_core.explain.translator import Translator
from dtree_core.training.ensemble import EnsembleTraining
from dtree_core.trees.algorithm import CART, Algorithm, Holdout, Limits
from dtree_core.trees.ensembles import EnsembleSettings

# Li Hang, Statistical Learning Methods, Table 8.2
BOOK = pd.DataFrame(
    {"x": np.arange(1.0, 11), "y": [5.56, 5.7, 5.91, 6.4, 6.8, 7.05, 8.9, 8.7, 9, 9.05]}
)


def text(show, step, slot="story"):
    markup = show.window(str(step))["frames"][str(step)]["slots"][slot]
    markup = re.sub("<button.*?</button>|</?dfn[^>]*>", "", markup)
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", markup)).split())


def boosted(rate, holdout):
    data = prepare(read_table(BOOK), numeric=["x"])
    stumps = Algorithm(**vars(CART) | {"limits": Limits(max_depth=1), "holdout": holdout})
    training = EnsembleTraining(data, stumps, EnsembleSettings("boosting", 6, rate))
    list(training.steps())
    return data, training


def test_boosting_gives_the_losses_of_li_hangs_example():
    """The book rounds each stump to two decimals, and sums the squares."""
    losses = 10 * np.array(boosted(1.0, Holdout())[1].curves["training"][1:])
    assert losses == pytest.approx([1.93, 0.79, 0.47, 0.30, 0.23, 0.17], abs=0.011)


def test_the_row_that_is_followed_is_the_tables_own_even_if_it_is_held_out():
    data, training = boosted(0.5, holdout := Holdout(validation=0.3))
    held = assign_roles(data, holdout) > 0
    theirs = GradientBoostingRegressor(n_estimators=1, learning_rate=0.5, max_depth=1)
    theirs.fit(BOOK[~held][["x"]], BOOK.y[~held])
    for row, wanted in enumerate(theirs.predict(BOOK[["x"]])):
        said = text(EnsembleFrames(training, Translator(), row), 1)
        assert f"Row {row + 1}{' (validation)' * int(held[row])} F" in said
        assert float(said.split()[-1]) == pytest.approx(wanted, abs=6e-4)


@pytest.mark.parametrize("splits", ["fuzzy", "oblique"])
def test_c45_explains_every_step_though_a_line_is_below_the_average(splits):
    random = np.random.default_rng(0)
    x = pd.DataFrame(random.normal(size=(40, 2)).round(1), columns=["a", "b"])
    table = x.assign(c=random.choice(list("pqr"), 40))
    table["y"] = np.where((table.c == "p") ^ (random.random(40) < 0.1), "u", "v")
    said = "\n".join(map(str, steps(table, algorithm="c45", splits=splits)))
    assert splits == "fuzzy" or re.search(r"average.*·[ab]|·[ab].*average", said)


def test_what_low_and_high_mean_is_said_wherever_they_are_used():
    options = {"splits": "fuzzy", "sets": {"petal_width": [0.5, 1, 1.5, 1.5]}, "max_depth": 1}
    model = fit("iris", force=["petal_width"], **options)
    written = [model.export(format).decode() for format in ("rules", "text", "markdown")]
    for said in (str(model), *written, text(RuleFrames(model.tree, Translator()), 1)):
        assert "low → middle from 0.5 to 1, middle → high at 1.5" in said


def test_two_sums_in_one_rule_have_different_names_and_are_given_in_full():
    model = fit("iris", splits="oblique")
    said = text(RuleFrames(model.tree, Translator()), 4)
    first, second = re.findall(r"(\w+ − [\d.]+·\w+) \+ …", said)
    assert first != second
    for line in re.findall(r"In full, the sum is (.*?)\.(?: |$)", said) or ["none"]:
        assert line in str(model)


def test_rules_are_counted_from_one():
    model = fit("play_tennis", algorithm="id3")
    rules = RuleFrames(model.tree, Translator())
    assert list(rules.window("0")["frames"]) == list("12345")
    assert (text(rules, 5, "count"), text(rules, 5)[:11]) == ("5", "Rule 5 of 5")


def test_chinese_keeps_a_space_beside_a_number():
    every = steps("watermelon_3", lang="zh")
    assert any("含糖率 ≤ 0.2045 的基尼指数并列" in str(step) for step in every)
