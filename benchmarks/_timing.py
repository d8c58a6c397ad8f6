"""What the benchmarks in Python share."""

import time
from collections.abc import Callable


def seconds(work: Callable[[], object], runs: int = 3) -> float:
    times = []
    for _ in range(runs):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)


def report(what: str, ours: float, theirs: float, target: float) -> None:
    ratio = theirs / ours
    verdict = f" (target {target}x: {'met' if ratio >= target else 'MISSED'})" if target else ""
    print(f"{what}: {ours:.3f} s, {theirs:.3f} s, {ratio:.2f}x{verdict}")
