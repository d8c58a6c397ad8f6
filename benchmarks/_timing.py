"""What the benchmarks in Python share."""

import gc
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from joblib import parallel_config
from threadpoolctl import threadpool_limits

from dtree_core.trees.compilation.compiler import WORTH_WAITING, prepare_for


@contextmanager
def one_thread() -> Iterator[None]:
    """With the compiled code ready."""
    prepare_for(WORTH_WAITING)
    with threadpool_limits(1), parallel_config(n_jobs=1):
        yield


def side_by_side(*jobs: Callable[[], object], runs: int = 5) -> list[float]:
    """The least time of each, taking them in turn."""

    def once(job: Callable[[], object]) -> float:
        gc.collect()  # the last run's tree
        started = time.perf_counter()
        job()
        return time.perf_counter() - started

    rounds = [[once(job) for job in jobs] for _ in range(runs)]
    return [min(times) for times in zip(*rounds, strict=True)]


def seconds(work: Callable[[], object], runs: int = 3) -> float:
    return side_by_side(work, runs=runs)[0]


def report(what: str, ours: float, theirs: float, target: float) -> None:
    ratio = theirs / ours
    verdict = f" (target {target}x: {'met' if ratio >= target else 'MISSED'})" if target else ""
    print(f"{what}: {ours:.3f} s, {theirs:.3f} s, {ratio:.2f}x{verdict}")


def heading(*cells: str) -> None:
    print(f"\n| {' | '.join(cells)} |\n|{' --- |' * len(cells)}")
