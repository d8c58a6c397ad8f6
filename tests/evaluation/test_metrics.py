"""Scores, drift, the estimators and the commands."""

import io

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.estimator_checks import check_estimator

from dtree_core import DTreeClassifier, DTreeRegressor, fit
from dtree_core.cli import main
from dtree_core.training.out_of_fold import out_of_fold
from tests.seeded_models import CLASSES, KIND, RECIPES, X, Y, Z, grown, new_rows, table

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def test_a_pruned_tree_is_judged_by_trees_pruned_alike():
    model = fit("iris", ccp_alpha=0.3)  # one split is left, which cannot tell three classes apart
    assert (model.ccp_alpha, model.n_leaves) == (0.3, 2)
    tree, rows = model.fitted.tree, model.fitted.roles["training"]
    right = tree.majority(out_of_fold(rows, tree.algorithm)) == rows.target.values
    assert right.sum() == 100


def test_scores_for_classes_are_those_worked_by_hand():
    # The leaves: x = a has P(yes) = 3/4, x = b has 1/4, and x = c has 0.
    model = fit(
        b"x,y\n" + b"a,yes\n" * 3 + b"a,no\nb,yes\n" + b"b,no\n" * 3 + b"c,no\n", algorithm="id3"
    )
    rows = b"x,y\na,yes\na,yes\na,no\nb,yes\nb,yes\nb,no\nc,no\nc,no\nc,no\nc,no\n"
    found = model.evaluate(rows, "yes")
    assert found.confusion.to_dict("index") == {
        "yes": {"yes": 2, "no": 2},
        "no": {"yes": 1, "no": 5},
    }
    assert (found.rows, found.accuracy, found.baseline) == (10, 7 / 10, 6 / 10)
    assert found.precision == {"yes": 2 / 3, "no": 5 / 7}
    assert found.recall == {"yes": 2 / 4, "no": 5 / 6}
    assert found.f1 == pytest.approx({"yes": 4 / 7, "no": 10 / 13})
    # Of the 24 pairs of a yes and a no, 18 are in order and 4 tie.
    assert found.roc.area == pytest.approx((18 + 4 / 2) / 24)
    assert found.pr.area == pytest.approx(2 / 4 * 2 / 3 + 2 / 4 * 4 / 6)
    assert model.evaluate(rows, "yes", 0.25).recall == {"yes": 1, "no": 4 / 6}


def test_scores_for_classes_are_those_counted_row_by_row():
    model, rows = grown(0), table(99, 200)
    pairs = list(zip(rows[Y], model.predict(rows), strict=True))
    found = model.evaluate(rows, "是")
    for label in model.classes:
        right = pairs.count((label, label))
        assert found.precision[label] == right / sum(said == label for _, said in pairs)
        assert found.recall[label] == right / sum(true == label for true, _ in pairs)
        assert all(
            n == pairs.count((label, said)) for said, n in found.confusion.loc[label].items()
        )
    p = model.predict_proba(rows)[:, model.classes.index("是")].round(12)
    order = np.sign(np.subtract.outer(p[rows[Y] == "是"], p[rows[Y] != "是"]))
    assert found.roc.area == pytest.approx((order.mean() + 1) / 2)


def test_a_class_that_is_never_predicted_has_no_precision_and_warns_of_nothing(recwarn):
    found = fit("play_tennis", max_depth=0).evaluate("play_tennis")
    assert np.isnan(found.precision["No"]) and found.recall["No"] == found.f1["No"] == 0
    assert not recwarn


def test_reports_are_mappings_of_the_fields_that_apply():
    model = fit("play_tennis")
    scores = model.evaluate("play_tennis")
    assert set(scores) == {"rows", "accuracy", "baseline", "confusion", "precision", "recall", "f1"}
    assert scores["accuracy"] == scores.accuracy == dict(scores)["accuracy"] == 1
    assert scores.rmse is scores.get("rmse") is None
    drift = model.drift("play_tennis")
    assert list(drift) == ["nodes", "unseen", "disagreement", "chance", "alert"]
    assert drift["alert"] is drift.alert is False


def test_the_baseline_is_the_majority_whatever_the_classes_weigh():
    model = fit("play_tennis", class_weight={"No": 5})
    assert model.evaluate("play_tennis")["baseline"] == 9 / 14


def test_scores_for_numbers_are_those_worked_by_hand():
    model = fit(b"x,y\na,1.5\na,2.5\nb,5.5\nb,6.5\n", task="regression")  # predicts 2 and 6
    found = model.evaluate(b"x,y\na,1\na,4\nb,7\n")
    assert found.residuals.tolist() == [-1, 2, 1]
    assert found.rmse == pytest.approx((6 / 3) ** 0.5)
    assert found.r2 == pytest.approx(1 - 6 / 18)
    assert found.baseline == pytest.approx((18 / 3) ** 0.5)
    assert np.isnan(model.evaluate(b"x,y\na,3\nb,3\n").r2)


def test_chance_disagreement_is_measured_with_the_trees_own_pruning():
    # The labels are noise. Pruned to a leaf, two trees always agree; unpruned, they often do not.
    random = np.random.default_rng(0)
    rows = pd.DataFrame({"x": random.normal(size=400), "y": random.choice([*"aaab"], 400)})
    assert fit(rows, ccp_alpha=0.2).drift(rows).chance < 0.05
    assert fit(rows).drift(rows).chance > 0.25


def test_shuffling_the_one_column_that_matters_costs_half_the_rows_even_if_it_is_binned():
    frame = pd.DataFrame({"x": np.arange(1000), "z": np.arange(1000) % 7})
    frame["y"] = np.where(frame.x > 499, "a", "b")
    rises = fit(frame, bins={"x": [499]}).permutation_importance(frame)
    assert rises == {"x": pytest.approx(0.5, abs=0.03), "z": 0}


@pytest.mark.parametrize(
    ("numbers", "options"),
    [(False, {}), (False, {"max_depth": 3, **RECIPES}), (True, {"max_depth": 3})],
)
def test_unchanged_rows_raise_no_alarm(numbers, options):
    model = fit(table(0, 150, numbers, 0.03), ignore=["w"], **options)
    sizes = [5, 5, 5, 8, 8, 12, 12, 20, 20, 30, 30, 50, 50, 100, 200, 300]
    found = [model.drift(table(seed, n, numbers, 0.03)) for seed, n in enumerate(sizes, 1)]
    assert not any(each["alert"] for each in found)
    assert sum(each["nodes"].real.any() for each in found) <= 1  # one sample in 100 may be marked


def test_a_real_shift_raises_the_alarm_and_unseen_values_are_listed():
    model, rows = fit(table(0, 300), ignore=["w"], max_depth=3), table(1, 300)
    swapped = model.drift(rows.replace({Y: dict(zip(CLASSES, CLASSES[::-1], strict=True))}))
    assert swapped["alert"] and not swapped["nodes"].real.any()
    rows[[X, Z]] += 1.5
    rows.loc[0, KIND] = "new"
    moved = model.drift(rows.drop(columns=Y))
    assert moved["nodes"].real.any() and moved["unseen"] == {KIND: ["new"]}


def test_on_the_training_rows_drift_finds_mitchells_gains():
    gains = fit("play_tennis", algorithm="id3").drift("play_tennis")["nodes"].gain.dropna()
    assert gains.round(3).tolist() == [0.247, 0.971, 0.971]


@pytest.mark.parametrize("kind", [DTreeClassifier, DTreeRegressor])
def test_estimators_pass_scikit_learns_checks(kind):
    results = check_estimator(kind(), on_fail=None, on_skip=None)
    assert [(r["check_name"], r["exception"]) for r in results if r["status"] == "failed"] == []


@pytest.mark.parametrize("kind", [DTreeClassifier, DTreeRegressor])
def test_estimators_take_text_and_gaps_in_a_pipeline_and_a_search(kind):
    frame = table(0, 200, kind is DTreeRegressor).drop(columns="w")
    grid = {f"{kind.__name__.lower()}__max_depth": [0, 3]}
    search = GridSearchCV(make_pipeline(FunctionTransformer(), kind()), grid, cv=3)
    search.fit(frame.drop(columns=Y), frame[Y])
    assert list(search.best_params_.values()) == [3]
    own = fit(frame, max_depth=3).predict(new_rows(0)).tolist()
    assert search.predict(new_rows(0)).tolist() == pytest.approx(own)


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def test_fit_saves_a_tree_that_predict_and_export_use(tmp_path):
    saved, rows, out = (tmp_path / name for name in ("tree.json", "rows.csv", "rules.txt"))
    assert run("fit", "play_tennis", "--algorithm", "id3", "-o", saved).exit_code == 0
    rows.write_text("Wind,Humidity,Temperature,Outlook\nWeak,High,Hot,Sunny\nWeak,High,Hot,Fog\n")
    result = run("predict", saved, rows)
    found = pd.read_csv(io.StringIO(result.stdout))
    assert found.prediction.tolist() == ["No", "Yes"] and "Fog" in result.stderr
    assert found["P(Yes)"].tolist() == pytest.approx([0, 9 / 14])
    assert run("export", saved, "--format", "rules", "-o", out).exit_code == 0
    direct = run("export", "play_tennis", "--algorithm", "id3", "--format", "rules").stdout
    assert out.read_text("utf-8") == direct and "If Outlook = Overcast, then" in direct

    for arguments, named in [
        (("predict", saved, "iris"), "Outlook"),
        (("predict", rows, rows), "not a saved tree"),
        (("predict", tmp_path / "none.json", rows), "none.json"),
        (("export", saved, "--format", "gif"), "gif"),
        (("export", saved, "--format", "dot", "--max-depth", 1), "--max-depth"),
        (("export", saved, "--format", "dot", "-o", saved), "overwritten"),
        (("fit", "iris", "-o", tmp_path), "could not be written"),
    ]:
        result = run(*arguments)
        assert (result.exit_code, result.stdout) == (2, "") and named in result.stderr, arguments
