"""Small made-up problems, each of which shows one thing about trees."""

import numpy as np
import pandas as pd

from dtree_core.data.limits import check_size
from dtree_core.data.notes import Refusal
from dtree_core.data.reading.dataframe import from_dataframe
from dtree_core.data.table import Table

TOYS = ("xor", "moons", "diagonal", "sine")


def toy(kind: str, rows: int = 200, noise: float = 0.1, seed: int = 0) -> Table:
    """Generate a table. `noise` is the standard deviation of the Gaussian noise that is added."""
    if kind not in TOYS or rows < 4 or not noise >= 0 or seed < 0:
        raise Refusal("refusal.toy", kinds=TOYS)
    check_size(rows=rows)
    random = np.random.default_rng(seed)
    jitter = noise * random.standard_normal((2, rows))
    if kind == "sine":
        x = np.sort(random.uniform(0, 2 * np.pi, rows)).round(3)
        return from_dataframe(pd.DataFrame({"x": x, "y": (np.sin(x) + jitter[0]).round(3)}))
    if kind == "moons":
        angle = random.uniform(0, np.pi, rows)
        is_class_b = np.arange(rows) % 2 == 1
        arc = np.array([np.cos(angle), np.sin(angle)])
        points = np.where(is_class_b, np.array([[1], [0.5]]) - arc, arc)
    else:
        points = random.uniform(-1, 1, (2, rows)).round(3)
        is_class_b = (points[0] > 0) != (points[1] > 0) if kind == "xor" else points[1] > points[0]
    x1, x2 = (points + jitter).round(3)
    return from_dataframe(pd.DataFrame({"x1": x1, "x2": x2, "y": np.where(is_class_b, "B", "A")}))
