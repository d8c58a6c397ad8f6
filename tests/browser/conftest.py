from contextlib import ExitStack

import pytest

from tests.browser.chromium import NO_GPU, launch
from tests.browser.server import serve
from tests.browser.tabs import Tabs
from tests.browser.visitor import Visitor


@pytest.fixture(scope="package")
def browser():
    """Not for the whole session: while Playwright is open, no other test can use asyncio."""
    with launch(NO_GPU) as browser:
        yield browser


@pytest.fixture(scope="session")
def server():
    with serve() as server:
        yield server


@pytest.fixture(scope="package")
def tabs(browser, server):
    return Tabs(browser, server)


@pytest.fixture
def visit(browser, server, tabs):
    """Opens a link as a new visitor. Any fault that they meet fails the test."""
    with ExitStack() as visitors:

        def visit(link, **settings):
            tab = visitors.enter_context(tabs.borrow(**settings))
            return visitors.enter_context(Visitor(browser, server, tab)).open(link)

        yield visit


@pytest.fixture
def from_disk(browser):
    """Opens a file. An error, or a request for anything else, fails the test."""
    faults, context = [], browser.new_context(offline=True)
    page = context.new_page()
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda r: r.url.startswith(("file:", "data:")) or faults.append(r.url))

    def open_file(path):
        page.goto(path.as_uri())
        return page

    yield open_file
    context.close()
    assert not faults
