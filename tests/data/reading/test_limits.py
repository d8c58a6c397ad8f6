"""Past a limit, the refusal comes before the memory or the time has been spent."""

import os
import subprocess
import sys

import pytest

from dtree_core import Refusal
from dtree_core.data.preprocessing.prepare import prepare
from dtree_core.data.reading.reader import read_table
from tests.data.reading.sheets import archive, ods, ods_of_rows, xlsx

MB = 2**20
CAPPED = f"""
import sys
from dtree_core import Refusal, fit
if sys.platform == "linux":
    import resource
    resource.setrlimit(resource.RLIMIT_DATA, ({700 * MB},) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (8, 8))
try:
    fit(sys.argv[1])
except Refusal as refusal:
    print(refusal)
"""
ARFF = b"@relation r\n%b@data\n%b"
STRING = b"@attribute a string\n"
TOP = b"a,b\n1,y\n"


def ods_text(text, rows=1):
    return ods_of_rows(
        f'<table:table-row table:number-rows-repeated="{rows}">'
        f'<table:table-cell office:value-type="string"><text:p>{text}</text:p>'
        "</table:table-cell></table:table-row>"
    )


PAST = {
    "bytes": (lambda: bytes(100 * MB + 1), "100 MB"),
    "rows": (lambda: b"a,b\n" + b"1,y\n" * 1_000_001, "1,000,000 rows"),
    "long rows": (lambda: (b"1," * 44 + b"y\n") * 1_100_000, "1,000,000 rows"),
    "long rows from Windows": (lambda: (b"1," * 44 + b"y\r\n") * 1_100_000, "1,000,000 rows"),
    "columns": (lambda: (b"1," * 4999 + b"y\n") * 9_000, "5,000 columns"),
    "one endless line": (lambda: b"1," * 20_000_000, "Line 1 is longer than 10 MB"),
    "a line of words": (lambda: b"some words " * (90 * MB // 11), "Line 1 is longer than 10 MB"),
    "a line of Chinese": (lambda: "决策树 ".encode() * 9 * MB, "Line 1 is longer than 10 MB"),
    "a line of JSON": (lambda: b"[" + b'{"a": 1},' * 2 * MB, "JSON format"),
    "lines of words": (lambda: (b"word " * 4999 + b"end\n") * 3_500, "5,000 columns"),
    "an endless cell": (lambda: TOP + b"x" * 50 * MB + b",y\n", "Line 3 is longer than 10 MB"),
    "an endless name": (lambda: b"x" * 50 * MB + b"," + TOP, "Line 1 is longer than 10 MB"),
    "a long name": (lambda: b"a," + b"x" * 32_768 + b"\n1,y\n2,n\n", "name of column 2"),
    "long cells": (lambda: TOP + (b"x" * 2 * MB + b",y\n") * 45, "cell on line 3 that starts “xx"),
    "a quoted cell of many lines": (
        lambda: TOP + b'2,"' + (b'say ""so"", ' * 8 + b"\n") * 500_000 + b'"\n',
        "quoted cell on line 3 that starts “say",
    ),
    "a late line of separators": (
        lambda: TOP + b"1,y\n" * 4997 + b"," * 1_000_000 + b"\n2,n\n",
        "Line 5000 has 1,000,001 cells",
    ),
    "only newlines": (lambda: b"\n" * 100 * MB, "empty"),
    "only commas": (lambda: b"," * 100 * MB, "Line 1 is longer than 10 MB"),
    "lines of only commas": (lambda: (b"," * 999 + b"\n") * 100_000, "The table is empty"),
    "empty cells": (lambda: TOP + (b"," * 999 + b"\n") * 100_000, "60,000,000 cells"),
    "blank lines": (lambda: TOP + b"\n" * 99_999_998, "100,000,000 lines"),
    "blank lines from Windows": (lambda: TOP + b"\r\n" * 49_999_998, "50,000,000 lines"),
    "an endless cell in ARFF": (lambda: ARFF % (STRING, b"x" * 50 * MB), "Line 4 is longer"),
    "a cell of many lines in ARFF": (
        lambda: ARFF % (STRING, b"'" + (b"x" * 98 + b"\\\n") * 500_000 + b"'"),
        "cell on line 4",
    ),
    "a long cell in xlsx": (lambda: xlsx({"A1": "a", "B7": "x" * 50 * MB}), "Cell B7"),
    "a long shared string": (lambda: xlsx({"A1": "a", "B7": 0}, "", ("x" * 50 * MB,)), "Cell B7"),
    "a long cell in ods": (lambda: ods_text("x" * 50 * MB), "Cell A1"),
    "repeated spaces in ods": (lambda: ods_text('<text:s text:c="2000000000"/>'), "Cell A1"),
    "repeated text in ods": (lambda: ods_text("x" * 30_000, 200_000), "passes 200 MB"),
    "a repeated shared string": (
        lambda: xlsx({f"A{i}": 0 for i in range(1, 200_000)}, "", ("x" * 2**14,)),
        "passes 200 MB at cell A12801",
    ),
    "merged text": (
        lambda: xlsx({"A1": "a", "A2": "x" * 30_000, "B200000": "y"}, "A2:A1048576"),
        "passes 200 MB at cell A2",
    ),
    "a stray cell": (lambda: xlsx({"A1": "a", "A2": "b", "ALL25000": "x"}), "Cell ALL25000"),
    "a stray cell in ods": (lambda: ods((30, 3, 1), (900_000, 1, None), (1, 9, 1)), "Cell I900031"),
    "classes": (lambda: b"a,b\n" + b"".join(b"1,c%d\n" % i for i in range(101)), "101 classes"),
    "unpacked bytes": (lambda: archive({"xl/workbook.xml": bytes(101 * MB)}), "100 MB"),
    "a far cell in xlsx": (lambda: xlsx({"A1": "a", "ALL900000": "x"}), "Cell ALL900000"),
    "repeated rows in ods": (lambda: ods((1_040_000, 90, 1)), "1,000,000 rows"),
    "repeated cells in ods": (lambda: ods((90_000, 1000, 1)), "too large an area"),
    "sparse ARFF": (
        lambda: (
            ARFF
            % (b"".join(b"@attribute a%d real\n" % j for j in range(999)), b"{0 1}\n" * 200_000)
        ),
        "100 MB",
    ),
}


@pytest.mark.parametrize(("make", "words"), PAST.values(), ids=PAST)
def test_a_table_past_a_limit_is_refused_within_700_mb_and_8_seconds(make, words, tmp_path):
    (path := tmp_path / "table").write_bytes(make())
    # Arrow's own allocator and each BLAS thread reserve memory that they never use.
    lean = {"ARROW_DEFAULT_MEMORY_POOL": "system", "OPENBLAS_NUM_THREADS": "1", "PYTHONUTF8": "1"}
    command = [sys.executable, "-c", CAPPED, path]
    done = subprocess.run(command, env=os.environ | lean, capture_output=True, encoding="utf-8")
    path.unlink()
    assert words in done.stdout, done.stderr[-500:]


def test_a_table_at_each_limit_is_read():
    assert len(read_table(b"a,b\n" + b"1,y\n" * 1_000_000)) == 1_000_000
    assert len(read_table(b"a,b\n1,y\n" + b",\n" * 1_048_574)) == 1  # a whole sheet, saved as CSV
    assert len(read_table((b"1," * 999 + b"y\n") * 3).names) == 1_000
    classes = b"a,b\n" + b"".join(b"1,c%d\n" % i for i in range(100))
    assert len(prepare(read_table(classes)).classes) == 100


@pytest.mark.parametrize("form", ["{}", '"{}"', ' "{}"'], ids=["plain", "quoted", "after a space"])
def test_a_cell_of_one_megabyte_is_read_and_one_more_byte_is_refused(form):
    def table(size):
        return read_table(f"a,b\n1,y\n2,{form.format('x' * size)}\n".encode(), separator=",")

    assert table(MB).fields[1].texts().to_pylist() == ["y", "x" * MB]
    with pytest.raises(Refusal) as caught:
        table(MB + 1)
    assert caught.value.note.key in ("refusal.long_cell", "refusal.long_quoted_cell")
    assert caught.value.note.args["line"] == 3


def test_a_cell_is_measured_in_bytes():
    with pytest.raises(Refusal, match="long_cell"):
        read_table(TOP + ("2," + "树" * (MB // 3 + 1)).encode(), separator=",")


def test_long_reviews_are_read_whatever_they_hold():
    review = 'Good, ""very"" good.\n' * 1500 + "," * 150_000 + "\n"
    assert len(read_table(b"a,b\n" + f'1,"{review}"\n'.encode() * 20, separator=",")) == 20


@pytest.mark.parametrize("cell", [b'5" nail', b'"ends in a comma,"'])
def test_a_quote_that_opens_no_cell_does_not_start_a_long_one(cell):
    assert len(read_table(TOP + b"2," + cell + b"\n" + b"3,some words\n" * 200_000)) == 200_002


def test_a_nearby_stray_cell_is_named_too():
    cells = {f"{column}{row}": f"{column}{row % 3}" for row in range(1, 9) for column in "BC"}
    with pytest.raises(Refusal) as caught:
        read_table(xlsx(cells | {"AB20": "note"}), header=1)
    assert caught.value.note.args == {"cell": "AB20", "width": 2}


def test_merged_ranges_that_overlap_or_pass_the_table_fill_only_its_rows():
    cells = {"A1": "a", "B1": "b", "A2": "x", "B2": "y", "B3": "n"}
    table = read_table(xlsx(cells, "A2:A1048576 " * 1000 + "C1:XFD1048576 D9:D99"), header=1)
    assert table.fields[0].texts().to_pylist() == ["x", "x"]
