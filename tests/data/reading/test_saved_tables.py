"""Files as people save them. Their encodings and line ends are part of each case."""

import json
from pathlib import Path

import pytest

from dtree_core.data.notes import Refusal
from dtree_core.data.preprocessing.prepare import describe, prepare
from dtree_core.data.reading.reader import read_table
from dtree_core.explain.translator import LANGUAGES, Translator

INPUTS = Path(__file__).parent / "inputs"
CASES = json.loads((INPUTS / "cases.json").read_text("utf-8"))


def cases(key):
    return [pytest.param(case, id=case["file"]) for case in CASES if key in case]


@pytest.mark.parametrize("case", cases("expect"))
def test_a_saved_table_is_read_as_its_author_meant(case):
    table = read_table(INPUTS / case["file"])
    dataset = prepare(table, target=case["target"])
    found = describe(table, dataset)
    assert found == {"off": found["off"]} | case["expect"]
    assert all(Translator(lang).note(note) for note in dataset.notes for lang in LANGUAGES)


@pytest.mark.parametrize("case", cases("refuse"))
def test_an_unusable_file_is_refused_with_its_cause(case):
    with pytest.raises(Refusal) as refusal:
        read_table(INPUTS / case["file"])
    assert case["refuse"] in Translator().note(refusal.value.note)


@pytest.mark.parametrize(
    ("file", "first_row"),
    [
        ("shops-percent-currency.csv", [5, 1250, 12400, -3.5]),
        ("apples-semicolon.csv", [6.5, 0.125]),
        ("skating-utf16-tabs.txt", [-7.5]),
        ("birds-r-write-csv.csv", [71.5, 100_000]),
    ],
)
def test_formatted_numbers_keep_their_values(file, first_row):
    features = prepare(read_table(INPUTS / file)).features
    assert [column.values[0] for column in features if column.numeric] == first_row


def test_a_typo_is_named_with_its_column_line_and_text():
    said = Translator().note(prepare(read_table(INPUTS / "sunflowers-one-typo.csv")).notes[0])
    assert "Height" in said and "line 5" in said and "1O8" in said
