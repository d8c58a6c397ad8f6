"""Choosing α by cross-validation, beside scikit-learn's documented way. See docs/speed.md."""

import os
import platform
import time

import numpy as np
import pandas as pd
import sklearn
from sklearn.model_selection import GridSearchCV
from sklearn.tree import DecisionTreeClassifier

from benchmarks._timing import one_thread
from dtree_core import fit

ROWS, COLUMNS, FOLDS = 2000, 20, 10
TARGET = 10  # times faster


def noisy_table() -> pd.DataFrame:
    """Two classes that depend on three of the columns."""
    rng = np.random.default_rng(0)
    x = rng.normal(size=(ROWS, COLUMNS))
    y = np.where(x[:, 0] + x[:, 1] * x[:, 2] + rng.normal(size=ROWS) > 0, "yes", "no")
    return pd.DataFrame(x).add_prefix("x").assign(y=y)


def ours(table: pd.DataFrame) -> str:
    model = fit(table, prune="cost-complexity", folds=FOLDS)
    return f"α = {model.ccp_alpha:.3g}, {model.n_leaves} leaves"


def theirs(table: pd.DataFrame) -> str:
    x, y = table.drop(columns="y").to_numpy(np.float32), (table.y == "yes").to_numpy()
    tree = DecisionTreeClassifier(random_state=0)
    alphas = np.unique(tree.cost_complexity_pruning_path(x, y).ccp_alphas)
    best = GridSearchCV(tree, {"ccp_alpha": alphas}, cv=FOLDS).fit(x, y).best_estimator_
    return f"α = {best.ccp_alpha:.3g}, {best.get_n_leaves()} leaves, of {len(alphas)} values"


def main() -> None:
    print(
        f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, "
        f"scikit-learn {sklearn.__version__}"
    )
    print(f"{ROWS} rows, {COLUMNS} columns, {FOLDS} folds, one thread, one run", flush=True)
    table, seconds = noisy_table(), []
    with one_thread():
        for name, choose in (("fit", ours), ("GridSearchCV", theirs)):
            started = time.perf_counter()
            chosen = choose(table)
            seconds.append(time.perf_counter() - started)
            print(f"  {name}: {seconds[-1]:.2f} s; {chosen}", flush=True)
    ratio = seconds[1] / seconds[0]
    print(f"  {ratio:.0f}x (target {TARGET}x: {'met' if ratio >= TARGET else 'MISSED'})")


if __name__ == "__main__":
    main()
