"""Sixty students on one server, beside one alone and a plain page.

`python -m benchmarks.classroom [SECONDS]`; see docs/reference/server.md.
"""

import asyncio
import sys
from collections.abc import Awaitable
from itertools import chain

import numpy as np
import psutil

from benchmarks.stepping import APPS, PRIVATE
from tests.browser.server import STREAMLIT, Server, serve
from tests.server.students import Pace, Record, Student, attend
from tests.server.wire import Tab

SEATS, STEPS = 60, 80
SECONDS = 60
SETTLED = 300  # seconds, after which the caches are full and memory should be level
MOST_SLOWER, LEAST_CHEAPER = 5, 10
MOST_GROWTH = 1.1  # of memory, from the third quarter of the lesson to the last


def cpu(server: Server) -> float:
    return sum(psutil.Process(server.pid).cpu_times()[:2])


def verdict(text: str, met: bool) -> bool:
    print(f"{text}: {'met' if met else 'MISSED'}", flush=True)
    return met


async def watching(server: Server, work: Awaitable[Record]) -> tuple[Record, list[float]]:
    """With the server's memory in MB, each second."""
    task, memory = asyncio.ensure_future(work), []
    while not task.done():
        memory.append(psutil.Process(server.pid).memory_info().rss / 1e6)
        await asyncio.wait([task], timeout=1)
    return task.result(), memory


async def our_step(server: Server, own_table: bool) -> float:
    """In a table of the student's own, no frame has been rendered before."""
    async with Student(server, SEATS, Record()) as student:
        student.receive()
        if own_table:
            await student.hand_in()
        before = cpu(server)
        for _ in range(STEPS):
            await student.step()
        return (cpu(server) - before) / STEPS


async def plain_step(server: Server) -> float:
    async with Tab(server, "step=0&by=candidate") as tab:
        before = cpu(server)
        for name in (["Next"] * 20 + ["Back"] * 20) * (STEPS // 40):
            await tab.run(tab.click(name))
        return (cpu(server) - before) / STEPS


def p95(record: Record, *kinds: str) -> float:
    return 1000 * np.percentile([*chain(*map(record.seconds.get, kinds or record.seconds))], 95)


def main(seconds: float = SECONDS) -> bool:
    pace, met = Pace(seconds), []
    with serve() as server:
        asyncio.run(attend(server, 1, Pace(0)))  # the teacher's own page
        before = cpu(server)
        together, memory = asyncio.run(watching(server, attend(server, SEATS, pace)))
        busy, log = cpu(server) - before, server.output
    with serve() as server:
        asyncio.run(attend(server, 1, Pace(0)))
        alone = asyncio.run(attend(server, SEATS, pace, alone=True))
        ours, _, again = (asyncio.run(our_step(server, own)) for own in (True, False, False))
    options = (*PRIVATE, "--server.headless=true", "--", "play_tennis")
    with serve(*STREAMLIT, APPS / "plain.py", *options) as server:
        plain = asyncio.run(plain_step(server))

    print(f"{SEATS} students, {seconds:g} s, {together.steps} steps, {busy:.0f} s of server CPU")
    for kind, times in together.seconds.items():
        print(
            f"  {len(times)} × {kind}: median {1000 * np.median(times):.0f} ms, "
            f"p95 {p95(together, kind):.0f} ms; alone, p95 {p95(alone, kind):.0f} ms"
        )
    met.append(verdict("No errors", "Traceback" not in log))
    looked, wrong = sum(map(len, together.seen.values())), together.wrong_frames()
    met.append(verdict(f"{len(wrong)} of {looked} frames wrong or another's", not wrong))
    quarters = [quarter.max() for quarter in np.array_split(memory, 4)]
    print(f"Peak memory by quarter {', '.join(f'{mb:.0f}' for mb in quarters)} MB")
    if seconds >= SETTLED:
        met.append(verdict("It is level", quarters[3] <= MOST_GROWTH * quarters[2]))
    a, b = p95(together), p95(alone)
    text = f"p95 {a:.0f} ms, alone {b:.0f} ms, {a / b:.1f}x (at most {MOST_SLOWER}x)"
    met.append(verdict(text, a <= MOST_SLOWER * b))
    text = f"CPU a step {1000 * ours:.1f} ms, plain {1000 * plain:.0f} ms, {plain / ours:.0f}x less"
    met.append(verdict(f"{text} (at least {LEAST_CHEAPER}x)", plain >= LEAST_CHEAPER * ours))
    print(f"  in a sample that another student has been through: {1000 * again:.1f} ms")
    print(
        f"  with the class's settings and uploads counted in: {1000 * busy / together.steps:.1f} ms"
    )
    return all(met)


if __name__ == "__main__":
    sys.exit(not main(*map(float, sys.argv[1:])))
