"""ARFF files. tests/programs/test_weka.py compares many more with Weka itself."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from dtree_core import Refusal, fit, read_table
from dtree_core.data.preprocessing.prepare import prepare
from dtree_core.data.reading.arff import BATCH_CELLS, is_arff
from dtree_core.explain.translator import LANGUAGES, Translator

ARFF = """% A comment with an apostrophe's half
@RELATION walks
@attribute 'sky %' {sunny, 'light rain', NA, fog} % fog never comes
@attribute\tgrade\t{3,2,1}
@attribute day date "yyyy-MM-dd"
@attribute km real
@attribute go {yes,Yes}
@data
'light rain',1,2024-01-01,1.5,Yes % it's wet

NA,3,2024-01-02,?,yes
?,2,2024-01-03,2e1,yes
"""
HEADER = "@relation r\n@attribute a real\n@attribute b {n,y}\n@data\n"


def one_attribute(declaration, *rows):
    """With a class beside it, which alternates."""
    data = "".join(f"{row},{'ny'[i % 2]}\n" for i, row in enumerate(rows))
    return read_table((HEADER.replace("a real", declaration) + data).encode())


def keys(table):
    notes = prepare(table).notes
    assert all(Translator(lang).note(note) for note in notes for lang in LANGUAGES)
    return [note.key for note in notes]


def refusal(text):
    """The English message. The Chinese one must name the same line."""
    with pytest.raises(Refusal) as caught:
        read_table(text.encode())
    note = caught.value.note
    assert f"第 {note.args['line']} 行" in Translator("zh").note(note)
    return Translator().note(note)


def test_arff_keeps_its_declared_types_values_and_orders():
    table = read_table(ARFF.encode())
    data = prepare(table)
    sky, grade, km = data.features
    assert table.lines.tolist() == [9, 11, 12]
    assert (sky.name, sky.labels) == ("sky %", ("sunny", "light rain", "NA", "fog"))
    assert_array_equal(sky.values, [1, 2, np.nan])
    assert (grade.labels, data.classes) == (("3", "2", "1"), ("yes", "Yes"))
    assert_array_equal(km.values, [1.5, np.nan, 20])


def test_a_sparse_arff_row_is_filled_with_zeros_and_first_values():
    text = b"@relation r\n@attribute a real\n@attribute b {n,y}\n@data\n{0 5}\n{1 y}\n"
    assert read_table(text).rows(0, 2) == [("5", "n"), ("0", "y")]


@pytest.mark.parametrize("row", ["1,y", "1 y", "1\ty", "1,y,", " ,1 ,, y", "'1'\"y\"", "1,y%c"])
def test_commas_and_blanks_separate_values(row):
    assert read_table((HEADER + row).encode()).rows(0, 9) == [("1", "y")]


@pytest.mark.parametrize("kind", ["integer", "INTEGER [0, 3]", "Real (0,3]", "numeric"])
def test_every_numeric_type_keeps_fractions(kind):
    assert one_attribute(f"a {kind}", 1.7, 2.5, 0.9).fields[0].cells.tolist() == [1.7, 2.5, 0.9]


def test_escapes_are_read_in_names_and_values():
    table = one_attribute(r"""'it\'s'{'a\\b',"5\%",'x\ty'}""", r"a\b", "'5%'", r'"x\11y"')
    assert table.names[0] == "it's"
    assert table.fields[0].cells.to_pylist() == ["a\\b", "5%", "x\ty"]


def test_a_question_mark_in_quotes_is_a_value():
    (column,) = prepare(one_attribute("a {x,'?'}", "'?'", "?", "x")).features
    assert column.labels == ("x", "?")
    assert_array_equal(column.values, [1, np.nan, 0])


def test_an_escaped_line_break_is_counted_as_a_line():
    assert one_attribute("a string", "'x\\\ny'", "z").lines.tolist() == [5, 7]


def test_values_that_trimming_merges_get_a_note():
    table = one_attribute("a {x,' x','',z}", "x", "' x'", "''", "z")
    assert_array_equal(prepare(table).features[0].values, [0, 0, np.nan, 1])
    assert "note.arff_spaces" in keys(table)


def test_an_attribute_with_no_values_is_an_empty_column():
    with pytest.raises(Refusal, match="no column to learn from"):
        fit((HEADER.replace("real", "{}") + "?,y\n?,n\n").encode())
    table = one_attribute("o {}\n@attribute a real", "?,1", "?,2")
    assert [column.name for column in prepare(table).features] == ["a"]
    assert "note.off_empty" in keys(table)


@pytest.mark.parametrize(
    ("pattern", "day"),
    [
        ("yyyy-MM-dd", "2024-01-02"),
        ("", "2024-01-02T03:04:05"),
        ("yyyyMMdd", "20240102"),
        ("HH:mm", "03:04"),
    ],
)
def test_a_date_keeps_its_text_and_starts_switched_off(pattern, day):
    table = one_attribute(f"day date {pattern}\n@attribute a real", f"{day},1", "?,2")
    assert (table.fields[0].cells.to_pylist(), prepare(table).off) == ([day, ""], {"day": "date"})
    assert [column.name for column in prepare(table).features] == ["a"]
    assert keys(table).count("note.off_date") == 1


def test_row_weights_become_a_column_that_can_be_the_weight():
    table = read_table((HEADER + "1,n,{2}\n2,y\n{0 3} {0.5}\n").encode())
    data = prepare(table)
    assert ([column.name for column in data.features], data.target.name) == (["a"], "b")
    assert "note.arff_weights" in keys(table)
    assert prepare(table, weight="Row weight").weights.tolist() == [2, 1, 0.5]


def test_the_weight_column_takes_no_attributes_name():
    text = HEADER.replace("a real", "'Row weight' real") + "1,n,{2}"
    assert read_table(text.encode()).names == ("Row weight (2)", "Row weight", "b")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("@attribute c", "a name and a type"),
        ("@attribute {x,y}", "a name and a type"),
        ("@attribute wind speed real", "“wind” the unknown type “speed”"),
        ("@attribute c {x,y", "one pair of braces"),
        ("@attribute c {x,y} z", "one pair of braces"),
        ("@attribute c {x,'x'}", "“x” twice"),
        ("@attribute c relational\n@attribute d real\n@end c", "“c” as relational"),
        ("@atribute c real", "starts with “@atribute”"),
        ("@data", "one or more @attribute"),
    ],
)
def test_a_fault_in_the_header_is_named_with_its_line(line, cause):
    said = refusal(HEADER.replace("\n", f"\n% note\n{line}\n", 1) + "1,1,y\n")
    assert said.startswith("Line 3 of the ARFF header") and cause in said


def test_a_header_needs_one_name_and_an_end():
    assert "one name after @relation" in refusal(HEADER.replace(" r\n", " my data\n") + "1,y")
    assert "line 3 without @data" in refusal(HEADER.removesuffix("@data\n"))
    with pytest.raises(Refusal, match="no rows"):
        read_table((HEADER + "% none\n").encode())


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("hail,1,?,1,yes", "“hail” for “sky %”"),
        ("fog,1,?,far,yes", "“far” for the numeric attribute “km”"),
        ("fog,1,?,'?',yes", "“?” for the numeric attribute “km”"),
        ("fog,1", "only 2 of the 5"),
        ("fog,1,?,1,yes,yes", "6 values"),
        ("fog,1,?,1,yes,{heavy}", "Only a weight"),
        ("fog,1,?,1,}", "misplaced brace"),
        ("{0 fog, 1}", "pairs"),
        ("{0 fog", "pairs"),
        ("{one fog}", "pairs"),
        ("{1 2, 0 fog}", "index 0"),
        ("{5 yes}", "between 0 and 4"),
    ],
)
def test_a_fault_in_a_row_is_named_with_its_line(row, cause):
    said = refusal(ARFF + row)
    assert said.startswith("Line 13 ") and cause in said


def test_an_endless_line_is_refused():
    assert "Line 5 has more than 1,000,000 values" in refusal(HEADER + "1,y," * 600_000)


def test_rows_keep_their_order_and_lines_across_batches():
    text = HEADER + "".join(f"{i},y\n" for i in range(BATCH_CELLS))
    assert_array_equal(read_table(text.encode()).fields[0].cells, np.arange(BATCH_CELLS))
    assert refusal(text + "1,maybe").startswith(f"Line {BATCH_CELLS + 5} ")


@pytest.mark.parametrize("text", ["@relation,b\n1,2", "@relations x", "a,b\n@relation r", "%"])
def test_other_text_is_not_taken_for_arff(text):
    assert not is_arff(text)
