"""Oblique splits."""

import sqlite3

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression

from dtree_core import Refusal, fit, read_table, steps, toy
from dtree_core.trees.oblique import RIDGE

pytestmark = pytest.mark.usefixtures("either_way")

MELONS = (
    read_table("watermelon_3").preview(17).iloc[:, -3:].astype({"密度": float, "含糖率": float})
)


def line_at_root(table, **options):
    every = steps(table, splits="oblique", **options)
    return next(s for s in every if s.kind == "candidate" and "weights" in s.to_dict())


@pytest.mark.parametrize("seed", range(5))
def test_a_diagonal_takes_a_quarter_of_carts_leaves_and_is_no_less_accurate(seed):
    rows, held = toy("diagonal", 400, 0, seed), toy("diagonal", 2000, 0, 99)
    cart, oblique = fit(rows), fit(rows, splits="oblique")
    assert oblique.n_leaves <= cart.n_leaves / 4
    assert oblique.evaluate(held)["accuracy"] >= cart.evaluate(held)["accuracy"]


def test_on_density_and_sugar_the_direction_is_logistic_regressions_in_their_own_units():
    x = MELONS.iloc[:, :2]
    pull = LogisticRegression(C=1 / RIDGE, tol=1e-10).fit(
        (x - x.mean()) / x.std(ddof=0), MELONS["好瓜"]
    )
    density, sugar = pull.coef_[0] / x.std(ddof=0)
    assert line_at_root(MELONS).weights == pytest.approx(
        {"含糖率": 1, "密度": density / sugar}, rel=0.01
    )
    oblique = fit(MELONS, algorithm="id3", splits="oblique")
    assert oblique.predict(MELONS).tolist() == MELONS["好瓜"].tolist()
    assert oblique.n_leaves < 5  # Zhou's figure 4.10 needs five


def test_for_numbers_the_direction_is_least_squares():
    random = np.random.default_rng(0)
    x = pd.DataFrame({"metres": random.normal(size=200), "grams": random.normal(0, 1000, 200)})
    y = 3 * x.metres - 0.002 * x.grams + random.normal(0, 0.1, 200)
    metres, grams = LinearRegression().fit(x, y).coef_
    assert line_at_root(x.assign(y=y)).weights == pytest.approx(
        {"metres": 1, "grams": grams / metres}, rel=0.01
    )


def test_constant_and_collinear_columns_do_no_harm():
    rows = toy("diagonal", 300, 0).preview(300).astype({"x1": float, "x2": float})
    wider = rows.assign(same=7.0, twice=2 * rows.x1)[["same", "twice", *rows]]
    assert "same" not in line_at_root(wider, numeric=["same"]).weights
    assert fit(wider, splits="oblique").n_leaves <= 4
    copies = rows.assign(x2=rows.x1 * 3)
    assert fit(copies, splits="oblique").n_leaves == fit(copies).n_leaves


def test_a_gap_in_either_column_divides_the_row():
    rows = toy("diagonal", 200, 0).preview(200).astype({"x1": float, "x2": float})
    rows.loc[:9, "x1"] = np.nan
    known = rows.dropna()
    line, model = line_at_root(rows), fit(rows, splits="oblique", max_depth=1)
    low = (known[list(line.weights)] @ list(line.weights.values()) <= line.threshold).mean()
    assert [child.weight for child in model.tree.root.children] == pytest.approx(
        [200 * low, 200 * (1 - low)]
    )
    assert model.predict_proba({"x1": None, "x2": 0.9})[0] == pytest.approx(
        model.tree.root.tally / 200
    )


@pytest.mark.parametrize("gaps", ["keep", "fill"])
def test_its_python_and_sql_predict_as_it_does(gaps):
    rows = read_table("penguins").preview(344).replace("", None)
    model = fit("penguins", splits="oblique", gaps=gaps)
    rows = rows.astype({c.name: float for c in model.tree.data.features if c.numeric})
    assert " + " in "".join(model.rules()) or " − " in "".join(model.rules())
    exec(model.export("python"), module := {})
    assert [module["predict"](row) for row in rows.to_dict("records")] == model.predict(
        rows
    ).tolist()
    rows.to_sql("t", db := sqlite3.connect(":memory:"))
    said = db.execute(f"SELECT {model.export('sql').decode()} FROM t").fetchall()
    assert [label for (label,) in said] == model.predict(rows).tolist()


def test_views_that_make_no_sense_say_so():
    model = fit("iris", splits="oblique")
    for view in (model.importance, lambda: model.shap("iris"), lambda: model.flip("iris")):
        with pytest.raises(Refusal, match=r"oblique|sum of features"):
            view()
