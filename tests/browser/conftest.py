from contextlib import ExitStack

import pytest

from tests.browser.chromium import launch
from tests.browser.server import serve
from tests.browser.visitor import Visitor


@pytest.fixture(scope="module")
def browser():
    with launch() as browser:
        yield browser


@pytest.fixture(scope="session")
def server():
    with serve() as server:
        yield server


@pytest.fixture
def visit(browser, server):
    """Opens a link as a new visitor. Any fault that they meet fails the test."""
    with ExitStack() as visitors:
        yield lambda link, **settings: visitors.enter_context(
            Visitor(browser, server, **settings)
        ).open(link)
