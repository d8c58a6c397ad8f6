"""Seeded tables of several sizes and shapes."""

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification, make_regression


def table(rows: int, columns: int = 20, classes: int = 2, gaps: float = 0.0) -> pd.DataFrame:
    """With no classes, a table for regression."""
    if classes:
        x, y = make_classification(
            rows, columns, n_informative=min(10, columns // 2), n_classes=classes, random_state=0
        )
    else:
        x, y = make_regression(rows, columns, noise=10, random_state=0)
    if gaps:
        x[np.random.default_rng(0).random(x.shape) < gaps] = np.nan
    frame = pd.DataFrame(x).add_prefix("x")
    return frame.assign(y=pd.Categorical(y).rename_categories("c{}".format) if classes else y)


def binned(frame: pd.DataFrame, columns: int, values: int) -> pd.DataFrame:
    """The first columns turned into categories."""
    labels = [f"v{i}" for i in range(values)]
    return frame.assign(**{c: pd.qcut(frame[c], values, labels) for c in frame.columns[:columns]})


def many_values(rows: int, gaps: float = 0.0) -> pd.DataFrame:
    """Two numbers, and columns of categories with a value for every 4, 10 and 25 rows."""
    random, frame = np.random.default_rng(0), table(rows, 4).drop(columns=["x2", "x3"])
    for every in (4, 10, 25):
        codes = pd.Series(random.integers(0, rows // every, rows)).map("v{}".format)
        codes = codes.mask(random.random(rows) < gaps)
        frame.insert(0, f"one_in_{every}", codes.astype("category"))
    return frame
