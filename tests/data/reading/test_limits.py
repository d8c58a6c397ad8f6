"""Past a limit, the refusal comes before the memory or the time has been spent."""

import os
import subprocess
import sys

import pytest

from dtree_core.data.preprocessing.prepare import prepare
from dtree_core.data.reading.reader import read_table
from tests.data.reading.sheets import archive, ods, xlsx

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
PAST = {
    "bytes": (lambda: bytes(100 * MB + 1), "100 MB"),
    "rows": (lambda: b"a,b\n" + b"1,y\n" * 1_000_001, "1,000,000 rows"),
    "long rows": (lambda: (b"1," * 44 + b"y\n") * 1_100_000, "1,000,000 rows"),
    "columns": (lambda: (b"1," * 4999 + b"y\n") * 9_000, "5,000 columns"),
    "one endless line": (lambda: b"1," * 20_000_000, "20,000,000 columns"),
    "classes": (lambda: b"a,b\n" + b"".join(b"1,c%d\n" % i for i in range(101)), "101 classes"),
    "unpacked bytes": (lambda: archive({"xl/workbook.xml": bytes(101 * MB)}), "100 MB"),
    "a far cell in xlsx": (lambda: xlsx({"A1": "a", "ALL900000": "x"}), "stray cells"),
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
