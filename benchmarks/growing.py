"""Time to grow a tree, beside scikit-learn, YDF and Weka. One thread each.

Times are the least of a few runs, taken in turn. Ours is the public `fit` on a DataFrame, so it
includes reading the table.
"""

import os
import re
import shutil
import subprocess
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import ydf
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from benchmarks._tables import binned, table
from benchmarks._timing import heading, one_thread, side_by_side
from dtree_core import fit

RUNS = 3
WEKA_JAR = Path(os.environ.get("WEKA_JAR", "/usr/share/java/weka.jar"))  # Debian's place for it


def race(
    name: str,
    frame: pd.DataFrame,
    limits: dict[str, Any] | None = None,
    entropy: bool = False,
    with_ydf: bool = False,
    **ours: Any,
) -> None:
    limits, classes = limits or {}, frame.y.dtype == "category"
    x = np.column_stack([c.cat.codes if c.dtype == "category" else c for _, c in frame.items()])
    learner = (DecisionTreeClassifier if classes else DecisionTreeRegressor)(
        random_state=0, **limits, **({"criterion": "entropy"} if entropy else {})
    )
    grow = partial(fit, frame, criterion="gain" if entropy else None, **limits, **ours)
    jobs = [grow, lambda: grow().tree.root, partial(learner.fit, x[:, :-1], x[:, -1])]
    if with_ydf:  # it has only entropy, and counts the root as depth 1
        cart = ydf.CartLearner(
            label="y",
            task=ydf.Task.CLASSIFICATION if classes else ydf.Task.REGRESSION,
            max_depth=limits.get("max_depth", -2) + 1,
            min_examples=1,
            validation_ratio=0.0,
            num_threads=1,
        )
        jobs.append(partial(cart.train, frame.astype({"y": str}) if classes else frame, verbose=0))
    own, looked_at, *peers = side_by_side(*jobs, runs=RUNS if len(frame) > 20_000 else 5)
    cells = " | ".join(f"{seconds:.3f} s | {seconds / own:.1f}×" for seconds in peers)
    print(f"| {name} | {own:.3f} s | {looked_at:.3f} s | {cells} |", flush=True)


def peers() -> None:
    heading("Table", "Ours", "With objects", "scikit-learn", "Faster", "YDF", "Faster")
    large, depth = table(100_000), {"max_depth": 10}
    race("100,000 × 20, depth 10, Gini", large, depth, with_ydf=True)
    race("the same, entropy", large, depth, entropy=True, with_ydf=True)
    for classes in (2, 5, 50):
        race(f"10,000 × 20, {classes} classes", table(10_000, classes=classes), with_ydf=True)
    race("10,000 × 20, regression", table(10_000, classes=0), with_ydf=True)


def shapes() -> None:
    heading("Other shapes", "Ours", "With objects", "scikit-learn", "Faster")
    race("10,000 × 20, 500 leaves", table(10_000), {"max_leaf_nodes": 500})
    race("10,000 × 20, 20% missing, like sklearn", table(10_000, gaps=0.2), like="sklearn")
    limits = {"min_samples_split": 20, "min_samples_leaf": 7}
    race("10,000 × 20, like rpart", table(10_000), limits, like="rpart")
    race("10,000 × 20, a 300-value column", binned(table(10_000), 1, 300))
    race("30,000 × 20, whole numbers", table(30_000).round())
    race("30,000 × 20, half categories", binned(table(30_000), 10, 6))
    race("2,000 × 500", table(2_000, 500))
    race("1,000 × 10", table(1_000, 10))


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
    heading("10,000 × 20, half categories, 20% missing", "Ours", "J48", "Faster")
    for name, options in {
        "like weka": {"like": "weka"},
        "textbook C4.5, unpruned": {"algorithm": "c45"},
    }.items():
        (ours,) = side_by_side(partial(fit, frame, **options))
        print(f"| {name} | {ours:.3f} s | {theirs:.2f} s | {theirs / ours:.2f}× |", flush=True)


if __name__ == "__main__":
    with one_thread():
        peers()
        shapes()
        weka()
