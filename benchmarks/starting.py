"""From the command to the first usable step, beside a one-line Streamlit app."""

import sys
import time
from statistics import median

from playwright.sync_api import Browser

from benchmarks.stepping import APPS, PRIVATE
from tests.browser.chromium import PROJECTOR, launch
from tests.browser.server import DTREE, STREAMLIT, serve

RUNS, MOST_SLOWER = 5, 1.5
ONE_LINE = (*STREAMLIT, APPS / "one_line.py", *PRIVATE, "--server.headless=true")
# Looked for at every frame, since Playwright's own waiting looks less and less often.
READY = """!!document.querySelector("[data-testid=stMarkdown] p")"""
STEPPED = """[...document.querySelectorAll(".st-key-deck div")].some(
  (box) => box.shadowRoot?.querySelector("[data-step='%s']"))"""


def seconds(browser: Browser, command: tuple) -> float:
    """The browser is already running, with nothing cached, and asks as soon as the port is open."""
    with browser.new_context(viewport=PROJECTOR) as context:
        page, start = context.new_page(), time.perf_counter()
        with serve(*command) as server:
            page.goto(server.url, wait_until="commit")
            page.wait_for_function(STEPPED % 0 if command is DTREE else READY)
            if command is DTREE:
                page.keyboard.press("ArrowRight")
                page.wait_for_function(STEPPED % 1)
            return time.perf_counter() - start


def main() -> bool:
    with launch() as browser:
        runs = [[seconds(browser, app) for app in (DTREE, ONE_LINE)] for _ in range(1 + RUNS)]
    ours, plain = map(median, zip(*runs[1:], strict=True))
    met = ours <= MOST_SLOWER * plain
    print(
        f"First step taken after {ours:.2f} s, one line shown after {plain:.2f} s, "
        f"{ours / plain:.2f}x (at most {MOST_SLOWER}x): {'met' if met else 'MISSED'}"
    )
    return met


if __name__ == "__main__":
    sys.exit(not main())
