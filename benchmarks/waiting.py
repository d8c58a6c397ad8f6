"""Views that cross-validate, on 100,000 rows in the browser, in fits of scikit-learn.

Each view is opened by a visitor who has uploaded the table and grown nothing yet.
"""

import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from sklearn.tree import DecisionTreeClassifier

from benchmarks._tables import table
from benchmarks._timing import one_thread, seconds
from tests.browser.chromium import launch
from tests.browser.server import serve
from tests.browser.visitor import Visitor

IDLE = '[data-test-script-state="notRunning"]'
# A screen, its view, and what its first result and its last look like.
VIEWS = [
    ("Prune", None, "text=Before pruning", "text=The tree is grown"),
    ("Use", "Evaluate", "text=first fold", "text=cross-validated rows"),
    ("Use", "Drift", "text=/changed|share/", "text=/disagree/"),
    ("Advanced", None, ".js-plotly-plot", "text=/folds/"),
]


def wait(visitor: Visitor, screen: str, view: str | None, *selectors: str) -> list[float]:
    started = time.perf_counter()
    visitor.page.get_by_role("link", name=screen).click()
    if view:
        visitor.page.get_by_text(view, exact=True).click()
    times = []
    for selector in selectors:
        visitor.page.locator(selector).first.wait_for(timeout=120_000)
        times.append(time.perf_counter() - started)
    visitor.page.wait_for_selector(IDLE, timeout=120_000)
    return [times[0], time.perf_counter() - started]


if __name__ == "__main__":
    frame = table(100_000).round(4)
    with one_thread():
        fit = seconds(partial(DecisionTreeClassifier().fit, frame.iloc[:, :-1], frame.y.cat.codes))
    print(f"scikit-learn's fit: {fit:.1f} s\n\n| View | First result | Done |\n| --- | --- | --- |")
    with TemporaryDirectory() as folder, launch() as browser, serve() as server:
        frame.to_csv(path := Path(folder, "table.csv"), index=False)
        for screen, view, *selectors in VIEWS:
            with Visitor(browser, server) as visitor:
                visitor.open("/data?algorithm=cart")
                visitor.upload(path)
                visitor.page.wait_for_timeout(8000)  # the browser stores the table
                times = wait(visitor, screen, view, *selectors)
            cells = " | ".join(f"{taken:.1f} s, {taken / fit:.1f} fits" for taken in times)
            print(f"| {view or screen} | {cells} |", flush=True)
