"""Links, and the first request that a server gets."""

import pytest
from playwright.sync_api import expect

from tests.browser.server import serve
from tests.browser.visitor import TENNIS, Visitor


@pytest.fixture
def first(browser):
    with serve() as server, Visitor(browser, server) as visitor:
        yield visitor
        expect(visitor.page.locator(".st-key-header a")).to_contain_text(["Data", "Grow", "Prune"])
        expect(visitor.page.get_by_test_id("stSidebar")).to_have_count(0)


def test_a_link_opens_its_step_as_the_first_request(first):
    first.open(f"{TENNIS}&step=7&lang=en").at(7)
    expect(first(".where")).to_contain_text("Outlook = Sunny")
    expect(first.scores("gain").first).to_have_text("0.571")  # 0.971 − 2/5 × 1


def test_data_opens_as_the_first_request(first):
    first.open("/data?data=tax_cheat")
    expect(first.page.locator("th.target")).to_have_text("Cheat")


def test_prune_opens_as_the_first_request_with_a_chart_and_a_tree(first):
    first.open("/prune")
    expect(first.page.locator(".js-plotly-plot")).to_be_visible()
    expect(first(".leaf:visible").first).to_be_visible()


def test_the_address_follows_the_player_and_opens_the_same_threshold(visit):
    visitor = visit("/?data=tax_cheat&algorithm=cart")
    visitor.press("ArrowRight", 3)
    visitor.wait_for_link("step=3")
    visitor.page.get_by_label("Next higher threshold").click()
    visitor.wait_for_link("part=6")
    visitor.settle()
    other = visit(visitor.page.url.removeprefix(visitor.server.url))
    other.at("3.6")
    expect(other(".chart text.picked")).to_have_text("≤ 110")


def test_a_forced_split_regrows_the_tree_and_survives_its_link(visit):
    visitor = visit(f"{TENNIS}&step=4")
    visitor.button("Split here instead").click()
    expect(visitor(".lit text:first-of-type")).to_have_text("Wind?")
    visitor.wait_for_link("step=5")
    visitor.settle()
    other = visit(visitor.page.url.removeprefix(visitor.server.url))
    other.at(5)
    expect(other(".headline")).to_contain_text("Wind")
    expect(other(".node:visible")).to_have_count(3)
    other("[data-act=unforce]").click()
    expect(other(".headline")).to_contain_text("Split on Outlook: its gain, 0.247")
