import pytest

from tests.browser.chromium import NO_GPU, launch


@pytest.fixture(scope="module")
def browser():
    """For one file at a time: while Playwright is open, test_load.py could not use asyncio."""
    with launch(NO_GPU) as browser:
        yield browser
