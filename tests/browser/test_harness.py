"""What the other tests rely on."""

import pytest

from tests.browser import chromium
from tests.browser.visitor import TENNIS, Visitor

TRACES = """async () => ({
  local: localStorage.length,
  session: sessionStorage.length,
  databases: (await indexedDB.databases()).length,
  history: history.length,
  width: innerWidth,
})"""


def test_a_missing_browser_is_answered_with_how_to_get_one(monkeypatch, tmp_path):
    monkeypatch.setenv(chromium.SETTING, str(tmp_path / "chrome"))
    with pytest.raises(FileNotFoundError, match="apt-get install chromium"):
        chromium.find()


def test_errors_in_the_page_fail_a_visit(browser, server):
    faults = "Page error: late.*Streamlit exception.*404.*/data/_stcore/health"
    with pytest.raises(AssertionError, match=faults), Visitor(browser, server) as visitor:
        visitor.open(TENNIS)
        with visitor.page.expect_event("pageerror"):
            visitor.page.evaluate("setTimeout(() => { throw new Error('late') })")
        visitor.page.evaluate(
            "document.body.appendChild(new Image()).dataset.testid = 'stException'"
        )
        with visitor.page.expect_console_message(lambda message: "404" in message.text):
            visitor.page.evaluate("fetch('/data/_stcore/health')")


def test_a_used_tab_is_as_empty_as_a_new_one(browser, server, tabs):
    with tabs.borrow() as used, Visitor(browser, server, used) as visitor:
        visitor.open(TENNIS).kept()
        used.evaluate("sessionStorage.note = localStorage.note = 'left behind'")
        used.set_viewport_size({"width": 390, "height": 800})
        visitor.new_tab().open(TENNIS).kept()
    with tabs.borrow() as again, Visitor(browser, server) as newcomer:
        assert again.context.pages == [used]
        assert again.context.cookies() == []
        for page in (again, newcomer.page):
            page.goto(f"{server.url}/_stcore/health")  # the app's origin, without the app
        assert again.evaluate(TRACES) == newcomer.page.evaluate(TRACES)
