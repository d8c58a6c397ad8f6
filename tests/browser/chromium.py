"""The machine's Chromium or Chrome, or else Playwright's, for tests, benchmarks and screenshots."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

SETTING = "DTREE_BROWSER"
PROJECTOR = {"width": 1280, "height": 720}
# The first four start unseen pages for each new window, at a quarter of a visit's CPU time. This
# list replaces Playwright's own, from which the rest come.
UNUSED_FEATURES = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,SpareRendererForSitePerProcess,"
    "DestroyProfileOnBrowserClose,HttpsUpgrades,MediaRouter,OptimizationHints,PaintHolding"
)
# For tests, which would spend CPU time on imitating a graphics card. Benchmarks go without it.
NO_GPU = "--disable-gpu"
HELP = f"""No Chromium or Chrome was found. `make test` installs one, or you can:
  Debian   sudo apt-get install chromium
  macOS    brew install --cask google-chrome
  Windows  winget install Google.Chrome
or set {SETTING} to the path of one."""


def _usual_places() -> Iterator[str | Path]:
    yield from ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
    for folder in (Path("/Applications"), Path.home() / "Applications"):
        for name in ("Chromium", "Google Chrome"):
            yield folder / f"{name}.app/Contents/MacOS/{name}"
    for variable in ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"):
        if folder := os.environ.get(variable):
            for name in ("Chromium", "Google/Chrome"):
                yield Path(folder, name, "Application/chrome.exe")
    with sync_playwright() as playwright:
        downloaded = playwright.chromium.executable_path
    yield downloaded


def find() -> str:
    chosen = os.environ.get(SETTING)
    for place in [chosen] if chosen else _usual_places():
        if path := shutil.which(str(place)):
            return path
    raise FileNotFoundError(f"{SETTING}={chosen} is not a program. {HELP}" if chosen else HELP)


@contextmanager
def launch(*flags: str) -> Iterator[Browser]:
    """A headless browser that can reach nothing but loopback."""
    path, offline = find(), "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.*"
    args = [offline, "--disable-quic", f"--disable-features={UNUSED_FEATURES}", *flags]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=args)
        try:
            yield browser
        finally:
            browser.close()
