"""Workbooks and quoted text, and the options that replace a guess."""

import csv
import io
import random
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from numpy.testing import assert_array_equal

from dtree_core import Refusal, fit, read_table
from dtree_core.cli import main
from dtree_core.data.preprocessing.prepare import prepare
from dtree_core.data.reading.delimited import split
from tests.data.reading.sheets import archive, ods, xlsx

SHOP = Path(__file__).parent / "workbooks/shop.xlsx"


@pytest.mark.parametrize("suffix", [".xlsx", ".xls", ".ods"])
def test_a_workbook_opens_at_its_first_table_with_cells_as_typed(suffix):
    table = read_table(SHOP.with_suffix(suffix).read_bytes())
    assert (table.sheet, table.names) == ("Shop", ("Day", "Size", "Share", "Open", "Town", "Sold"))
    assert table.rows(0, 9) == [
        ("2024-03-01", "1.25", "0.12", "TRUE", "北京", "1"),
        ("2024-03-02", "2", "0.5", "FALSE", "Oslo", "0"),
        ("2024-03-03", "3.5", "0.075", "TRUE", "", "1"),
        ("2024-03-04", "0.3", "1", "FALSE", "Oslo", "0"),
    ]
    assert table.lines.tolist() == [4, 5, 6, 7]
    assert [note.key for note in table.notes] == ["note.sheet", "note.titles"]


def test_another_sheet_is_read_by_its_name():
    assert read_table(SHOP, sheet="Other").rows(0, 2) == [("1", "x"), ("2", "y")]
    with pytest.raises(Refusal, match="Notes, Shop, Other"):
        read_table(SHOP, sheet="Gone")


def test_a_cell_merged_down_a_column_fills_its_rows():
    cells = {"A1": "Town", "B1": "Go", "A2": "Oslo", "B2": "y", "B3": "n", "A4": "Rome", "B4": "y"}
    assert read_table(xlsx(cells, "A2:A3")).rows(0, 9) == [
        ("Oslo", "y"),
        ("Oslo", "n"),
        ("Rome", "y"),
    ]


def test_the_empty_area_that_pads_an_ods_sheet_is_not_counted():
    assert read_table(ods((3, 2, 7), (1_048_573, 16_384, None))).rows(0, 9) == [("7", "7")] * 3


@pytest.mark.parametrize("suffix", [".xlsx", ".xls", ".ods"])
def test_half_a_workbook_is_refused(suffix):
    data = SHOP.with_suffix(suffix).read_bytes()
    with pytest.raises(Refusal, match="damaged"):
        read_table(data[: len(data) // 2])


def test_another_archive_is_refused():
    with pytest.raises(Refusal, match="ZIP"):
        read_table(archive({"table.csv": "a,b\n1,y\n"}))


@pytest.mark.parametrize("seed", range(40))
def test_quoted_cells_and_their_lines_are_those_of_the_csv_module(seed):
    draw, text = random.Random(seed), io.StringIO()
    separator, signs = draw.choice(",;\t"), draw.sample('ab",;\t\n é', 4)
    rows = [["".join(draw.choices(signs, k=draw.randrange(4))) for _ in "abc"] for _ in range(30)]
    quoting = draw.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL])
    writer = csv.writer(text, delimiter=separator, quoting=quoting, lineterminator="\n")
    expected = {}
    for row in rows:
        expected[text.getvalue().count("\n") + 1] = [cell.strip() for cell in [*row, "end"]]
        writer.writerow([*row, "end"])
    grid, _ = split(text.getvalue(), separator)
    assert {line: grid.row(i) for i, line in enumerate(grid.lines)} == expected


def test_a_very_long_quoted_cell_does_not_hide_the_separator():
    essay = 'He said ""no, thanks"" and left.\n' * 500
    table = read_table(f'Text;Kind\n"{essay}";a\n"short";b\n'.encode())
    assert (table.names, len(table)) == (("Text", "Kind"), 2)


@pytest.mark.parametrize(
    "source",
    [
        b"x,y\n1,a\n-999,b\n3,a\n",
        b"x,y\n1.0,a\n-999.0,b\n3.0,a\n",
        pd.DataFrame({"x": [1, -999, 3], "y": list("aba")}),
    ],
)
@pytest.mark.parametrize("marker", ["-999", [-999]])
def test_a_number_can_mark_a_missing_value(source, marker):
    data = prepare(read_table(source, missing=marker))
    assert_array_equal(data.features[0].values, [1, np.nan, 3])
    assert "note.markers" in [note.key for note in data.notes]


def test_the_training_tables_missing_value_markers_hold_at_prediction():
    model = fit(b"x,y\n1,a\n2,b\n3,b\n4,b\n", missing=["-999"])
    assert model.predict(pd.DataFrame({"x": [-999, np.nan, 1]})).tolist() == ["b", "b", "a"]


def test_the_command_line_passes_every_reading_option_on(tmp_path):
    path = tmp_path / "t.csv"
    path.write_text("p:q:r\nÅ:n:y\nNA:1,250:a\nx:-1:A\nX:2,500:b\nx:2:b\n", "cp1252")
    options = "--encoding cp1252 --separator : --header 2 --decimal , --keep-case --missing -1"
    result = CliRunner().invoke(
        main, ["inspect", str(path), *options.split(), "--not-missing", "NA"]
    )
    assert "Å: 3 categories · NA, x, X · none missing" in result.output
    assert "n: numeric · 1.25 … 2.5 · 1 missing" in result.output
