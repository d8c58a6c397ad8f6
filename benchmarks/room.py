"""A teacher steps and asks, in a live room of 120 followers, beside one visitor alone.

`python -m benchmarks.room [STEPS [FOLLOWERS]]`; see docs/reference/server.md.
"""

import asyncio
import sys
import time
from collections import Counter
from contextlib import AsyncExitStack
from random import Random

import numpy as np

from benchmarks._verdicts import all_met, milliseconds
from tests.browser.server import Server
from tests.server.room_wire import RoomClient, open_room, room_message, serve_shared, votes_in
from tests.server.students import Pace, attend

FOLLOWERS, STEPS, STEP_SECONDS = 120, 20, 0.5  # the steps are taken on each table
TABLES = ("play_tennis&algorithm=id3", "penguins&algorithm=c45", "titanic&algorithm=cart")
LOOKING_AROUND = 10  # one follower in so many asks for other frames after each step
LONE_STUDENTS, LONE_SECONDS = 12, 60
START_SECONDS = 10  # between starting the server and the class's coming
MOST_SLOWER = 5


async def step_through(
    teacher: RoomClient, frames: str, followers: list[RoomClient], n_steps: int
) -> list[float]:
    """The seconds that each step took to reach each follower; infinite if it never did."""
    random, sent = Random(0), {}
    for key in map(str, range(1, n_steps + 1)):
        sent[key] = time.perf_counter()
        await teacher.send("step", id=frames, key=key)
        await asyncio.sleep(STEP_SECONDS / 2)
        for follower in followers[::LOOKING_AROUND]:
            other = str(random.randrange(n_steps))
            await follower.send("frames", key=other, by="candidate", reach="calm")
        await asyncio.sleep(STEP_SECONDS / 2)
    seconds = []
    for follower in followers:
        came = {key: x["at"] for x in follower.of_type("step") for key in x["found"]}
        seconds += [came.get(key, np.inf) - at for key, at in sent.items()]
    return seconds


async def votes_lost(teacher: RoomClient, followers: list[RoomClient]) -> int:
    """All vote at once. Then a third change their votes, and a tenth reload."""
    await teacher.send("ask", kind="split", picks={})
    await teacher.until(lambda: teacher.state["chart"])
    random, n_choices = Random(0), len(votes_in(teacher.state["chart"]))
    choices = {follower: random.randrange(n_choices) for follower in followers}
    await asyncio.gather(*(x.vote(str(choices[x])) for x in followers))
    choices |= {follower: random.randrange(n_choices) for follower in followers[::3]}
    await asyncio.gather(*(x.vote(str(choices[x])) for x in followers[::3]))
    for follower in followers[::10]:
        await follower.__aexit__()
        await follower.__aenter__()
    await teacher.send("reveal")
    await teacher.until(lambda: teacher.state["page"] and not teacher.state["chart"])
    counted = Counter(dict(enumerate(votes_in(teacher.state["page"]))))
    cast = Counter(choices.values())
    return max((cast - counted).total(), (counted - cast).total())


async def lecture(server: Server, table: str, n_followers: int, n_steps: int):
    async with open_room(server, f"data={table}") as (tab, teacher), AsyncExitStack() as present:
        frames = room_message(tab)["frames"]
        joining = (RoomClient(server, teacher.path) for _ in range(n_followers))
        followers = await asyncio.gather(*map(present.enter_async_context, joining))
        await asyncio.gather(*(x.until(lambda x=x: x.step) for x in followers))
        seconds = await step_through(teacher, frames, followers, n_steps)
        await teacher.send("step", id=frames, key="0")
        return seconds, await votes_lost(teacher, followers)


def main(n_steps: int = STEPS, n_followers: int = FOLLOWERS, lone: float = 0) -> bool:
    """`lone` is the 95th percentile of a lone visitor's responses in ms, if it is known."""
    with serve_shared() as server:
        time.sleep(START_SECONDS)
        results = [asyncio.run(lecture(server, x, n_followers, n_steps)) for x in TABLES]
        if not lone:
            alone = asyncio.run(attend(server, LONE_STUDENTS, Pace(LONE_SECONDS), alone=True))
            lone = milliseconds(alone, 95)
        log = server.output

    def percentiles(seconds: list[float]) -> list[float]:
        return (1000 * np.percentile(seconds, [50, 95, 100], method="higher")).tolist()

    print(f"{n_followers} followers, {n_steps} steps and a vote on each table")
    for table, (seconds, _) in zip(TABLES, results, strict=True):
        print(
            "  {}: median {:.0f} ms, p95 {:.0f}, worst {:.0f}".format(table, *percentiles(seconds))
        )
    _, p95, _ = percentiles([each for seconds, _ in results for each in seconds])
    n_lost, ratio = sum(n for _, n in results), f"{p95 / lone:.1f}x (at most {MOST_SLOWER}x)"
    checks = {
        "No errors in the room": "Traceback" not in log,
        f"A step reaches 95% in {p95:.0f} ms, alone {lone:.0f} ms: {ratio}": (
            p95 <= MOST_SLOWER * lone
        ),
        f"{n_lost} of {len(TABLES) * n_followers} votes lost": not n_lost,
    }
    return all_met(checks)


if __name__ == "__main__":
    sys.exit(not main(*map(int, sys.argv[1:])))
