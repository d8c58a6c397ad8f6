"""The Prune screen. Zhou's numbers are those of section 4.3 of his Machine Learning."""

import re
import sys

import pytest
from playwright.sync_api import expect

from tests.browser.server import serve
from tests.browser.test_classroom import OVERFLOW
from tests.browser.visitor import Visitor

NOISY = "/prune?data=noisy&algorithm=cart"
# Plotly takes a quick second click for a double one.
READY_FOR_A_CLICK = """() => [...document.querySelectorAll(".js-plotly-plot")]
  .every((plot) => Date.now() - plot._mouseDownTime > plot._context.doubleClickDelay)"""
# The command, with a search that fills one line and then reports progress until it is stopped.
ENDLESS_SEARCH = """
import time
from dtree_core.evaluation.grid_search import GridSearch
from dtree_core.cli import main

def run(self, progress, run=GridSearch.run):
    yield next(run(self, progress))
    while True:
        progress(self.done)
        time.sleep(0.05)

GridSearch.run = run
main(["serve", "--no-browser"])
"""


def keep_cut(visitor):
    return visitor(":is(.edge, .band, .twig).ghost")


def test_zhous_lesson_is_in_the_menu_and_has_the_books_numbers(visit):
    visitor = visit("/prune")
    visitor.button("Lessons").click()
    visitor.button("Pruning Zhou's melons").click()
    expect(visitor(".story")).to_contain_text("11 leaves")
    expect(visitor(".story")).to_contain_text("3 of the 7 validation rows right (42.9%)")
    for headline, n_ghosts in [
        ("Cut: .* from 42.9% to 57.1%", 3),
        ("Keep: .* 57.1% either way", 3),
        ("Cut: .* from 57.1% to 71.4%", 6),
        ("Keep: .* 71.4% either way", 6),
        ("Keep: .* from 71.4% to 42.9%", 6),
        ("7 leaves", 6),
    ]:
        visitor.press("ArrowRight")
        expect(visitor(".headline")).to_contain_text(re.compile(headline))
        expect(keep_cut(visitor)).to_have_count(n_ghosts)
    visitor.choose("Pruning method", "Pre-pruning")
    expect(visitor(".story")).to_contain_text("Pre-pruning starts")
    visitor.do("end")
    expect(visitor(".headline")).to_contain_text("3 leaves")
    visitor.switch("中文")
    expect(visitor(".story")).to_contain_text("7 个验证样本中分对 5 个（71.4%）")


def test_the_alpha_slider_greys_branches_and_brings_them_back(visit):
    """Li Hang's loans have Gini 0.48 and three pure leaves, so the root goes at α = 0.24."""
    visitor = visit("/prune?data=loan&algorithm=cart&ccp_alpha=0")
    slider = visitor.page.locator(".st-key-toolbar").get_by_test_id("stSlider")
    visitor.settle()
    box = slider.bounding_box()
    for x, alpha, size, n_ghosts in ((0.97, "0.24", "one leaf", 4), (0.03, "0", "3 leaves", 0)):
        visitor.page.mouse.click(box["x"] + x * box["width"], box["y"] + 0.65 * box["height"])
        expect(visitor(".headline")).to_contain_text(f"finished: {size}")
        expect(keep_cut(visitor)).to_have_count(n_ghosts)
        visitor.settle()
        assert re.match(rf"α = {alpha}\b", slider.inner_text().strip().removeprefix("α\n"))


def test_the_tree_follows_a_click_on_the_chart_of_a_limit(visit):
    visitor = visit("/prune?data=play_tennis&algorithm=id3&view=limits")
    points = visitor.page.locator(".scatterlayer .trace:has(.point)").first.locator(".point")
    expect(points).to_have_count(2)
    for point, size in ((1, "3 leaves, depth 1"), (0, "5 leaves, depth 2")):
        visitor.settle()
        visitor.page.wait_for_function(READY_FOR_A_CLICK)
        points.nth(point).hover(force=True)
        expect(visitor.page.locator(".hovertext")).to_contain_text(f"depth: {2 - point}")
        visitor.page.mouse.down()
        visitor.page.mouse.up()
        expect(visitor.page.get_by_role("heading", name=size)).to_be_visible()
        expect(keep_cut(visitor)).to_have_count(4 * point)


def test_one_click_applies_the_best_of_a_search(visit):
    visitor = visit(f"{NOISY}&view=search")
    visitor.button("Start the search").click()
    expect(visitor.button("Use the best")).to_be_visible()
    visitor.settle()
    best = visitor.page.get_by_text("Best:").inner_text()
    depth, leaf = re.findall(r"= (\d+)", best)
    cells = visitor.page.locator(".heatmap-label text")
    expect(cells.get_by_text(re.search(r"[\d.]+%", best)[0]).first).to_be_visible()
    assert max(cells.all_text_contents()) in best
    visitor.button("Use the best").click()
    expect(visitor(".headline")).to_contain_text(f"depth {depth}")
    visitor.wait_for_link(f"min_samples_leaf={leaf}")
    assert visitor.link["max_depth"] == depth


def test_a_search_can_be_stopped_and_taken_up_again(browser):
    with serve(sys.executable, "-c", ENDLESS_SEARCH) as server, Visitor(browser, server) as visitor:
        visitor.open("/prune?data=titanic&algorithm=cart&view=search")
        visitor.button("Start the search").click()
        expect(visitor.page.locator(".heatmap-label").first).to_be_visible()
        visitor.button("Stop").click()
        expect(visitor.button("Use the best")).to_be_visible()
        visitor.button("Resume").click()
        expect(visitor.button("Stop")).to_be_visible()


def test_rows_picked_by_hand_are_the_ones_held_out(visit):
    visitor = visit("/prune?data=watermelon_2&view=rows")
    visitor.settle()
    field = visitor.page.get_by_label("Or validation rows by hand")
    field.fill("4, 5, 11-13")
    field.press("Enter")
    held = visitor.page.locator(".role").nth(1).locator("bdi")
    expect(held).to_have_text(["4", "5", "11", "12", "13"])


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize("view", ["steps", "limits", "search", "compare", "rows"])
def test_each_view_fits_without_scrolling(visit, view, lang):
    visitor = visit(f"{NOISY}&view={view}&lang={lang}&test=0.2")
    expect(visitor.page.locator(".js-plotly-plot, .role").first).to_be_visible()
    visitor.settle()
    assert not any(visitor.page.evaluate(OVERFLOW))


def test_a_tied_root_is_offered_and_the_books_choice_gives_the_books_accuracy(visit):
    visitor = visit(
        "/prune?data=watermelon_2&algorithm=id3&prune=reduced-error&strict=true"
        "&validation_rows=4,5,8,9,11-13"
    )
    visitor.switch("Navel")
    expect(visitor(".detail")).to_contain_text("3 of the 7 validation rows right (42.9%)")
    visitor.do("end")
    expect(visitor(".detail")).to_contain_text("5 of the 7 validation rows right (71.4%)")
    visitor.switch("Colour")
    expect(visitor(".detail")).to_contain_text("2 of the 7 validation rows right (28.6%)")
