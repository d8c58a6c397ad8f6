"""The first large table after an install."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from tests.browser.server import serve
from tests.browser.visitor import Visitor


def test_it_shows_progress_and_the_visitor_can_leave(browser, tmp_path):
    values = np.random.default_rng(0).normal(size=(10_000, 10)).round(2)
    table = pd.DataFrame(values).add_prefix("x").assign(y=np.where(values[:, 0] > 0, "a", "b"))
    table.to_csv(path := tmp_path / "large.csv", index=False)
    with serve(NUMBA_CACHE_DIR=str(tmp_path)) as server, Visitor(browser, server) as visitor:
        visitor.open("/data?algorithm=cart")
        visitor.upload(path)
        expect(visitor.page.get_by_text("10000 rows, 11 columns")).to_be_visible(timeout=60_000)
        visitor.settle()
        visitor.page.get_by_role("link", name="Grow").click()
        notice = visitor.page.locator(".st-key-compiling")
        expect(notice).to_contain_text("once after each install", timeout=30_000)
        expect(notice.get_by_role("progressbar")).not_to_have_attribute(
            "aria-valuenow", "0", timeout=60_000
        )
        expect(visitor.page.get_by_test_id("stException")).to_have_count(0)
        visitor.page.get_by_role("link", name="Data").click()
        expect(notice).to_have_count(0, timeout=30_000)
