"""Each row given gets one prediction, from only the columns that the tree uses."""

import csv
import io
import math
import pickle
import sqlite3

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from sklearn.datasets import load_diabetes, load_wine
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from dtree_core import DTreeClassifier, DTreeRegressor, Refusal, fit, read_table
from dtree_core.cli import main
from dtree_core.data.editing import to_csv
from dtree_core.data.reading.reader import SAMPLES
from dtree_core.export.predictions import with_input_columns
from tests.messy_tables import in_python, in_sqlite

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
SIZES = (
    b"id,size,sky,y\nA1,1,sun,small\nA2,2,fog,small\nA3,3,sun,small\nA4,8,fog,big\nA5,9,sun,big\n"
)


def predicted(tmp_path, rows, *options, train=SIZES, **fitting):
    fit(train, **fitting).save(tmp_path / "tree.json")
    (tmp_path / "new.csv").write_bytes(rows)
    paths = [str(tmp_path / name) for name in ("tree.json", "new.csv")]
    result = CliRunner().invoke(main, ["predict", *paths, *options])
    assert result.exit_code == 0, result.output
    return list(csv.reader(io.StringIO(result.stdout)))


def test_a_row_of_gaps_gets_a_prediction_in_its_place_beside_the_ids(tmp_path):
    assert predicted(tmp_path, b"id,size,sky\n007,9,sun\n,,\n\nB2,1,sun\n,,\n") == [
        ["id", "prediction", "P(small)", "P(big)"],
        ["007", "big", "0", "1"],
        ["", "small", "0.6", "0.4"],
        ["B2", "small", "1", "0"],
        ["", "small", "0.6", "0.4"],
    ]


@pytest.mark.parametrize("rows", [b"size\n9\n\n1\n?\n\n\n", b'size\n9\n""\n1\n""\n'])
def test_in_a_file_of_one_column_an_empty_line_is_a_row(tmp_path, rows):
    assert predicted(tmp_path, rows, "--two-columns") == [
        ["row", "y"],
        *(["1", "big"], ["2", "small"], ["3", "small"], ["4", "small"]),
    ]


@pytest.mark.parametrize(
    ("rows", "name"),
    [
        (b"size,Roll No\n9,p\n1,q\n", "Roll No"),
        (b"who,size\np,9\nq,1\n", "who"),
        (b",size\np,9\nq,1\n", "id"),
    ],
)
def test_any_column_that_names_the_new_rows_stands_beside_them(tmp_path, rows, name):
    assert predicted(tmp_path, rows, "--two-columns") == [[name, "y"], ["p", "big"], ["q", "small"]]


def test_a_download_has_one_decimal_mark():
    fitted = fit(SIZES).fitted
    table = with_input_columns(fitted, fitted.with_cell_options(read_table(b"size;x\n1,5;a\n;b\n")))
    assert to_csv(table).decode().splitlines()[1:] == ["1,5;a;small;1;0", ";b;small;0,6;0,4"]


def test_only_the_columns_that_the_tree_uses_are_needed():
    tree, row = fit("play_tennis", algorithm="id3"), {"Outlook": "Sunny", "Humidity": "High"}
    assert tree.predict(row | {"Wind": "Weak"})[0] == in_python(tree)["predict"](row | {"Wind": ""})
    assert fit("iris", max_depth=1).predict({"petal_length": 1, "sepal_width": "x"}) == ["setosa"]
    with pytest.raises(Refusal, match="“Wind”"):
        tree.predict(row)


def test_a_surrogates_column_is_needed_only_for_a_gap():
    tree = fit("iris", like="rpart", max_depth=1)
    assert tree.predict({"petal_length": 1}) == ["setosa"]
    with pytest.raises(Refusal, match="petal_width"):
        tree.predict({"petal_length": None})


@pytest.mark.parametrize("trained", [bool, int, float])
@pytest.mark.parametrize("given", [bool, int, float, str])
def test_true_and_1_are_one_value(trained, given):
    frame = pd.read_csv(SAMPLES / "play_tennis.csv").drop(columns="Day")
    y, x = frame.pop("PlayTennis"), pd.get_dummies(frame)
    tree, rows = fit(x.astype(trained).assign(y=y)), x.astype(given)
    assert tree.predict(rows).tolist() == list(y)
    assert DTreeClassifier().fit(x.astype(trained), y).predict(rows).tolist() == list(y)
    assert list(map(in_python(tree)["predict"], rows.to_dict("records"))) == list(y)
    expression = tree.export("sql").decode()
    assert in_sqlite(expression, list(rows), rows.to_numpy().tolist()) == list(y)


def test_a_number_that_fits_both_marks_is_read_as_in_training_unless_its_file_shows_otherwise():
    commas = fit(b"x;z;y\n0,5;1,5;low\n1,5;1,5;low\n900,5;1,5;high\n")
    assert (
        commas.predict({"x": "1,250"}) == ["low"] == [in_python(commas)["predict"]({"x": "1,250"})]
    )
    assert commas.predict(b'x,z\n"1,250",2.5\n') == ["high"]
    with pytest.raises(ValueError, match=r"'x', '2\.5'"):
        in_python(commas)["predict"]({"x": "2.5"})


def test_a_table_that_was_read_first_has_the_trainings_gap_markers_and_its_own():
    tree = fit(SIZES, missing=["99"])
    rows = read_table(b"size\n99\n77\n9\n", missing=["77"])
    assert tree.predict(rows).tolist() == ["small", "small", "big"]


def test_new_rows_for_a_chinese_tree_are_read_as_chinese():
    rows = ("sex,y\n" + "男,a\n女,b\n" * 5).encode("gbk")
    assert fit(rows, encoding="gbk").predict(rows).tolist() == ["a", "b"] * 5


def test_sql_fails_on_a_table_that_lacks_its_columns():
    with pytest.raises(sqlite3.OperationalError, match="no such column"):
        in_sqlite(fit("play_tennis").export("sql").decode(), ["other"], [["Sunny"]])


def test_labels_that_the_tree_does_not_know_are_named_beside_its_own():
    tree, rows = fit(SIZES), b"size,y\n1,0\n9,1\n"
    with pytest.raises(Refusal, match=r"is 0, 1, but the tree's classes are small, big"):
        tree.evaluate(rows)
    with pytest.warns(UserWarning, match="is 0, 1, but"):
        assert "alert" not in tree.drift(rows)


def test_a_model_and_a_refusal_survive_pickling():
    tree = fit("penguins", max_depth=2, test=0.3)
    again = pickle.loads(pickle.dumps(tree))
    assert (again.scores, again.notes) == (tree.scores, tree.notes) and len(again.scores) == 2
    with pytest.raises(Refusal) as refusal:
        fit("iris", target="nothing")
    again = pickle.loads(pickle.dumps(refusal.value))
    assert (str(again), again.note) == (str(refusal.value), refusal.value.note)


def test_an_oblique_estimator_has_no_importances_and_a_refusal_has_words():
    x, y = load_wine(return_X_y=True, as_frame=True)
    estimator = DTreeClassifier(options={"splits": "oblique"}).fit(x, y)
    assert not hasattr(estimator, "feature_importances_")
    with pytest.raises(Refusal, match="has to be numbers"):
        estimator.predict(x.astype(object).map(lambda _: "words"))


@pytest.mark.parametrize(
    ("ours", "theirs", "data", "criterion"),
    [
        (DTreeClassifier, DecisionTreeClassifier, load_wine, "entropy"),
        (DTreeClassifier, DecisionTreeClassifier, load_wine, "log_loss"),
        (DTreeRegressor, DecisionTreeRegressor, load_diabetes, "squared_error"),
    ],
)
def test_scikit_learns_spellings_give_its_tree(ours, theirs, data, criterion):
    x, y = data(return_X_y=True)
    same = {"criterion": criterion, "min_samples_leaf": 0.1, "min_samples_split": 0.3}
    own = ours(**same, random_state=0).fit(x, y)
    method = "predict" if ours is DTreeRegressor else "predict_proba"
    peers = (theirs(**same, random_state=seed).fit(x, y) for seed in range(20))  # ties are random
    assert any(np.allclose(getattr(own, method)(x), getattr(peer, method)(x)) for peer in peers)
    assert math.isclose(own.feature_importances_.sum(), 1)


INCOMES = (
    "income,rate,y\n" + "".join(f'"{i},250",{i % 3}.5,{"ny"[i > 10]}\n' for i in range(1, 21))
).encode()


def test_one_slip_does_not_change_the_decimal_mark_of_new_rows():
    with pytest.warns(UserWarning, match="“17,25” on line 4"):
        assert list(fit(INCOMES).predict(b'income\n"18,253"\n"19,257"\n"17,25"\n')[:2]) == [
            "y",
            "y",
        ]


def test_another_decimal_mark_in_new_rows_is_noted():
    with pytest.warns(UserWarning, match="18,250 was read as 18.25"):
        assert fit(INCOMES).predict(b"income;rate\n18,250;1,5\n") == ["n"]


def test_a_number_in_another_unit_is_a_gap_and_one_with_none_is_noted():
    tree = fit(("pay,y\n" + "".join(f"{i}万,{'ny'[i > 14]}\n" for i in range(1, 21))).encode())
    with pytest.warns(UserWarning) as said:
        assert tree.predict("pay\n8000元\n16万\n16\n".encode()).tolist() == ["n", "y", "y"]
    assert all(
        part in " ".join(str(x.message) for x in said) for part in ("“8000元”", "to be in 万")
    )
    assert in_python(tree)["predict"]({"pay": "8000元"}) == "n"


def test_python_refuses_a_row_that_may_have_lost_one_of_two_columns_of_one_name():
    rows = b"s,s,y\n1,9,a\n2,8,a\n8,2,b\n9,1,b\n"
    predict = in_python(fit(rows))["predict"]
    with pytest.raises(KeyError, match="share a name"):
        predict(next(csv.DictReader(io.StringIO(rows.decode()))))
    assert predict({"s": 1, "s (2)": 9}) == "a"


def test_a_column_named_like_an_id_goes_before_one_of_names(tmp_path):
    rows = "姓名,学号,size,y\n王伟,11,1,a\n李娜,12,9,b\n".encode()
    assert predicted(tmp_path, rows, "--two-columns", train=rows)[:2] == [
        ["学号", "y"],
        ["11", "a"],
    ]
