"""A tree of 5,000 nodes in the browser: how soon it appears, and how quickly it steps."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from playwright.sync_api import Browser

from benchmarks._actions import iris_settings, timed
from benchmarks.classroom import verdict
from benchmarks.starting import STEPPED
from benchmarks.stepping import measure, table_for, walk
from dtree_core import fit
from tests.browser.chromium import PROJECTOR, launch
from tests.browser.server import DTREE, serve

NODES, MOST_SLOWER, MOST_SLOWER_STEP = 5000, 3, 1.25


def appearing(browser: Browser, table: Path, last: int) -> tuple[float, float, float]:
    """Medians of a setting on iris; of one that grows the large tree; and of then pressing End."""
    with serve(*DTREE, table) as server, browser.new_context(viewport=PROJECTOR) as context:
        page, growing, ending = context.new_page(), [], []
        iris = iris_settings(page, server.url)
        for depth in range(101, 106):  # which limits nothing, but is new to the server
            page.goto(f"{server.url}/?data=served&algorithm=cart&max_depth={depth}")
            page.wait_for_function(STEPPED % 0)
            button = page.get_by_test_id("stButtonGroup").get_by_text("ID3", exact=True)
            growing.append(timed(page, "click", button.element_handle()))
            ending.append(timed(page, "scrub", last))
    return np.median(iris), np.median(growing), np.median(ending)


def main() -> bool:
    with launch() as browser, TemporaryDirectory() as folder:
        steps = {}
        for size in (15, NODES):
            table = Path(folder, f"{size}.csv")
            table_for(size).to_csv(table, index=False)
            tree = fit(table, algorithm="id3").tree
            last = max(node.last_step for node in tree.root.walk()) + 1
            laps = measure(
                browser, (*DTREE, table), walk(range(last + 1)), "candidate", ".headline"
            )
            steps[size] = median, p95 = np.percentile(laps.paint, [50, 95])
            print(f"A step among {tree.n_nodes} nodes: median {median:.0f} ms, p95 {p95:.0f} ms")
        iris, growing, ending = appearing(browser, table, last)
    step = steps[NODES][0] / steps[15][0]
    checks = {
        f"Stepping {step:.2f}x (at most {MOST_SLOWER_STEP}x)": step <= MOST_SLOWER_STEP,
        f"Grown in {growing:.0f} ms, all shown in {ending:.0f} more, iris {iris:.0f}: "
        f"{(growing + ending) / iris:.1f}x (at most {MOST_SLOWER}x)": (
            growing + ending <= MOST_SLOWER * iris
        ),
    }
    return all([verdict(text, met) for text, met in checks.items()])  # noqa: C419 (each is printed)


if __name__ == "__main__":
    sys.exit(not main())
