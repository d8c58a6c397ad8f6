"""Toys, edits, downloads, leakage, and what a visitor says about the columns."""

import csv
import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from dtree_core import Refusal, read_table, toy
from dtree_core.data.editing import Edits, to_csv
from dtree_core.data.preprocessing.prepare import prepare
from dtree_core.ui.state.blob import Blob
from dtree_core.ui.state.source import ColumnUse, Source

ON_SHAPE = {
    "xor": lambda t: (t.y == "B") == ((t.x1 > 0) ^ (t.x2 > 0)),
    "diagonal": lambda t: (t.y == "B") == (t.x2 > t.x1),
    "moons": lambda t: abs(np.hypot(t.x1 - (t.y == "B"), t.x2 - (t.y == "B") / 2) - 1) < 2e-3,
    "sine": lambda t: abs(t.y - np.sin(t.x)) < 1e-3,
}
PUPILS = b"id,grade,sky,y\n11,3,sun,a\n12,10,fog,b\n13,2,sun,b\n"


def frame(table):
    return pd.read_csv(io.BytesIO(to_csv(table)))


@pytest.mark.parametrize("kind", ON_SHAPE)
def test_a_toy_has_its_shape_and_depends_only_on_its_seed(kind):
    assert ON_SHAPE[kind](frame(toy(kind, 300, 0))).sum() == 300
    assert to_csv(toy(kind, seed=1)) == to_csv(toy(kind, seed=1)) != to_csv(toy(kind, seed=2))


def test_noise_is_a_standard_deviation():
    sine = frame(toy("sine", 5000, 0.3))
    assert (sine.y - np.sin(sine.x)).std() == pytest.approx(0.3, rel=0.05)


def test_an_edit_replaces_its_rows_and_no_others():
    table = read_table(pd.DataFrame({"x": [0.1 + 0.2, 2, np.nan], "y": list("abc")}))
    edited = Edits(((2, 0, " 7 "), (2, 1, "d"), (4, 0, "8"), (4, 1, "e")), added=1).apply(table)
    assert edited.rows(0, 9) == [("0.30000000000000004", "a"), ("7", "d"), ("", "c"), ("8", "e")]
    assert len(table) == 3
    with pytest.raises(Refusal):
        Edits(deleted=(1, 2, 3)).apply(table)


def test_a_download_disarms_formulas_and_leaves_numbers_alone():
    cells = {"=1+1": "'=1+1", "@x": "'@x", "-A1": "'-A1", "-2.5": "-2.5", "+": "+", 'a,"b': 'a,"b'}
    text = to_csv(read_table(pd.DataFrame({"=name": list(cells)}))).decode("utf-8-sig")
    assert [cell for (cell,) in csv.reader(io.StringIO(text))] == ["'=name", *cells.values()]


def test_decimal_commas_survive_a_download():
    again = read_table(to_csv(read_table(b"x;y\n1,250;a\n2,500;b\n")))
    assert prepare(again).features[0].values.tolist() == [1.25, 2.5]


@pytest.mark.parametrize("rows", [30, 1000])
def test_only_columns_that_give_away_the_target_are_called_leaks(rows):
    x = np.random.default_rng(0).normal(size=(2, rows))
    y = np.where(x[0] > 0, "a", "b")
    columns = {"cause": x[0], "noise": x[1], "copy": np.char.add(y, "!")}
    columns |= {
        "nearly": [*y[:-1], "ab".replace(y[-1], "")],
        "name": [f"n{i}" for i in range(rows)],
    }
    data = prepare(read_table(pd.DataFrame(columns | {"y": y})), categorical=["name"])
    leaks = [note.args["columns"] for note in data.notes if note.key == "note.leakage"]
    assert leaks == [["cause", "copy"]]


def test_changing_a_column_leaves_the_id_naming_the_rows():
    _, data = Source(file=Blob(PUPILS), columns=(1,), uses=(ColumnUse(1, "ordinal"),)).read("en")
    assert data.row_names.texts() == ["11", "12", "13"]
    assert [column.labels for column in data.features] == [("2", "3", "10")]


def test_an_id_is_used_only_when_it_is_switched_on():
    _, data = Source(file=Blob(PUPILS), columns=(0, 2)).read("en")
    assert [column.name for column in data.features] == ["id", "sky"]
    with pytest.raises(Refusal):
        Source(file=Blob(PUPILS), columns=()).read("en")


def test_a_samples_order_outlasts_the_deletion_of_its_first_rows():
    source = Source("play_tennis", uses=(ColumnUse(2, "ordinal", order=(2, 1, 0)),))
    table, data = source.read("en")
    edited = replace(source.editable(table, data), edits=Edits(deleted=(2, 3, 4, 5)))
    assert edited.read("en")[1].features[1].labels == ("Cool", "Mild", "Hot")


def test_a_downloaded_table_uploads_as_the_same_table():
    cells = ["+ve", "-ve", "=1+1", "'=quoted", "'plain", "@x", "-2.5", "+"]
    table = read_table(pd.DataFrame({"+name": cells, "y": cells}))
    again = read_table(to_csv(table), header=1)
    assert (again.names, again.rows(0, 9)) == (table.names, table.rows(0, 9))
