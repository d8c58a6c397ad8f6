"""120 visitors on one server, six of them doing the heaviest work, beside one visitor alone.

Then a live room, as in room.py.
`python -m benchmarks.classroom [SECONDS [STUDENTS]]`; see docs/reference/server.md.
"""

import asyncio
import sys
import time
from collections import Counter
from collections.abc import Awaitable, Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager, suppress

import psutil

from benchmarks import room
from benchmarks._verdicts import all_met, milliseconds
from tests.browser.server import Server, serve
from tests.server.heavy_work import keep_busy, noisy_table
from tests.server.students import Pace, Record, attend

STUDENTS, HEAVY_VISITORS, SECONDS = 114, 6, 300
BOUND = 4096  # MB: the default on a computer of 8 GB
KEPT_SECONDS = 30  # after a visitor leaves, in place of two minutes
START_SECONDS = 10  # between starting the server and the class's coming
MOST_SLOWER, MOST_SLOWER_AT_WORST, MOST_OVER_IDLE = 3, 15, 1.25


@contextmanager
def started() -> Iterator[Server]:
    settings = {"STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": str(KEPT_SECONDS)}
    with serve(DTREE_MEMORY=str(BOUND), **settings) as server:
        time.sleep(START_SECONDS)
        yield server


def megabytes(server: Server) -> float:
    """The resident memory of the server and all its workers."""
    total, main = 0, psutil.Process(server.pid)
    for process in [main, *main.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            total += process.memory_info().rss
    return total / 2**20


def megabytes_once_empty(server: Server) -> float:
    time.sleep(1.5 * KEPT_SECONDS)
    return megabytes(server)


async def watching(server: Server, work: Awaitable[Record]) -> tuple[Record, float]:
    """With the server's peak memory."""
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(STUDENTS))
    task, peak = asyncio.ensure_future(work), 0.0
    while not task.done():
        peak = max(peak, await asyncio.to_thread(megabytes, server))
        await asyncio.wait([task], timeout=0.5)
    return task.result(), peak


def heavy_visitors(server: Server, seconds: float) -> list[tuple[str, str]]:
    return asyncio.run(keep_busy(server, HEAVY_VISITORS, seconds))


def main(seconds: int = SECONDS, n_students: int = STUDENTS) -> bool:
    pace = Pace(seconds)
    noisy_table(335_000, 20)
    # The heavy visitors have a process of their own, or their files would delay our stopwatch.
    with started() as server, ProcessPoolExecutor(1) as others:
        fresh = megabytes(server)
        heavy = others.submit(heavy_visitors, server, seconds + pace.period)
        together, peak = asyncio.run(watching(server, attend(server, n_students, pace)))
        tasks = heavy.result()
        after, log = megabytes_once_empty(server), server.output
    with started() as server:
        alone = asyncio.run(attend(server, n_students, pace, alone=True))
        idle = megabytes_once_empty(server)

    print(f"{n_students} students took {together.steps} steps in {seconds:g} s")
    for kind, times in together.seconds.items():
        median, p95, worst = (milliseconds(together, p, kind) for p in (50, 95, 100))
        print(
            f"  {len(times)} × {kind}: median {median:.0f} ms, p95 {p95:.0f}, worst {worst:.0f}; "
            f"alone, {milliseconds(alone, 50, kind):.0f} and {milliseconds(alone, 95, kind):.0f}"
        )
    print(f"{HEAVY_VISITORS} others finished:")
    for (name, refusal), n in Counter(tasks).items():
        print(f"  {n} × {name} {refusal}")

    looked, wrong = sum(map(len, together.seen.values())), together.wrong_frames()
    p95, worst = milliseconds(together, 95), milliseconds(together, 100)
    lone = milliseconds(alone, 95)
    checks = {
        "No errors or failed downloads": "Traceback" not in log,
        f"{len(wrong)} of {looked} frames wrong or another's": not wrong,
        f"p95 {p95:.0f} ms, alone {lone:.0f} ms: {p95 / lone:.1f}x (at most {MOST_SLOWER}x)": (
            p95 <= MOST_SLOWER * lone
        ),
        f"Worst {worst:.0f} ms: {worst / lone:.1f}x (at most {MOST_SLOWER_AT_WORST}x)": (
            worst <= MOST_SLOWER_AT_WORST * lone
        ),
        f"Peak memory {peak:.0f} MB (at most {BOUND})": peak <= BOUND,
        f"Afterwards {after:.0f} MB; idle with the same caches {idle:.0f}, new {fresh:.0f}": (
            after <= MOST_OVER_IDLE * idle
        ),
    }
    is_met = all_met(checks)
    return room.main(lone=lone) and is_met


if __name__ == "__main__":
    sys.exit(not main(*map(int, sys.argv[1:])))
