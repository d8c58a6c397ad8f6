"""How time and memory grow with the table. One thread."""

import tracemalloc
from functools import partial
from typing import Any

import pandas as pd

from benchmarks._tables import many_values, table
from benchmarks._timing import heading, one_thread, side_by_side
from dtree_core import Refusal, fit


def cost(frame: pd.DataFrame, **options: Any) -> tuple[float, int, bool]:
    """Time, peak memory, and whether the tree was refused for its size."""

    def grow() -> bool:
        try:
            fit(frame, **options)
        except Refusal:
            return True
        return False

    tracemalloc.start()
    refused, peak = grow(), tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return side_by_side(grow, runs=2)[0], peak, refused


def scaling() -> None:
    """Ten times the rows."""
    heading("From 2,000 rows to 20,000", "Algorithm", "Time", "Times as long", "Times the memory")
    tables = {
        "30% missing": partial(table, gaps=0.3),
        "100 classes": partial(table, classes=100),
        "100 classes, 20% missing": partial(table, classes=100, gaps=0.2),
        "thousands of values": many_values,
        "the same, 30% missing": partial(many_values, gaps=0.3),
    }
    for name, make in tables.items():
        frames = make(2_000), make(20_000)
        for algorithm in ("id3", "c45", "cart"):
            small, large = (cost(frame, algorithm=algorithm) for frame in frames)
            time = f"{large[0]:.2f} s{', refused' if large[2] else ''}"
            ratios = f"{large[0] / small[0]:.0f} | {large[1] / small[1]:.0f}"
            print(f"| {name} | {algorithm} | {time} | {ratios} |", flush=True)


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
    with one_thread():
        scaling()
        memory()
