"""The saved file is a promise."""

import json
import os
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from operator import getitem
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from dtree_core import Model, Refusal, fit, load, read_table
from dtree_core.export.saved import dumps, loads
from dtree_core.ui.state.blob import Blob
from dtree_core.ui.state.source import Source
from tests.seeded_models import chain, every_case, grown, new_rows, outputs

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
KEPT = Path(__file__).with_name("version_1.json")
CURRENT = KEPT.with_name("version_2.json")
REGRESSION = KEPT.with_name("version_1_regression.json")


@every_case
def test_a_reopened_tree_predicts_reads_and_saves_the_same(case):
    model, rows = grown(case), new_rows(case)
    text = dumps(model.fitted)
    again = Model(loads(json.dumps(json.loads(text), sort_keys=True, indent=1)))
    assert np.array_equal(outputs(again, rows), outputs(model, rows))
    assert np.array_equal(again.predict(rows), model.predict(rows))
    assert (again.rules(), again.ccp_alpha) == (model.rules(), model.ccp_alpha)
    assert again.importance() == pytest.approx(model.importance())
    assert again.export("sql") == model.export("sql") and str(again)
    assert json.loads(dumps(again.fitted)) == json.loads(text)
    assert dumps(loads(text)) == text


@every_case
def test_the_saved_table_and_settings_grow_the_same_tree_again(case):
    model = grown(case)
    again = loads(text := dumps(model.fitted, with_table=True))
    assert dumps(again, with_table=True) == text
    assert Model(again).scores == model.scores
    _, data = Source.of_tree(Blob(text.encode()), again.table, again.template).read("en")
    assert dumps(fit(data, **again.options.given()).fitted) == dumps(model.fitted)


def test_a_saved_table_keeps_its_spelling_and_its_decimal_mark():
    text = b"x;c;y\n1,250;a;p\n2,500;A;q\n3,750;NA;p\n4,125;b;q\n5,125;x;q\n6,125;a;p\n"
    read = read_table(text, decimal=",", keep_case=True, missing=["x"], not_missing=["NA"])
    again = loads(dumps(fit(read).fitted, with_table=True))
    x, c = again.roles["training"].features
    assert (x.values[0], c.labels) == (1.25, ("a", "A", "NA", "b"))


def test_a_chain_2000_deep_is_saved_and_reopened():
    frame, model = chain()
    assert Model(loads(dumps(model.fitted))).predict(frame[::99]).tolist() == list(frame.y[::99])


@pytest.mark.parametrize(
    ("changes", "yes"),
    [
        ({}, 0),  # red, young, small
        ({"size": "L"}, 1),
        ({"size": None}, 1 / 2),  # two branches of two rows each
        ({"age": 18.5}, 3 / 4),
        ({"colour": "green"}, 1),
        ({"colour": "green", "mass": 2.6}, 1 / 4),
        ({"colour": "blue"}, 0),  # Oslo is encoded as 0.2
        ({"colour": "blue", "city": "北京"}, 1),
        ({"colour": "blue", "city": None}, 1),  # filled with 0.6
        ({"colour": "pink", "size": "L"}, 8 / 20 + 8 / 20),
    ],
)
def test_the_kept_version_1_file_predicts_what_was_worked_by_hand(changes, yes):
    row = {"colour": "red", "age": 18, "size": "S", "mass": 2.5, "shape": "round", "city": "Oslo"}
    assert load(KEPT).predict_proba(row | changes)[0] == pytest.approx([1 - yes, yes])


def test_the_kept_regression_file_sends_missing_values_by_surrogate_then_to_the_larger_branch():
    model = load(REGRESSION)
    rows = pd.DataFrame({"mass": [2.4, 2.5, None, None], "shape": ["flat", "round", "flat", None]})
    assert model.predict(rows).tolist() == [1, 5, 5, 1]
    assert (model.ccp_alpha, model.scores) == (0.01, {"training": 0})


@pytest.mark.parametrize("path", [KEPT, REGRESSION])
def test_version_1_is_saved_again_with_all_that_it_held(path):
    again = json.loads(dumps(load(path).fitted, with_table=True))
    assert (again.pop("class_threshold"), again.pop("id_column")) == (None, None)
    for column in (again["target"], *again["features"]):
        assert [column.pop(key) for key in ("decimal", "units", "spellings")] == [None, [], {}]
    assert again == json.loads(path.read_bytes()) | {"version": 2}


def test_a_version_1_table_keeps_the_labels_that_are_now_read_otherwise():
    """It was saved by the release that wrote version 1, which gave these predictions."""
    model = load(KEPT.with_name("version_1_spellings.json"))
    table = model.fitted.table
    assert model.predict(table).tolist() == ["'+ve", "NULL", "b", "b", "'+ve", "NULL", "b", "'+ve"]
    assert model.scores == {"training": 1}
    assert model.predict(b"flag,pay,code\n'=x,5K,007\n").tolist() == ["'+ve"]


def test_version_2_is_still_written_as_it_was():
    assert json.loads(dumps(load(CURRENT).fitted, True)) == json.loads(CURRENT.read_bytes())


def test_the_kept_version_2_file_reads_new_rows_by_its_formats():
    model = load(CURRENT)  # weight ≤ 1.75 kg is cheap; above that, only Pro is dear
    rows = b"code;weight;plan;price\nA;1,250 kg;Pro;9\nB;2,500 kg;PRO;30\nC;2,5;basic;30\n"
    assert model.predict(rows).tolist() == ["cheap", "dear", "cheap"]
    assert model.evaluate(rows)["accuracy"] == pytest.approx(2 / 3)
    assert model.fitted.roles["training"].row_names.texts()[:2] == ["P1", "P2"]


@pytest.mark.parametrize("like", ["weka", "sklearn"])
@pytest.mark.parametrize("version", [1, 2])
def test_an_older_file_keeps_the_rows_that_it_held_out(version, like, tmp_path):
    """The release that wrote each file also recorded its rows and its scores."""
    folder = KEPT.with_name("held_out")
    recorded = json.loads((folder / f"version_{version}_rows.json").read_bytes())[like]
    model = load(folder / f"version_{version}_{like}.json")
    model.save(tmp_path / "again.json", with_table=True)
    for each in (model, load(tmp_path / "again.json")):
        rows = {role: x.row_numbers.tolist() for role, x in each.fitted.roles.items()}
        assert {"rows": rows, "scores": each.scores} == recorded
    settings = json.loads((folder / f"version_{version}_{like}.json").read_bytes())["settings"]
    assert json.loads((tmp_path / "again.json").read_bytes())["settings"] == settings


@pytest.mark.parametrize(
    "options",
    [
        {"like": "weka", "prune": "reduced-error", "test": 0.2, "laplace": True},
        {"like": "weka", "categories": "one-vs-rest", "sampling": "stratified", "test": 0.2},
        {"like": "sklearn", "test": 0.3, "seed": 42},
        {"like": "rpart", "xval": [1, 2, 3, 4] * 86},
    ],
)
def test_a_programs_tree_opens_with_its_rows_and_its_layout(options, tmp_path):
    model = fit("penguins", **options)
    model.save(tmp_path / "tree.json", with_table=True)
    again = load(tmp_path / "tree.json")
    assert again.scores == model.scores
    assert again.export(options["like"]) == model.export(options["like"])
    assert (again.predict_proba("penguins") == model.predict_proba("penguins")).all()


def changed(place, value, path=KEPT):
    saved = json.loads(path.read_bytes())
    reduce(getitem, place[:-1], saved)[place[-1]] = value
    return json.dumps(saved)


@pytest.mark.parametrize(
    ("place", "value", "message"),
    [
        (["version"], 4, "newer"),
        (["format"], "other", "not a tree"),
        (["version"], True, "damaged"),
        (["nodes", 3, "tally"], [9, 0], "damaged"),
        (["nodes", 3, "parent"], 5, "damaged"),
        (["nodes", 2, "split", "threshold"], 1.9, "damaged"),
        (["nodes", 2, "split", "limit"], 7, "damaged"),
        (["nodes", 1, "split", "groups"], [[0], [0]], "damaged"),
        (["features", 0, "labels"], ["red", "red", "blue"], "damaged"),
        (["features", 1, "edges"], [float("nan")], "damaged"),
        (["fills", 0], 3, "damaged"),
        (["settings", "algorithm"], "c50", "damaged"),
        (["forced", 0, "column"], 9, "damaged"),
    ],
)
def test_a_damaged_or_newer_file_is_refused_in_words(place, value, message, tmp_path):
    (path := tmp_path / "tree.json").write_text(changed(place, value))
    with pytest.raises(Refusal, match=message):
        load(path)


def test_a_file_cut_short_anywhere_is_refused():
    content = KEPT.read_bytes().rstrip()
    for end in range(0, len(content), 7):
        with pytest.raises(Refusal):
            loads(content[:end])


@pytest.mark.parametrize("path", [KEPT, CURRENT])
def test_any_field_of_the_wrong_kind_is_refused_or_does_no_harm(path):
    def places(value, place):
        keys = value if isinstance(value, dict) else range(len(value))
        for key in keys:
            yield [*place, key]
            if isinstance(value[key], dict | list):
                yield from places(value[key], [*place, key])

    for place in places(json.loads(path.read_bytes()), []):
        for value in (None, "x", -1, []):
            with suppress(Refusal):
                model = Model(loads(changed(place, value, path)))
                blank = [
                    replace(c, values=np.array([np.nan, 0])) for c in model.fitted.template.features
                ]
                assert np.allclose(model.tree.predict(blank).sum(1), 1), (place, value)
                assert model.rules() and model.export("sql") and model.export("python")


def test_a_table_that_is_not_the_trees_is_refused():
    model = fit(pd.DataFrame({"x": [1, 2, 3], "y": list("aab")}))
    saved = json.loads(dumps(model.fitted, with_table=True))
    for column in saved["table"]["columns"]:
        del column["cells"][1]
    with pytest.raises(Refusal):
        loads(json.dumps(saved))


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    (path := tmp_path / "tree.json").write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(Refusal, match="No space"):
        grown(0).save(path)
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


def test_a_chosen_decimal_mark_holds_for_new_rows_and_after_saving(tmp_path):
    rows = b'x,y\n"1,100",a\n"1,200",a\n"2,100",b\n"2,200",b\n'
    model = fit(rows, decimal=",")
    model.save(tmp_path / "tree.json")
    assert model.tree.root.split.threshold == 1.65
    for each in (model, load(tmp_path / "tree.json")):
        assert each.predict(rows).tolist() == ["a", "a", "b", "b"]
