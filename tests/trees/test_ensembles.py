"""Forests and boosting, beside scikit-learn's and beside one tree at a time."""

import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from sklearn.ensemble import (
    GradientBoostingClassifier,
    GradientBoostingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from sklearn.metrics import log_loss
from sklearn.model_selection import KFold, cross_val_score

from dtree_core import DTreeClassifier, DTreeRegressor, Refusal, fit, load, steps
from dtree_core.cli import main
from dtree_core.data.reading.reader import SAMPLES

THEIRS = {
    "forest": (RandomForestClassifier, RandomForestRegressor),
    "boosting": (GradientBoostingClassifier, GradientBoostingRegressor),
}


def table(seed, classes=2, gaps=0.0, rows=120):
    random = np.random.default_rng(seed)
    x = pd.DataFrame(
        random.normal(size=(rows, 4)).astype(np.float32), columns=[*"abcd"], dtype=float
    )
    y = x.a + x.b * x.c + random.normal(0, 0.5, rows)
    y = pd.qcut(y, classes, labels=[*"pqr"[:classes]]).astype(str) if classes else y
    return x.mask(random.random(x.shape) < gaps).assign(y=y)


@pytest.mark.parametrize("kind", THEIRS)
@pytest.mark.parametrize("sample", ["iris", "penguins", "breast_cancer", "diabetes"])
def test_cross_validated_scores_are_within_fold_noise_of_scikit_learns(sample, kind):
    rows, numbers = pd.read_csv(SAMPLES / f"{sample}.csv").dropna(), sample == "diabetes"
    x, y, folds = rows.iloc[:, :-1], rows.iloc[:, -1], KFold(5, shuffle=True, random_state=0)
    ours = (DTreeClassifier, DTreeRegressor)[numbers](options={"ensemble": kind})
    theirs = THEIRS[kind][numbers](random_state=0)
    a, b = (
        cross_val_score(ours, x, y, cv=folds),
        cross_val_score(theirs, pd.get_dummies(x), y, cv=folds),
    )
    assert abs(a.mean() - b.mean()) <= b.std(ddof=1)


@pytest.mark.parametrize("classes", [0, 2, 3])
def test_boosting_gives_scikit_learns_very_numbers(classes):
    """On a table with no tied splits, which scikit-learn would choose among at random."""
    rows, same = table(2, classes), {"learning_rate": 0.3, "max_depth": 2, "min_samples_leaf": 8}
    x = rows.iloc[:, :-1]
    theirs = THEIRS["boosting"][not classes](n_estimators=8, **same).fit(x, rows.y)
    ours = fit(rows, ensemble="boosting", trees=8, **same)
    if classes:
        said = pd.DataFrame(ours.predict_proba(rows), columns=ours.classes)[theirs.classes_]
        assert said.to_numpy() == pytest.approx(theirs.predict_proba(x))
        *_, last = steps(rows, ensemble="boosting", trees=8, **same)
        assert last.losses == pytest.approx({"training": log_loss(rows.y, theirs.predict_proba(x))})
    else:
        assert ours.predict(rows) == pytest.approx(theirs.predict(x))


@pytest.mark.parametrize("seed", range(8))
def test_each_member_is_the_tree_that_grow_shows_and_the_forest_is_their_mean(seed):
    rows = table(seed, (2, 3, 0)[seed % 3], gaps=0.1 * (seed % 2), rows=60)
    rows = rows.assign(a=rows.a.round(), d=rows.d.round().astype("str").replace("nan", None))
    options = {"seed": seed, "max_features": 1 + seed % 2, "categorical": ["d"]}
    options |= {"splits": ("fuzzy", "oblique")[seed % 2]} if seed > 5 else {}
    forest = fit(rows, ensemble="forest", trees=4, **options)
    alone = [fit(rows, member=n + 1, **options) for n in range(4)]
    assert [tree.rules() for tree in forest.trees] == [tree.rules() for tree in alone]
    predict = "predict_proba" if forest.classes else "predict"
    assert getattr(forest, predict)(rows) == pytest.approx(
        np.mean([getattr(t, predict)(rows) for t in alone], 0)
    )
    told = [s for s in steps(rows, member=2, **options) if s.kind == "split"]
    assert len(told) == sum(bool(node.split) for node in alone[1].tree.root.walk())
    assert all(step.column in str(step) or seed == 7 for step in told)


def test_a_node_is_offered_a_few_columns_and_a_sample_leaves_out_a_third():
    every = list(steps("breast_cancer", member=1, detail="candidate", max_depth=1))
    assert sum(step.kind == "candidate" for step in every) == 5  # ⌊√30⌋
    drawn = fit("breast_cancer", member=1).tree.data.row_names.values
    assert len(drawn) == 569
    assert len(set(drawn)) / 569 == pytest.approx(1 - 1 / np.e, abs=0.04)


def test_the_out_of_bag_error_is_that_of_a_naive_count():
    rows, votes = table(0), np.zeros((120, 2))
    for n in range(1, 8):
        tree = fit(rows, member=n)
        out = ~np.isin(np.arange(1, 121), tree.tree.data.row_names.values)
        votes[out] += tree.predict_proba(rows)[out]
    wrong = np.array(tree.classes)[votes.argmax(1)] != rows.y
    *_, last = steps(rows, ensemble="forest", trees=7)
    assert last.losses == pytest.approx({"out_of_bag": wrong[votes.any(1)].mean()})


@pytest.mark.parametrize("kind", THEIRS)
@pytest.mark.parametrize("sample", ["penguins", "diabetes", "watermelon_2_missing"])
def test_it_is_learned_saved_and_used_on_the_command_line(tmp_path, sample, kind):
    def run(*arguments):
        result = CliRunner().invoke(main, [*map(str, arguments)])
        assert result.exit_code == 0, result.output
        return result.stdout

    options, path = ("--ensemble", kind, "--trees", 3, "--test", 0.2), tmp_path / "many.json"
    said = json.loads(run("fit", sample, *options, "--json", "-o", path, "--with-table"))
    assert load(path).predict(sample).tolist() == said["predictions"]
    assert load(path).scores == pytest.approx(said["scores"])
    assert len(run("predict", path, sample).splitlines()) == len(said["predictions"]) + 1
    assert "测试" in run("fit", sample, *options, "--lang", "zh")
    assert [
        line[:3] for line in run("steps", sample, *options).splitlines() if line[:1] == "["
    ] == ["[0]", "[1]", "[2]", "[3]"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"ensemble": "forest", "prune": "pessimistic"}, "prune does not apply to forest"),
        ({"ensemble": "boosting", "max_features": 2}, "max_features does not apply"),
        ({"trees": 5}, "no effect without ensemble"),
        ({"overlap": 0.2}, "no effect without splits fuzzy"),
        ({"splits": "fuzzy", "like": "weka"}, "splits cannot be fuzzy"),
    ],
)
def test_options_that_do_not_go_together_are_refused(options, message):
    with pytest.raises(Refusal, match=message):
        fit("iris", **options)


def test_what_is_about_one_tree_says_so():
    forest = fit("iris", ensemble="forest", trees=2)
    for view in (forest.rules, forest.importance, lambda: forest.export("svg")):
        with pytest.raises(Refusal, match="needs a single tree"):
            view()
