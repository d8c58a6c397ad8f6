"""Time and memory to grow a tree, beside scikit-learn and Weka. One thread each.

Times are the least process CPU time of a few runs, taken in turn. Ours is the public `fit` on a
DataFrame, so it includes reading the table. Name sections to run only those:
`python -m benchmarks.growing sklearn shapes weka gaps memory`.
"""

import gc
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor
from threadpoolctl import threadpool_limits

from benchmarks._tables import binned, table
from dtree_core import fit

RUNS = 3
WEKA_JAR = Path(os.environ.get("WEKA_JAR", "/usr/share/java/weka.jar"))  # Debian's place for it


def seconds(*jobs: Callable[[], object]) -> list[float]:
    def once(job: Callable[[], object]) -> float:
        gc.collect()  # the last run's tree
        start = time.process_time()
        job()
        return time.process_time() - start

    return [min(times) for times in zip(*(map(once, jobs) for _ in range(RUNS)), strict=True)]


def race(name: str, frame: pd.DataFrame, limits: dict[str, Any] | None = None, **ours: Any) -> None:
    limits = limits or {}
    classes = frame.y.dtype == "category"
    x = np.column_stack([c.cat.codes if c.dtype == "category" else c for _, c in frame.items()])
    learner = (DecisionTreeClassifier if classes else DecisionTreeRegressor)(
        random_state=0, **limits
    )
    a, b = seconds(partial(fit, frame, **limits, **ours), partial(learner.fit, x[:, :-1], x[:, -1]))
    print(f"| {name} | {a:.3f} s | {b:.3f} s | {b / a:.2f}× |", flush=True)


def heading(*cells: str) -> None:
    print(f"\n| {' | '.join(cells)} |\n|{' --- |' * len(cells)}")


def sklearn() -> None:
    heading("Table", "Ours", "scikit-learn", "Faster")
    race("100,000 × 20, depth 10", table(100_000), {"max_depth": 10})
    race("10,000 × 20, 2 classes", table(10_000))
    race("10,000 × 20, 5 classes", table(10_000, classes=5))
    race("10,000 × 20, regression", table(10_000, classes=0))


def shapes() -> None:
    heading("Other shapes", "Ours", "scikit-learn", "Faster")
    race("2,000 × 500", table(2_000, 500))
    race("10,000 × 20, 50 classes", table(10_000, classes=50))
    race("10,000 × 20, a 300-value column", binned(table(10_000), 1, 300))
    race("the same, 5 classes", binned(table(10_000, classes=5), 1, 300))
    race("10,000 × 20, 500 leaves", table(10_000), {"max_leaf_nodes": 500})
    race("10,000 × 20, like sklearn", table(10_000), like="sklearn")
    race("the same, 20% gaps", table(10_000, gaps=0.2), like="sklearn")
    limits = {"min_samples_split": 20, "min_samples_leaf": 7}
    race("10,000 × 20, like rpart", table(10_000), limits, like="rpart")


def j48_seconds(frame: pd.DataFrame) -> float:
    """The build time that Weka reports, in a fresh JVM as on its command line."""
    lines = ["@relation table"]
    for name, column in frame.items():
        nominal = column.dtype == "category"
        kind = f"{{{','.join(column.cat.categories)}}}" if nominal else "numeric"
        lines.append(f"@attribute {name} {kind}")
    lines += ["@data", frame.to_csv(header=False, index=False, na_rep="?")]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.arff")
        path.write_text("\n".join(lines))
        command = ["java", "-cp", WEKA_JAR, "weka.classifiers.trees.J48", "-t", path, "-no-cv"]
        output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return float(re.findall(r"Time taken to build model: ([\d.]+)", output)[0])


def weka() -> None:
    if not (shutil.which("java") and WEKA_JAR.exists()):
        print("\nWeka is not measured: it needs Java, and weka.jar at $WEKA_JAR.")
        return
    frame = binned(table(10_000, gaps=0.2), 10, 4)
    theirs = min(j48_seconds(frame) for _ in range(RUNS))
    heading("10,000 × 20, half categories, 20% gaps", "Ours", "J48", "Faster")
    for name, options in {
        "like weka": {"like": "weka"},
        "textbook C4.5, unpruned": {"algorithm": "c45"},
    }.items():
        (ours,) = seconds(partial(fit, frame, **options))
        print(f"| {name} | {ours:.3f} s | {theirs:.2f} s | {theirs / ours:.2f}× |", flush=True)


def gaps() -> None:
    heading("10,000 × 20", "No gaps", "30% gaps", "Slower")
    frames = table(10_000), table(10_000, gaps=0.3)
    for algorithm in ("cart", "id3", "c45"):
        a, b = seconds(*(partial(fit, frame, algorithm=algorithm) for frame in frames))
        print(f"| {algorithm} | {a:.3f} s | {b:.3f} s | {b / a:.1f}× |", flush=True)


def memory() -> None:
    heading("Depth 10", "Table as float64", "Peak allocated by `fit`", "Ratio")
    for rows in (100_000, 1_000_000):
        frame = table(rows)
        tracemalloc.start()
        fit(frame, max_depth=10)
        peak, size = tracemalloc.get_traced_memory()[1] / 1e6, 8 * frame.size / 1e6
        tracemalloc.stop()
        print(f"| {rows:,} × 20 | {size:.0f} MB | {peak:.0f} MB | {peak / size:.1f}× |", flush=True)


if __name__ == "__main__":
    sections = {section.__name__: section for section in (sklearn, shapes, weka, gaps, memory)}
    with threadpool_limits(1):
        for section in sys.argv[1:] or sections:
            sections[section]()
