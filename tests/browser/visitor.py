"""Someone using the app, and everything that went wrong in their browser."""

import re
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import (
    Browser,
    BrowserContext,
    ConsoleMessage,
    Locator,
    Page,
    Request,
    expect,
)

from tests.browser.chromium import PROJECTOR
from tests.browser.server import Server
from tests.browser.waiting import Runs, wait_until

TENNIS = "/?data=play_tennis&algorithm=id3"
WAIT_MS = 20_000
# An exception is caught as it appears, since the next run may clear it.
WATCH = """new MutationObserver(() => {
  const box = document.querySelector("[data-testid=stException]");
  if (box) console.error(`Streamlit exception: ${box.textContent}`);
}).observe(document, { childList: true, subtree: true })"""
# Parts of the page that are still to be drawn or replaced.
UNFINISHED = """[data-testid=stApp]:not([data-test-script-state=notRunning]),
  [data-stale=true], [data-testid=stSkeleton], .player[aria-busy=true],
  [data-testid=stPlotlyChart]:not(:has(.main-svg))"""
# Streamlit sends a click from a timer, and sizes a chart a frame after it adds it.
TWO_FRAMES = """async () => {
  for (const wait of [requestAnimationFrame, requestAnimationFrame, setTimeout]) {
    await new Promise((done) => wait(done));
  }
}"""
MOVING = """(roots) => roots.flatMap((root) => root.getAnimations({ subtree: true }))
  .some((a) => a.playState === "running" && a.effect.getComputedTiming().endTime < Infinity)"""

expect.set_options(timeout=WAIT_MS)


def new_context(browser: Browser, **settings: object) -> BrowserContext:
    context = browser.new_context(**{"viewport": PROJECTOR, "locale": "en-US"} | settings)
    context.set_default_timeout(WAIT_MS)
    context.add_init_script(WATCH)
    return context


class Visitor:
    """As a context manager, it fails on any error, and on any request that is not to its server.

    It has a new browser context with these `settings`, unless it is lent a `tab`.
    """

    def __init__(
        self, browser: Browser, server: Server, tab: Page | None = None, **settings: object
    ) -> None:
        self.server, self.faults, self._probes = server, [], []
        self._runs: dict[Page, Runs] = {}
        self._logged = len(server.output)
        self._leaving = ExitStack()  # what to undo at the end of the visit
        if tab:
            self.context = tab.context
        else:
            self.context = self._leaving.enter_context(new_context(browser, **settings))
        self._listen(self.context, "request", lambda request: self._requested(request.url))
        self._listen(self.context, "request", self._expect_probes)
        self._watch(tab or self.context.new_page())

    def _listen(self, source: BrowserContext | Page, event: str, listener: Callable) -> None:
        source.on(event, listener)
        self._leaving.callback(source.remove_listener, event, listener)

    def _watch(self, page: Page) -> "Visitor":
        self._runs[page] = Runs()
        self._listen(page, "websocket", self._runs[page].follow)
        self._listen(page, "websocket", lambda socket: self._requested(socket.url))
        self._listen(page, "console", self._printed)
        self._listen(page, "pageerror", lambda error: self.faults.append(f"Page error: {error}"))
        return self.turn_to_tab(page)

    def new_tab(self) -> "Visitor":
        return self._watch(self.context.new_page())

    def turn_to_tab(self, page: Page) -> "Visitor":
        self.page, self.player = page, page.get_by_test_id("player")
        page.bring_to_front()
        return self

    def __enter__(self) -> "Visitor":
        return self

    def __exit__(self, *_: object) -> None:
        self.page.evaluate("0")  # deliver the events still on their way
        faults = list(self.faults)
        self._leaving.close()
        assert not faults, faults
        assert "Traceback" not in (output := self.server.output[self._logged :]), output

    def _requested(self, url: str) -> None:
        scheme, host, *_ = urlsplit(url)
        if scheme not in ("data", "blob") and host != urlsplit(self.server.url).netloc:
            self.faults.append(f"Request to {url}")

    def _expect_probes(self, request: Request) -> None:
        """Opened at a sub-page, Streamlit asks once whether that is where the server is mounted."""
        if request.resource_type == "document" and (path := urlsplit(request.url).path.rstrip("/")):
            self._probes += [
                f"{self.server.url}{path}/_stcore/{x}" for x in ("health", "host-config")
            ]

    def _printed(self, message: ConsoleMessage) -> None:
        url = message.location["url"]
        if url in self._probes and "status of 404" in message.text:
            self._probes.remove(url)
        elif message.type == "error":
            self.faults.append(f"Console error: {message.text} ({url})")

    def open(self, link: str) -> "Visitor":
        path = urlsplit(link).path.rstrip("/")
        self.page.goto(self.server.url + link)
        drawn = ".table-view" if path == "/data" else "[data-node], .js-plotly-plot, .role"
        expect(self.page.locator(drawn).first).to_be_attached()
        return self

    def __call__(self, selector: str) -> Locator:
        return self.player.locator(selector)

    @property
    def link(self) -> dict[str, str]:
        return dict(parse_qsl(urlsplit(self.page.url).query))

    def wait_for_link(self, part: str) -> None:
        expect(self.page).to_have_url(re.compile(rf"[?&]{re.escape(part)}(&|$)"))

    def at(self, address: int | str) -> None:
        expect(self.player).to_have_attribute("data-address", str(address))
        expect(self.player).to_have_attribute("data-step", str(address).partition(".")[0])

    def settle(self) -> "Visitor":
        """Wait until every run that was asked for has ended, and its screen is drawn and still.

        Call it before reading a value once, checking an absence, or using a widget that a run
        under way may replace.
        """

        def quiet() -> bool:
            self.page.evaluate(TWO_FRAMES)
            return (
                self._runs[self.page].finished
                and not self.page.locator(UNFINISHED).filter(visible=True).count()
                and not self.page.locator("body, .player").evaluate_all(MOVING)
            )

        # Twice, since drawing one run's screen can ask for another run.
        wait_until(lambda: quiet() and quiet(), "the screen to settle")
        return self

    def kept(self) -> None:
        """Wait until the browser has stored the workspace that the page shows."""
        expect(self.page.locator("html")).to_have_attribute("data-kept", "true")

    def press(self, key: str, times: int = 1) -> None:
        for _ in range(times):
            self.page.keyboard.press(key)

    def do(self, action: str) -> None:
        self(f"[data-do={action}]").click()

    def scores(self, measure: str) -> Locator:
        return self(f".board td[data-measure={measure}]")

    def upload(self, path: Path) -> None:
        self.settle()
        self.page.locator("input[type=file]").set_input_files(path)

    def choose(self, label: str, option: str) -> None:
        self.settle()
        self.page.get_by_role("combobox", name=label).click()
        self.page.get_by_role("option", name=option).click()

    def switch(self, label: str) -> None:
        """Press one part of a segmented control."""
        self.page.get_by_test_id("stButtonGroup").get_by_text(label, exact=True).click()

    def button(self, name: str) -> Locator:
        return self.page.get_by_role("button", name=name)

    def _open_file_menu(self) -> None:
        """A click would close a menu that is open already."""
        self.settle()
        menu = self.page.locator(".st-key-file-menu button").first
        if menu.get_attribute("aria-expanded") != "true":
            menu.click()

    def export(self, format: str) -> None:
        """Open the Export dialog at a format."""
        self._open_file_menu()
        self.button("Export the tree").click()
        self.settle()
        self.page.get_by_role("dialog").get_by_text(format).click()
        expect(self.page.get_by_role("radio", name=format)).to_be_checked()

    def open_file(self, name: str, content: bytes) -> None:
        self._open_file_menu()
        box = self.page.locator("[class*=st-key-open-] input[type=file]")
        box.set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})

    def download(self, button: str) -> bytes:
        self.settle()
        with self.page.expect_download() as started:
            self.button(button).last.click()  # a dialog's comes after the screen's
        return Path(started.value.path()).read_bytes()

    def open_room(self) -> str:
        """Open a live room from Share, close the menu, and return the room's address."""
        self.settle().page.locator(".st-key-join button").first.click()
        self.page.locator(".st-key-room-row button").click()
        address = self.page.locator(".join.long p").inner_text()
        self.settle().press("Escape")
        return address

    def grow(self) -> None:
        self.page.get_by_role("button", name="Grow the tree").click()
        self.at(0)
