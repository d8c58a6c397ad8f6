"""Keys, buttons, the scrubber and strides. Play tennis has steps 0 to 21."""

import pytest
from playwright.sync_api import expect

from tests.browser.visitor import TENNIS

LONG = "/?data=titanic&algorithm=cart"


def test_a_clickers_keys_work_with_no_click_first(visit):
    visitor = visit(TENNIS)
    keys = {
        "ArrowRight": 1,
        "PageDown": 2,
        "Space": 3,
        "ArrowLeft": 2,
        "PageUp": 1,
        "End": 21,
        "Home": 0,
    }
    for key, step in keys.items():
        visitor.press(key)
        visitor.at(step)


def test_keys_still_step_after_using_the_toolbar(visit):
    visitor = visit(TENNIS)
    visitor.switch("CART")
    expect(visitor(".method")).to_contain_text("CART")
    visitor.press("ArrowRight")
    visitor.press("Space")
    visitor.at(2)
    visitor.choose("Table", "Iris")
    expect(visitor(".legend")).to_contain_text("setosa")
    for step, key in enumerate(["ArrowRight", "Space", "PageDown"], 1):
        visitor.press(key)
        visitor.at(step)
    visitor.wait_for_link("step=3")
    assert (visitor.link["data"], visitor.link["algorithm"]) == ("iris", "cart")


def test_a_click_that_travels_with_the_players_report_still_changes_the_tree(visit):
    visitor = visit(TENNIS)
    visitor.page.get_by_test_id("stButtonGroup").get_by_text("CART").evaluate(
        """(button) => {
          document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "End", bubbles: true }));
          document.body.dispatchEvent(new PointerEvent("pointerdown", { bubbles: true }));
          button.click();
        }"""
    )
    expect(visitor(".method")).to_contain_text("CART")
    visitor.at(0)


def test_no_press_is_lost_when_pressing_fast_through_a_long_lesson(visit):
    visitor = visit(LONG)
    visitor.press("ArrowRight", 200)
    visitor.at(200)
    visitor.press("End")
    last = int(visitor(".scrubber input").get_attribute("max"))
    visitor.press("ArrowLeft", 80)
    visitor.press("ArrowRight", 5)
    visitor.at(last - 75)


def test_the_scrubber_and_the_end_buttons_jump(visit):
    visitor = visit(TENNIS)
    scrubber = visitor(".scrubber input")
    scrubber.fill("10")
    visitor.at(10)
    expect(visitor(".count")).to_have_text("10 / 21")
    scrubber.drag_to(visitor(".count"))
    visitor.at(21)
    visitor.do("start")
    visitor.at(0)
    expect(scrubber).to_have_value("0")
    visitor.do("end")
    visitor.at(21)


def test_play_runs_to_the_end_and_a_key_pauses_it(visit):
    visitor = visit(f"{TENNIS}&step=15")
    play = visitor("[data-do=play]")
    visitor("[data-set=speed]").select_option("10")
    play.click()
    visitor.at(21)
    expect(play).to_have_attribute("aria-pressed", "false")
    visitor("[data-set=speed]").select_option("0.5")
    play.click()
    expect(play).to_have_attribute("aria-pressed", "true")
    visitor.press("Home")
    assert play.get_attribute("aria-pressed") == "false"
    visitor.at(0)


@pytest.mark.parametrize(
    ("link", "stride", "stops"),
    [
        (TENNIS, "node", [0, 5, 10, 11, 12, 13, 18, 19, 20, 21]),
        # The root; Sunny, Overcast and Rain in 5 + 1 + 5 steps; the four leaves below them.
        (f"{TENNIS}&order=level", "level", [0, 5, 16, 20, 21]),
        # Ten different incomes have nine cuts between them.
        ("/?data=tax_cheat&step=2", "threshold", [2, *(f"3.{i}" for i in range(9)), 3, 4]),
    ],
    ids=["node", "level", "threshold"],
)
def test_a_stride_visits_the_same_stops_both_ways(visit, link, stride, stops):
    visitor = visit(link)
    visitor("[data-set=by]").select_option(stride)
    for key, path in (("ArrowRight", stops[1:]), ("ArrowLeft", stops[-2::-1])):
        for stop in path:
            visitor.press(key)
            visitor.at(stop)
