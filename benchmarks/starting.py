"""How long starting takes.

The app, to its first usable step, is set beside a one-line Streamlit app, and `dtree fit` beside
importing pandas.
"""

import os
import resource
import subprocess
import sys
import time
from statistics import median

from playwright.sync_api import Browser

from benchmarks.stepping import APPS, PRIVATE
from tests.browser.chromium import PROJECTOR, launch
from tests.browser.server import DTREE, STREAMLIT, serve

RUNS, MOST_SLOWER = 5, 1.5
COMMAND_RUNS = 10
FIT, PANDAS = ("-m", "dtree_core.cli", "fit", "play_tennis"), ("-c", "import pandas")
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


def app_is_quick() -> bool:
    with launch() as browser:
        runs = [[seconds(browser, app) for app in (DTREE, ONE_LINE)] for _ in range(1 + RUNS)]
    ours, plain = map(median, zip(*runs[1:], strict=True))
    met = ours <= MOST_SLOWER * plain
    print(
        f"First step taken after {ours:.2f} s, one line shown after {plain:.2f} s, "
        f"{ours / plain:.2f}x (at most {MOST_SLOWER}x): {'met' if met else 'MISSED'}"
    )
    return met


def cpu_seconds(*arguments: str) -> float:
    """The processor time of one run of Python, which may cache its bytecode."""
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([sys.executable, *arguments], env=environment, capture_output=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def command_is_quick() -> bool:
    runs = [[cpu_seconds(*command) for command in (FIT, PANDAS)] for _ in range(COMMAND_RUNS)]
    ours, plain = map(min, zip(*runs, strict=True))
    met = ours <= MOST_SLOWER * plain
    print(
        f"dtree fit play_tennis took {ours:.2f} s of CPU, importing pandas {plain:.2f} s, "
        f"{ours / plain:.2f}x (at most {MOST_SLOWER}x): {'met' if met else 'MISSED'}"
    )
    return met


def main() -> bool:
    return all([app_is_quick(), command_is_quick()])


if __name__ == "__main__":
    sys.exit(not main())
