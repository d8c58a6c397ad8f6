"""Keys, buttons, the scrubber and strides. Play tennis has steps 0 to 21."""

import pytest
from playwright.sync_api import expect

from tests.browser.visitor import TENNIS

LONG = "/?data=titanic&algorithm=cart"


def test_a_clickers_keys_work_with_no_click_first(visit):
    me = visit(TENNIS)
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
        me.press(key)
        me.at(step)


def test_keys_still_step_after_using_the_toolbar(visit):
    me = visit(TENNIS)
    me.switch("CART")
    expect(me(".method")).to_contain_text("CART")
    me.press("ArrowRight")
    me.press("Space")
    me.at(2)
    me.choose("Table", "Iris")
    expect(me(".legend")).to_contain_text("setosa")
    for step, key in enumerate(["ArrowRight", "Space", "PageDown"], 1):
        me.press(key)
        me.at(step)
    me.wait_for_link("step=3")
    assert (me.link["data"], me.link["algorithm"]) == ("iris", "cart")


def test_a_click_that_travels_with_the_players_report_still_changes_the_tree(visit):
    me = visit(TENNIS)
    me.page.get_by_test_id("stButtonGroup").get_by_text("CART").evaluate(
        """(button) => {
          document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "End", bubbles: true }));
          document.body.dispatchEvent(new PointerEvent("pointerdown", { bubbles: true }));
          button.click();
        }"""
    )
    expect(me(".method")).to_contain_text("CART")
    me.at(0)


def test_no_press_is_lost_when_pressing_fast_through_a_long_lesson(visit):
    me = visit(LONG)
    me.press("ArrowRight", 200)
    me.at(200)
    me.press("End")
    last = int(me(".scrubber input").get_attribute("max"))
    me.press("ArrowLeft", 80)
    me.press("ArrowRight", 5)
    me.at(last - 75)


def test_the_scrubber_and_the_end_buttons_jump(visit):
    me = visit(TENNIS)
    scrubber = me(".scrubber input")
    scrubber.fill("10")
    me.at(10)
    expect(me(".count")).to_have_text("10 / 21")
    scrubber.drag_to(me(".count"))
    me.at(21)
    me.do("start")
    me.at(0)
    expect(scrubber).to_have_value("0")
    me.do("end")
    me.at(21)


def test_play_runs_to_the_end_and_a_key_pauses_it(visit):
    me = visit(f"{TENNIS}&step=15")
    play = me("[data-do=play]")
    me("[data-set=speed]").select_option("10")
    play.click()
    me.at(21)
    expect(play).to_have_attribute("aria-pressed", "false")
    me("[data-set=speed]").select_option("0.5")
    play.click()
    expect(play).to_have_attribute("aria-pressed", "true")
    me.press("Home")
    assert play.get_attribute("aria-pressed") == "false"
    me.at(0)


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
    me = visit(link)
    me("[data-set=by]").select_option(stride)
    for key, path in (("ArrowRight", stops[1:]), ("ArrowLeft", stops[-2::-1])):
        for stop in path:
            me.press(key)
            me.at(stop)
