"""Tabs that serve one visitor after another.

A new tab spends over a second of CPU time on compiling Streamlit's and Plotly's scripts. A used one
has them compiled already, so it is wiped and used again.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, Page

from tests.browser.chromium import PROJECTOR
from tests.browser.server import Server
from tests.browser.visitor import new_context


class Tabs:
    """Each tab has a context of its own, so two visitors at once share nothing."""

    def __init__(self, browser: Browser, server: Server) -> None:
        self._browser, self._server = browser, server
        self._free: dict[str, list[Page]] = defaultdict(list)

    @contextmanager
    def borrow(self, **settings: object) -> Iterator[Page]:
        """A blank tab with nothing stored. One that met a fault is closed, not used again."""
        free = self._free[str(settings)]
        page = free.pop() if free else new_context(self._browser, **settings).new_page()
        try:
            yield page
            self._wipe(page)
        except BaseException:
            page.context.close()
            raise
        free.append(page)

    def _wipe(self, page: Page) -> None:
        for other in page.context.pages:
            if other != page:
                other.close()
        if page.url.startswith(self._server.url):
            page.evaluate("sessionStorage.clear()")
        page.goto("about:blank")  # first, or the app could store its work again
        devtools = page.context.new_cdp_session(page)
        everything = {"origin": self._server.url, "storageTypes": "all"}
        devtools.send("Storage.clearDataForOrigin", everything)
        devtools.send("Page.resetNavigationHistory")
        devtools.detach()
        page.set_viewport_size(PROJECTOR)
        page.mouse.move(0, 0)
