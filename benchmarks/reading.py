"""Time and memory to read and prepare a clean CSV, beside `pandas.read_csv`. One thread each.

Times are the least process CPU time of a few runs, taken in turn. Name sections to run only those:
`python benchmarks/reading.py pandas scale`.
"""

import csv
import io
import sys
import time
import tracemalloc
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa

from dtree_core.data.preprocessing.prepare import prepare
from dtree_core.data.reading.reader import read_table

RUNS = 5
ROWS, COLUMNS = 100_000, 20


def numbers(rows: int) -> pd.DataFrame:
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(rows, COLUMNS - 1))).add_prefix("x")
    return frame.assign(y=random.choice(["yes", "no"], rows))


def mixed(rows: int) -> pd.DataFrame:
    """Every other column holds words."""
    frame, words = numbers(rows).round(4), ["low", "medium", "high", "very high"]
    return frame.assign(**{c: pd.qcut(frame[c], 4, words) for c in frame.columns[:-1:2]})


def saved(frame: pd.DataFrame, quoting: int = csv.QUOTE_MINIMAL, end: str = "\n") -> bytes:
    return frame.to_csv(index=False, quoting=quoting, lineterminator=end).encode()


def ours(data: bytes) -> object:
    return prepare(read_table(data))


def theirs(data: bytes) -> object:
    return pd.read_csv(io.BytesIO(data))


def seconds(*jobs: Callable[[], object]) -> list[float]:
    def once(job: Callable[[], object]) -> float:
        start = time.process_time()
        job()
        return time.process_time() - start

    return [min(times) for times in zip(*(map(once, jobs) for _ in range(RUNS)), strict=True)]


def megabytes(data: bytes) -> float:
    """The peak of Python and NumPy plus that of Arrow, which need not come together."""
    tracemalloc.start()
    ours(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return (peak + pa.default_memory_pool().max_memory()) / 2**20


def scale() -> None:
    """Arrow's peak never falls, so this comes first. Ten times 100,000 rows is over 100 MB."""
    for rows in (ROWS // 2, 5 * ROWS):
        data = saved(numbers(rows).round(4))
        memory, (time_,) = megabytes(data), seconds(partial(ours, data))
        print(f"{rows:>9,} rows {len(data) / 2**20:4.0f} MB {time_:7.2f} s {memory:6.0f} MB peak")


def pandas() -> None:
    short = numbers(ROWS).round(4)
    files = {
        "4 decimals": saved(short),
        "17 digits": saved(numbers(ROWS)),
        "quoted text": saved(short, csv.QUOTE_NONNUMERIC),
        "Windows line ends": saved(short, end="\r\n"),
        "half words": saved(mixed(ROWS)),
    }
    for name, data in files.items():
        a, b = seconds(partial(ours, data), partial(theirs, data))
        print(f"{name:<18} ours {a:5.2f} s  pandas {b:5.2f} s  {a / b:4.1f}x")


if __name__ == "__main__":
    for section in (scale, pandas):
        if section.__name__ in sys.argv[1:] or not sys.argv[1:]:
            section()
