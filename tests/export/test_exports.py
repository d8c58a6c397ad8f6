"""Code, text and pictures say what the tree says."""

import sqlite3
from contextlib import closing
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor, export_text

from dtree_core import Refusal, fit
from dtree_core.data.reading.reader import SAMPLES
from tests.seeded_models import (
    KIND,
    KINDS,
    X,
    Y,
    chain,
    every_case,
    grown,
    new_rows,
    outputs,
    table,
)

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def in_python(model):
    module = {}
    exec(model.export("python"), module)
    return module


def in_sqlite(model, rows):
    with closing(sqlite3.connect(":memory:")) as database:
        rows.to_sql("t", database)
        return [x for (x,) in database.execute(f"SELECT {model.export('sql').decode()} FROM t")]


@every_case
def test_python_and_sql_give_the_trees_own_predictions(case):
    model, rows = grown(case), new_rows(case)
    own, module, records = model.predict(rows).tolist(), in_python(model), rows.to_dict("records")
    assert [module["predict"](row) for row in records] == pytest.approx(own)
    assert in_sqlite(model, rows) == pytest.approx(own)
    assert np.allclose([module["weigh"](row) for row in records], outputs(model, rows))


@pytest.mark.parametrize(("keep_case", "shouted"), [(False, "q"), (True, "p")])
def test_python_reads_other_spellings_as_the_tree_does(keep_case, shouted):
    frame = pd.DataFrame({"c": ["a", "a", "a", "a", "b c", "1.0", "2.50"], "y": list("ppppqrs")})
    model = fit(frame, algorithm="id3", keep_case=keep_case)
    cells = ["B C", " b  c", "ｂ c", 1, 1.0, "1", 2.5, "2.500", None, "?"]
    expected = [shouted, *"qqrrrsspp"]
    assert [model.predict({"c": cell})[0] for cell in cells] == expected
    assert [in_python(model)["predict"]({"c": cell}) for cell in cells] == expected


def test_code_states_an_open_threshold_as_the_picture_does():
    model = fit("iris", like="rpart")
    assert b"< 2.45" in model.export("sql") and b">= 2.45" in model.export("python")


def test_a_chain_2000_deep_runs_as_python_and_is_refused_as_sql():
    frame, model = chain()
    predict = in_python(model)["predict"]
    assert [predict({"x": x}) for x in frame.x[::199]] == list(frame.y[::199])
    assert predict({"x": None}) == "A"
    with pytest.raises(Refusal, match="too large"):
        model.export("sql")


def test_a_chain_150_deep_runs_in_sqlite():
    frame = chain()[0][:151]
    rows = pd.DataFrame({"x": [*frame.x, np.nan]})
    assert in_sqlite(fit(frame), rows) == [*frame.y, "A"]


@pytest.mark.parametrize("peer", [DecisionTreeClassifier, DecisionTreeRegressor])
def test_text_is_scikit_learns_export_text(peer):
    random = np.random.default_rng(1)
    x = pd.DataFrame(random.integers(-30, 30, (300, 3)) / 2, columns=list("abc"))
    y = x.a + x.b * x.c / 9 + random.normal(size=300)
    y = y if peer is DecisionTreeRegressor else np.where(y > 0, "up", "down")
    theirs = export_text(peer(max_depth=2).fit(x, y), feature_names=list("abc"))
    assert fit(x.assign(y=y), like="sklearn", max_depth=2).export("text").decode() == theirs


def test_text_keeps_scikit_learns_sign_where_its_rounding_moves_the_boundary():
    iris = pd.read_csv(SAMPLES / "iris.csv")[["petal_length", "species"]]
    peer = DecisionTreeClassifier(max_depth=1).fit(iris[["petal_length"]], iris.species)
    model = fit(iris, like="sklearn", max_depth=1)
    assert model.export("text").decode() == export_text(peer, feature_names=["petal_length"])
    assert "petal_length ≤ 2.45" in str(model) and "petal_length < 2.45" in model.rules()[0]


@pytest.mark.parametrize("case", [1, 13, 14, 20, 27, 28])
def test_the_picture_has_every_node(case):
    svg = ElementTree.fromstring(grown(case).export("svg"))
    assert len(svg.findall(".//{*}g[@class='node']")) == grown(case).n_nodes


def test_chinese_and_awkward_labels_are_intact_in_dot_and_svg():
    model = fit(table(0, gaps=0).drop(columns="w"), algorithm="id3", force=[KIND], lang="zh")
    svg = ElementTree.fromstring(model._repr_svg_())
    texts = "\n".join("".join(text.itertext()) for text in svg.findall(".//{*}text")).replace(
        "\xa0", " "
    )
    assert [label for label in [*KINDS, KIND, X, Y, "<maybe>"] if label not in texts] == []
    assert "青绿" in model.export("dot").decode()
    assert model.export("png").startswith(b"\x89PNG") and model.export("pdf").startswith(b"%PDF")
