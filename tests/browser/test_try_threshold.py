"""The box in which a threshold is typed."""

import pytest
from playwright.sync_api import expect

# The incomes are 60, 70, 75, 85, 90, 95, 100, 120, 125 and 220, so 86 falls in the fourth gap.
INCOME = "/?data=tax_cheat&algorithm=cart&step=3"


def test_a_number_is_taken_with_a_unit_or_a_sign_beside_it(visit):
    me = visit(INCOME)
    typings = [
        ("86 k", 3, "87.5"),
        ("<=72.5", 1, "72.5"),
        ("≤ ９１，５", 4, "92.5"),
        ("−5", 0, "65"),
    ]
    for typed, part, threshold in typings:
        me("[data-try]").fill(typed)
        me.press("Enter")
        me.at(f"3.{part}")
        expect(me(".chart text.picked")).to_have_text(f"≤ {threshold}")


def test_a_number_is_taken_on_leaving_the_box(visit):
    me = visit(INCOME)
    me("[data-try]").press_sequentially("86")
    me.press("Tab")
    me.at("3.3")
    me("[data-try]").press_sequentially("71")
    me(".headline").click()
    me.at("3.1")


def test_a_click_on_the_chart_wins_over_a_number_left_in_the_box(visit):
    me = visit(INCOME).settle()
    me("[data-try]").press_sequentially("86")
    curve = me(".chart .curve").bounding_box()
    me.page.mouse.click(curve["x"] + curve["width"], curve["y"])
    me.at("3.8")


@pytest.mark.parametrize(
    ("lang", "typed", "hint"), [("en", "tall", "Type a number"), ("zh", "70-80", "请输入一个数")]
)
def test_anything_else_gets_a_hint_and_the_step_stays(visit, lang, typed, hint):
    me = visit(f"{INCOME}&lang={lang}")
    box = me("[data-try]")
    box.fill(typed)
    me.press("Enter")
    expect(box).to_have_attribute("placeholder", hint)
    expect(box).to_have_value("")
    me.at(3)
    box.fill("86")
    me.press("Enter")
    me.at("3.3")
