"""From bytes to names and rows."""

import pandas as pd
import pytest

from dtree_core.data.limits import MAX_BYTES
from dtree_core.data.notes import Refusal
from dtree_core.data.preprocessing.prepare import prepare
from dtree_core.data.reading.reader import read_table
from dtree_core.explain.translator import Translator

FORMS = {
    "old Mac line ends": ("a,b\r1,y\r2,n", []),
    "doubled carriage returns": ("a,b\r\r\n1,y\r\r\n2,n\r\r\n", []),
    "Excel's separator line": ("sep=;\na;b\n1;y\n2;n\n", []),
    "a code fence": ("```csv\na,b\n1,y\n2,n\n```\n", []),
    "spaces around quotes": ('"a", "b"\n"1" , "y" \n"2" ,"n"\n', []),
    "ideographic spaces": ("a　b\n1　y\n2　n\n", []),
    "a short Markdown rule": ("| a | b |\n|-|-|\n| 1 | y |\n| 2 | n |\n", []),
    "a stray NUL": ("a,b\n1,y\0\n2,n\n" + "\n" * 200, []),
    "a title": ("My long title\n\na,b\n1,y\n2,n\n", ["note.titles"]),
    "an index from pandas": (",a,b\n0,1,y\n1,2,n\n", ["note.row_names"]),
    "a totals row": ("a,b\n1,y\n2,n\nTotal,3\n", ["note.total"]),
    "two files joined": ("a,b\n1,y\na,b\n2,n\n", ["note.doubtful_header", "note.header_again"]),
}


@pytest.mark.parametrize(("text", "notes"), FORMS.values(), ids=FORMS)
def test_the_same_table_is_found_in_each_form(text, notes):
    table = read_table(text.encode())
    assert table.preview(9).to_dict("list") == {"a": ["1", "2"], "b": ["y", "n"]}
    assert [note.key for note in table.notes] == notes


REFUSED = {
    "nothing": (b" \n", "empty"),
    "bare separators": (b",,\n,,\n", "empty"),
    "an open quote": (b'a,b\n1,y\n2,"n\n3,y\n', "line 3"),
    "a long row after tall and blank ones": (b'a,b\n1,"y\ny"\n\n2,n\n3,5,n\n4,y\n', "line 6"),
    "a long row under a padded header": (b"a,b,\n1,y,\n1,5,n\n4,y,\n", "line 3"),
    "decimal commas in every row": (b"a,b\n1,5,y\n2,5,n\n", "line 2"),
    "a hole between spaces": (b"a b c\n1 2 y\n3   n\n4 5 y\n", "line 3"),
    "an image": (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(20), "PNG"),
    "an old workbook": (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(500), "damaged"),
    "JSON": (b'[{"a": 1, "b": 2},\n{"a": 3, "b": 4}]', "JSON"),
    "a web page": (b"<!DOCTYPE html>\n<p>a,b</p>\n<p>1,2</p>", "HTML"),
    "too many columns": (b"a," * 1000 + b"a\n" + b"1," * 1000 + b"1\n", "1,001 columns"),
}


@pytest.mark.parametrize(("data", "words"), REFUSED.values(), ids=REFUSED)
def test_a_refusal_names_the_cause_or_the_line(data, words):
    with pytest.raises(Refusal) as refusal:
        read_table(data)
    assert words in Translator().note(refusal.value.note)
    assert Translator("zh").note(refusal.value.note)


def test_a_million_rows_are_read_and_one_more_is_refused():
    data = b"a,b\n" + b"1,y\n" * 1_000_000
    assert len(read_table(data)) == 1_000_000
    with pytest.raises(Refusal, match="too_many_rows"):
        read_table(data + b"2,n\n")


def test_an_oversized_file_is_refused():
    with pytest.raises(Refusal, match="too_large"):
        read_table(bytes(MAX_BYTES + 1))


def test_a_short_row_is_padded_with_a_note():
    table = read_table(b"a,b,c\n1,2,y\n3,4\n5,6,n\n")
    assert list(table.preview(3)["c"]) == ["y", "", "n"]
    assert "Line 3" in Translator().note(table.notes[0])


def test_single_spaces_stay_inside_widely_spaced_columns():
    table = read_table(b"Hours of sun  Sky  Go\n1  light rain  y\n2  sun  n\n")
    assert table.names == ("Hours of sun", "Sky", "Go")


def test_one_column_may_have_a_space_in_its_name():
    assert read_table(b"Study hours\n3\n").names == ("Study hours",)


def test_a_first_row_of_recurring_values_is_data():
    assert len(read_table(b"sun,hot,no\nsun,mild,yes\nrain,hot,yes\nrain,mild,no\n")) == 4


@pytest.mark.parametrize("rows", [20, 400])
def test_numbers_as_names_are_a_header_above_a_settled_column(rows):
    table = read_table(b"2019,2020,Kind\n" + b"1,2,y\n3,4,n\n" * (rows // 2))
    assert table.names == ("2019", "2020", "Kind")
    assert [note.key for note in table.notes] == ["note.doubtful_header"]


def test_a_numbered_name_never_collides_with_a_typed_one():
    assert read_table(b"a,a,a (2)\n1,2,3\n").names == ("a", "a (3)", "a (2)")


def test_orange_roles_choose_the_target_and_switch_columns_off():
    dataset = prepare(read_table(b"k\tx\tm\nd\tc\tc\nclass\t\tmeta\ny\t1\t5\nn\t2\t6\n"))
    assert (dataset.target.name, [column.name for column in dataset.features]) == ("k", ["x"])


def test_letters_that_orange_also_uses_are_data():
    assert len(read_table(b"cap,stem\nc,s\nw,m\nc,m\n")) == 3


def test_each_guess_can_be_replaced():
    data = "é|x,y\n1|2,3\n".encode("cp850")
    assert read_table(data, encoding="cp850", separator="|").names == ("é", "x,y")
    assert read_table(b"1,2\n3,4\n", header=1).names == ("1", "2")
    assert len(read_table(b"a,b\n3,4\n", header=0)) == 2


def test_a_file_wins_over_the_sample_of_its_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert len(read_table("iris")) == 150
    (tmp_path / "iris").write_text("a,b\n1,y\n")
    assert len(read_table("iris")) == 1


def test_a_missing_file_and_a_folder_are_refused(tmp_path):
    with pytest.raises(Refusal, match="no_file"):
        read_table(tmp_path / "none.csv")
    with pytest.raises(Refusal, match="unreadable"):
        read_table(tmp_path)


ROWS = "".join(f"{20 + 3 * i},{'ns'[i % 2]},{i}.5,{'yn'[i % 3 % 2]}\n" for i in range(12))
NAMES = "age,side,size,sold\n"
PRINTED = read_table((NAMES + ROWS).encode()).preview(12)
SAME_TABLE = {
    "comments everywhere": f'#made up\n# a, "b", c, d\n{NAMES}# 1,2\n{ROWS}## the end\n',
    "a comment with as many commas and no space": f"#years,none,metres,none\n{NAMES}{ROWS}",
    "a row of units": f"{NAMES}years,,m,\n{ROWS}",
    "names in a second language": f"{NAMES}年龄,朝向,面积,售出\n{ROWS}",
    "Orange's short types alone": f"{NAMES}c,d,c,d\n{ROWS}",
    "a DataFrame printed": PRINTED.to_string(),
    "the same without its first spaces": PRINTED.to_string().lstrip(),
    "the same without an index": PRINTED.to_string(index=False),
    "the same, shuffled index": PRINTED.set_axis([*range(5, 12), *range(5)]).to_string(),
    "a tibble": "# A tibble: 12 × 4\n"
    + PRINTED.to_string().replace("\n", "\n  <dbl> <chr> <dbl> <fct>\n", 1),
    "NumPy's header": "# " + (NAMES + ROWS).replace(",", " "),
    "R's write.table": PRINTED.set_axis(range(1, 13)).to_csv(sep="\t", index_label=False),
}


@pytest.mark.parametrize("text", SAME_TABLE.values(), ids=SAME_TABLE)
def test_lines_and_cells_that_are_not_data_are_skipped(text):
    assert read_table(text.encode()).preview(99).equals(PRINTED)


@pytest.mark.parametrize(
    ("text", "names", "n"),
    [
        ("# of rooms,side,size,sold\n" + ROWS, ["# of rooms", "side", "size", "sold"], 12),
        ("# made up\n#,side,size,sold\n" + ROWS, ["#", "side", "size", "sold"], 12),
        ("tint,y\n#FF0000,a\nred,b\n#00FF00,a\n", ["tint", "y"], 3),
        (NAMES + "#N/A,n,1.5,y\n####,s,2.5,n\n" + ROWS, NAMES.strip().split(","), 14),
        (NAMES + "unknown,west,None,maybe\n" + ROWS, NAMES.strip().split(","), 13),
        (",0,1,2,y\n" + "".join(f"{i},{i},1,2,a\n" for i in range(4)), ["0", "1", "2", "y"], 4),
        (PRINTED.rename_axis("id").to_string(), ["id", *PRINTED], 12),
        ("who,age,ok\nAnn,not given,maybe\n" + "Bo,30,y\nCy,41,n\n" * 9, ["who", "age", "ok"], 19),
        (NAMES + "<1,west,> 9,maybe\n" + ROWS, list(PRINTED), 13),
        ("0,1\n1,0\n2,1\n", ["Column 1", "Column 2"], 3),
    ],
)
def test_what_only_looks_like_a_comment_or_a_header_is_kept(text, names, n):
    table = read_table(text.encode())
    assert (list(table.names), len(table)) == (names, n)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Sky Wind Play Tennis\nsun weak no\nrain weak yes\n", "header on line 1 has 4 names"),
        (repr(pd.DataFrame({"a": range(99), "b": range(99)})), "has dots"),
        ("   a  ...  z\n0  1  ...  2\n1  3  ...  4\n\n[2 rows x 26 columns]", "has dots"),
    ],
)
def test_a_table_between_spaces_that_cannot_be_told_is_refused(text, words):
    with pytest.raises(Refusal) as refusal:
        read_table(text.encode())
    assert words in Translator().note(refusal.value.note)


@pytest.mark.parametrize("words", [("男", "女"), ("是", "否"), ("高", "低"), ("有", "无")])
@pytest.mark.parametrize("n", [2, 10, 200])
@pytest.mark.parametrize("line", ["{i},{word},a\n", "{word},{i},b\r\n", "{i},c,{word}\n"])
def test_a_gbk_file_with_few_chinese_words_is_right_for_a_chinese_user(words, n, line):
    text = "p,q,r\n" + "".join(line.format(i=i, word=words[i % 2]) for i in range(n))
    assert read_table(text.encode("gbk"), lang="zh").rows(0, n) == read_table(text.encode()).rows(
        0, n
    )
