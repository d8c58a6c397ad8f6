"""100,000 × 20 at full depth, in the browser: the first step, and jumps to any other."""

import random
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from playwright.sync_api import Page
from sklearn.tree import DecisionTreeClassifier

from benchmarks._actions import PAUSE_MS, iris_settings, timed
from benchmarks.classroom import verdict
from benchmarks.growing import table
from benchmarks.starting import STEPPED
from dtree_core import fit
from tests.browser.chromium import PROJECTOR, launch
from tests.browser.server import serve

ROWS, JUMPS, LARGEST = 100_000, 20, 8


def first_step(page: Page, url: str, path: Path) -> float:
    """From the click that grows it. The table has been read, as scikit-learn's has."""
    page.goto(f"{url}/data?algorithm=cart")
    page.locator("input[type=file]").set_input_files(path)
    page.locator("th.target:text-is('y')").wait_for(timeout=120_000)
    page.wait_for_timeout(3 * PAUSE_MS)
    button = page.get_by_role("button", name="Grow the tree").element_handle()
    start = time.perf_counter()
    button.dispatch_event("click")
    page.wait_for_function(STEPPED % 0, timeout=120_000)
    return time.perf_counter() - start


def main() -> bool:
    frame = table(ROWS)
    nodes = sorted(fit(frame).tree.root.walk(), key=lambda node: -node.size)
    last = max(node.last_step for node in nodes) + 1
    anywhere = random.Random(0).sample(range(1, last), JUMPS)
    hardest = [*(node.last_step for node in nodes[:LARGEST]), last]
    with launch() as browser, serve() as server, TemporaryDirectory() as folder:
        frame.to_csv(path := Path(folder, "large.csv"), index=False)
        page = browser.new_page(viewport=PROJECTOR)
        setting = np.median(iris_settings(page, server.url))
        ours = first_step(page, server.url, path)
        jumps = [[timed(page, "jump", step) for step in steps] for steps in (anywhere, hardest)]
    x, y, start = frame.drop(columns="y").to_numpy(), frame.y.cat.codes, time.perf_counter()
    DecisionTreeClassifier(random_state=0).fit(x, y)
    theirs = time.perf_counter() - start

    print(f"{len(nodes)} nodes, {last} steps. Changing a setting on iris: median {setting:.0f} ms")
    met = [verdict(f"First step after {ours:.2f} s, scikit-learn {theirs:.2f} s", ours < theirs)]
    names = (f"{JUMPS} steps at random", f"the {LARGEST} largest splits and the end")
    for name, times in zip(names, jumps, strict=True):
        text = f"Jumps to {name}: median {np.median(times):.0f} ms, slowest {max(times):.0f} ms"
        met.append(verdict(text, max(times) <= setting))
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
