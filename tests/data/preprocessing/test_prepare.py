"""From cells to typed columns."""

import random

import numpy as np
import pandas as pd
import pytest
from numpy import nan
from numpy.testing import assert_array_equal

from dtree_core.data.cells import Numeric
from dtree_core.data.dataset import CellFormat
from dtree_core.data.notes import Refusal
from dtree_core.data.preprocessing.new_rows import encode
from dtree_core.data.preprocessing.numeric import read_numbers
from dtree_core.data.preprocessing.prepare import describe, prepare
from dtree_core.data.reading.reader import read_table
from dtree_core.explain.translator import Translator


def table(*rows, **options):
    return read_table("\n".join(rows).encode(), **options)


def read(cells, name="x", reading=None, **options):
    """The column, or None if it is switched off, and the keys of the notes."""
    rows = [f"{cell}\tsame\t{'yn'[i % 2]}" for i, cell in enumerate(cells)]
    dataset = prepare(table(f"{name}\tother\tclass", *rows, **(reading or {})), **options)
    found = dataset.features[0]
    return found if found.name == name else None, [note.key for note in dataset.notes]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1.250", "2,5"], [1250, 2.5]),
        (["1,250", "2.5"], [1250, 2.5]),
        (["1.234.567", "1.000"], [1234567, 1000]),
        (["1\xa0234,5", "1\u202f000"], [1234.5, 1000]),
        (["-$2", "$-3", "4.5 US$"], [-2, -3, 4.5]),
        (["4.5 %", "１２％"], [4.5, 12]),
        ([f"{i},000" for i in range(1, 11)] + ["4,00"], [*range(1000, 11000, 1000), nan]),
        (["1,253", "2,757", "1,5"], [1.253, 2.757, 1.5]),
        ([f"{i:02}" for i in range(24)], range(24)),
        (["−1,5e3", "+,5"], [-1500, 0.5]),
        (["1,00,000", "1'000.5"], [100000, 1000.5]),
        (["0.30000000000000004", "2.2250738585072011e-308"], [0.1 + 0.2, 2.225073858507201e-308]),
        (["inf", "-Infinity", "1e999", "1.5", "NaN"], [nan, nan, nan, 1.5, nan]),
    ],
)
def test_numbers_are_exact_and_finite_with_one_mark_a_column(cells, values):
    assert_array_equal(read(cells)[0].values, values)


@pytest.mark.parametrize("cell", ["1,250", "1.250"])
def test_a_number_that_fits_both_marks_gets_a_note(cell):
    assert read([cell, "950"])[1] == ["note.either_mark"]


def test_other_columns_or_the_user_settle_the_decimal_mark():
    assert prepare(table("a;b;c", "1.250;0,5;y", "950;1;n")).features[0].values[0] == 1250
    assert prepare(table("a;b;c", "1.250;0.5;y", "950;1;n")).features[0].values[0] == 1.25
    assert read(["1,250", "950"], reading={"decimal": ","})[0].values[0] == 1.25


def test_nine_numbers_in_ten_make_a_column_numeric_and_eight_do_not():
    assert_array_equal(read([*range(9), "x1"])[0].values, [*range(9), nan])
    column, notes = read([*range(8), "x1", "x2"])
    assert not column.numeric and notes == ["note.mostly_numbers"]


@pytest.mark.parametrize("bound", ["5+", ">60", "≤ 3", "60以上", "10-20"])
def test_a_bound_makes_its_column_categories(bound):
    assert read([*range(20), bound])[0].labels[-1] == bound


def test_spellings_merge_into_the_commonest_in_order_of_first_appearance():
    column, notes = read(["SUN", "cafe\u0301", "sun", "sun", "café", "ｓｕｎ"])
    assert column.labels == ("sun", "café") and notes == ["note.merged"]
    assert_array_equal(column.values, [0, 1, 0, 0, 1, 0])


def test_the_user_can_keep_case_and_a_missing_value_marker():
    reading = {"keep_case": True, "not_missing": ["NA"]}
    assert read(["EU", "eu", "NA", "NA", "?"], reading=reading)[0].labels == ("EU", "eu", "NA")


def test_labels_that_differ_by_a_full_stop_get_a_note():
    assert read(["yes", "yes.", "yes"])[1] == ["note.look_alike"]


@pytest.mark.parametrize("name", ["id", "No.", "PassengerId", "loan_id", "编号", "編號"])
def test_numbers_named_like_an_id_start_switched_off(name):
    assert read([3, 1, 2], name) == (None, ["note.off_id"])
    assert read([3, 1, 2], name, numeric=[name])[0].numeric


@pytest.mark.parametrize("name", ["Hours", "Humid", "No. of pets"])
def test_counting_numbers_under_another_name_are_numbers(name):
    assert read([1, 2, 3], name)[0].numeric


@pytest.mark.parametrize("date", ["2025-02-03 10:00", "3/2/25", "2025年2月3日", "3-Feb-25"])
def test_dates_start_switched_off_even_if_they_repeat(date):
    assert read([date, date]) == (None, ["note.off_date"])


def test_the_only_feature_is_never_switched_off():
    assert prepare(table("Name,Class", "Ann,y", "Bo,n")).features[0].labels == ("Ann", "Bo")


def test_rows_without_a_target_give_no_labels_and_keep_their_numbers():
    dataset = prepare(table("a,b", "p,", "q,y", "r,n", "q,y"))
    assert dataset.features[0].labels == ("q", "r")
    assert_array_equal(dataset.row_names.values, [2, 3, 4])


@pytest.mark.parametrize(
    ("values", "task", "classes"),
    [
        (range(10), None, tuple("0123456789")),
        (range(11), None, ()),
        ([1, 2.5], None, ()),
        ([1, 2], "regression", ()),
        (["1.50", 2], "classification", ("1.50", "2")),
        ([1, "1.0", 1, 0], None, ("1", "0")),
    ],
)
def test_a_target_of_few_whole_numbers_is_classes(values, task, classes):
    assert prepare(table("a,b", *(f"7,{v}" for v in values)), task=task).classes == classes


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"target": "z"}, "no column “z”"),
        ({"ignore": ["z"]}, "no column “z”"),
        ({"ignore": ["a"]}, "no column to learn from"),
        ({"ignore": ["b"]}, "is the target"),
        ({"numeric": ["a"], "categorical": ["a"]}, "both"),
        ({"numeric": ["a"]}, "line 2 has “p”"),
        ({"task": "regression"}, "line 2 has “y”"),
        ({"task": "ranking"}, "ranking"),
        ({"target": "c"}, "No row has a value"),
    ],
)
def test_impossible_options_are_refused(options, words):
    with pytest.raises(Refusal) as refusal:
        prepare(table("a,b,c", "p,y,", "q,n,"), **{"target": "b", **options})
    assert words in Translator().note(refusal.value.note)
    assert Translator("zh").note(refusal.value.note)


def test_a_hundred_classes_are_the_limit():
    rows = [f"1,k{i}" for i in range(101)]
    assert len(prepare(table("a,b", *rows[:100])).classes) == 100
    with pytest.raises(Refusal, match="too_many_classes"):
        prepare(table("a,b", *rows))


def test_new_rows_are_read_as_the_training_columns():
    train = table("sky,legs,t,c", "Sun,2,1,y", "Rain,4,2,n")
    features = prepare(train, categorical=["sky", "legs"]).features
    notes = []
    new = table("T;legs;sky", "1,5;4.0; RAIN", "?;6;sun", "3;2;Fog")
    sky, legs, t = encode(new, features, notes)
    assert_array_equal([sky.values, legs.values], [[1, 0, nan], [1, nan, 0]])
    assert_array_equal(t.values, [1.5, nan, 3])
    assert [note.args["texts"] for note in notes] == [["Fog"], ["6"]]


def test_labels_kept_apart_in_training_stay_apart_in_prediction():
    features = prepare(table("g,s,c", "AA,+,y", "aa,-,n", "aa,-,n")).features
    genes, signs = encode(table("g,s", "aa,-", "Aa,-"), features)
    assert_array_equal([genes.values, signs.values], [[1, nan], [1, 1]])


def test_a_column_that_prediction_needs_is_named():
    with pytest.raises(Refusal) as refusal:
        encode(table("a,c", "1,2"), prepare(table("a,b,c", "1,2,y")).features)
    assert "“b”" in Translator().note(refusal.value.note)


def test_a_dataframe_of_every_dtype_is_read():
    frame = pd.DataFrame(
        {
            0: [0.1, np.inf, 0.3],
            "count": pd.array([1, None, 3], "Int64"),
            "flag": pd.array([True, None, True], "boolean"),
            "grade": pd.Categorical([2, 1, None]),
            "mixed": [1, "2.5", None],
            "sky": pd.array(["sun", None, " sun"], "string"),
            "day": pd.to_datetime(["2025-02-03", None, "2025-02-03"]),
            "y": [1.0, 0.0, 1.0],
        }
    )
    dataset = prepare(read_table(frame))
    assert describe(read_table(frame), dataset) == {
        "rows": 3,
        "columns": ["0", "count", "flag", "grade", "mixed", "sky", "day", "y"],
        "numeric": ["0", "count", "mixed"],
        "missing": dict.fromkeys(["0", "count", "flag", "grade", "mixed", "sky", "day"], 1),
        "classes": {"1": 2, "0": 1},
        "off": ["day"],
    }
    labels = [column.labels for column in dataset.features if not column.numeric]
    assert labels == [("True",), ("2", "1"), ("sun",)]


def test_a_table_does_not_change_with_its_dataframe():
    frame = pd.DataFrame({"x": [1.5, 2.5], "y": [True, False]})
    taken = read_table(frame)
    frame.loc[0, "x"] = 9
    assert taken.preview(1).to_dict("list") == {"x": ["1.5"], "y": ["True"]}


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["125K", "97.5k", "0"], [125, 97.5, 0]),
        (["1 year", "2 years", "?"], [1, 2, nan]),
        (["1,250.5元", "3元"], [1250.5, 3]),
        (["-3,5 °C", "12 °C"], [-3.5, 12]),
        (["80 m2", "95 m2", "未知"], [80, 95, nan]),
        (["1.5", "None", "无", "unknown", "2.5"], [1.5, nan, nan, nan, 2.5]),
        (["1", "2", "1", "2", "NULL", "\\N", "."], [1, 2, 1, 2, nan, nan, nan]),
        (["07", "8", "45"], [7, 8, 45]),
        (["01.5", "10.5"], [1.5, 10.5]),
    ],
)
def test_a_shared_unit_and_words_for_missing_leave_a_column_numeric(cells, values):
    assert_array_equal(read(cells)[0].values, values)


@pytest.mark.parametrize(
    "cells",
    [
        ["5 kg", "300 g", "2 kg"],
        ["125K", "900", "70K", "70K"],
        ["1", "2", "1", "2", "None", "None"],
        ["18岁", "30岁", "60岁以上", "18岁"],
        ["00417", "31005", "00417"],
        ["$2", "50¢", "$2"],
        ["5 mW", "3 MW", "2 mW"],
    ],
)
def test_mixed_units_few_numbers_with_a_word_and_padded_codes_are_categories(cells):
    assert read(cells)[0].labels == tuple(dict.fromkeys(cells))


def test_a_null_beside_classes_that_are_numbers_is_no_class():
    assert prepare(table("x,y", "1,0", "2,NULL", "3,1", "4,1", "5,0")).classes == ("0", "1")


@pytest.mark.parametrize("mark", ".,")
@pytest.mark.parametrize("units", [(), ("kg",), ("$", "kg"), ("％",)])
def test_a_whole_column_is_read_as_each_of_its_cells_is(mark, units):
    rng = random.Random(0)
    pieces = [*"0011259", "000", "999", *".,,-+e $€%'−１．\xa0", "kg", "true", "US$"]
    cells = ["".join(rng.choices(pieces, k=rng.randint(1, 5))).strip() for _ in range(5000)]
    cells += [f"1{mark}5"] * 5000
    rows = read_table(pd.DataFrame({"x": cells}), missing=["999"])
    values = read_numbers(rows, rows.fields[0], CellFormat(mark, units)).values
    reader = Numeric(mark, units, rows.markers)
    for cell, value in zip(cells, values.tolist(), strict=True):
        try:
            assert reader.read(cell) == (None if value != value else value), cell
        except ValueError:  # it has the other mark
            assert value != value
