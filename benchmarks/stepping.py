"""Key press to paint: the player, beside a plain Streamlit page. See docs/speed.md."""

import os
import platform
import random
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import streamlit
from playwright.sync_api import Browser

from dtree_core import fit
from tests.browser.chromium import PROJECTOR, launch
from tests.browser.server import DTREE, STREAMLIT, serve

APPS = Path(__file__).parent / "apps"
STOPWATCH = (APPS / "stopwatch.js").read_text("utf-8")
PRIVATE = ("--server.address=127.0.0.1", "--browser.gatherUsageStats=false")
CASES = ((15, "candidate"), (1000, "candidate"))  # nodes, and the stride
WARM_UP, PRESSES = 4, 60
PAUSE_MS = (200, 400)  # from a paint to the next press: a teacher clicking briskly
TARGETS = {50: 10, 95: 4}  # percentile: times faster


def table_for(nodes: int) -> pd.DataFrame:
    """The fewest rows of a noisy two-class table that grow a tree of about this size."""
    rng = np.random.default_rng(0)
    x = rng.normal(size=(max(6000, 4 * nodes), 4)).round(2)
    y = np.where(x[:, 0] + x[:, 1] * x[:, 2] + rng.normal(size=len(x)) > 0, "yes", "no")
    table = pd.DataFrame(x, columns=["x0", "x1", "x2", "x3"]).assign(y=y)
    rows = nodes
    while (grown := fit(table[:rows], algorithm="id3").n_nodes) < nodes:
        rows += max(1, nodes - grown)
    return table[:rows]


def walk(stops: Sequence[int]) -> list[int]:
    """The middle of a long lesson, or a short one forwards and back."""
    length, last = WARM_UP + PRESSES, len(stops) - 1
    start = max(0, (last - length) // 2)
    return [stops[last - abs(last - (start + i) % (2 * last))] for i in range(length + 1)]


def measure(browser: Browser, command: tuple, path: list[int], by: str, ready: str) -> pd.DataFrame:
    pauses, laps = random.Random(0), []
    with serve(*command) as server, browser.new_context(viewport=PROJECTOR) as context:
        page = context.new_page()
        page.goto(f"{server.url}/?step={path[0]}&by={by}")
        page.wait_for_selector(ready, timeout=120_000)
        page.wait_for_load_state("networkidle")
        player = page.query_selector("[data-testid=player]")
        for here, there in pairwise(path):
            page.evaluate(STOPWATCH, [there, player])
            page.wait_for_timeout(pauses.uniform(*PAUSE_MS))
            page.keyboard.press("ArrowRight" if there > here else "ArrowLeft")
            laps.append(page.wait_for_function("window.lap", timeout=30_000).json_value())
    return pd.DataFrame(laps[WARM_UP:])


def report(ours: pd.DataFrame, plain: pd.DataFrame) -> None:
    for percentile, target in TARGETS.items():
        a, b = (np.percentile(laps.paint, percentile) for laps in (ours, plain))
        verdict = "met" if b / a >= target else "MISSED"
        print(
            f"  p{percentile}: player {a:.1f} ms, plain {b:.0f} ms, "
            f"{b / a:.1f}x (target {target}x: {verdict})"
        )
    print(
        f"  player: median {ours.dom.median():.1f} ms to the DOM, slowest {ours.paint.max():.0f} ms"
        f"; {ours.fetching.sum()} presses with a fetch under way, {ours.waited.sum()} waited for it"
    )
    if len(scenes := ours.paint[ours.new_scene]):
        print(f"  {len(scenes)} changes of scene: median {scenes.median():.0f} ms", flush=True)


def main() -> None:
    with launch() as browser, TemporaryDirectory() as folder:
        print(
            f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, "
            f"Chromium {browser.version}, Streamlit {streamlit.__version__}"
        )
        for size, by in CASES:
            table = Path(folder, f"{size}.csv")
            table_for(size).to_csv(table, index=False)
            model = fit(table, algorithm="id3")
            ends = sorted(node.last_step for node in model.tree.root.walk())
            path = walk(ends if by == "node" else range(ends[-1] + 2))
            print(
                f"{model.n_nodes} nodes from {len(model.tree.data)} rows, "
                f"{PRESSES} presses by {by} in steps {min(path)} to {max(path)}",
                flush=True,
            )
            plain = (*STREAMLIT, APPS / "plain.py", *PRIVATE, "--server.headless=true", "--", table)
            report(
                measure(browser, (*DTREE, table), path, by, ".headline"),
                measure(browser, plain, path, by, ".gtitle"),
            )


if __name__ == "__main__":
    main()
