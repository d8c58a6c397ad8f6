"""The box in which a threshold is typed."""

import pytest
from playwright.sync_api import expect

# The incomes are 60, 70, 75, 85, 90, 95, 100, 120, 125 and 220, so 86 falls in the fourth gap.
INCOME = "/?data=tax_cheat&algorithm=cart&step=3"


def test_a_number_is_taken_with_a_unit_or_a_sign_beside_it(visit):
    visitor = visit(INCOME)
    typings = [
        ("86 k", 3, "87.5"),
        ("<=72.5", 1, "72.5"),
        ("≤ ９１，５", 4, "92.5"),
        ("−5", 0, "65"),
    ]
    for typed, part, threshold in typings:
        visitor("[data-try]").fill(typed)
        visitor.press("Enter")
        visitor.at(f"3.{part}")
        expect(visitor(".chart text.picked")).to_have_text(f"≤ {threshold}")


def test_a_number_is_taken_on_leaving_the_box(visit):
    visitor = visit(INCOME)
    visitor("[data-try]").press_sequentially("86")
    visitor.press("Tab")
    visitor.at("3.3")
    visitor("[data-try]").press_sequentially("71")
    visitor(".headline").click()
    visitor.at("3.1")


def test_a_click_on_the_chart_wins_over_a_number_left_in_the_box(visit):
    visitor = visit(INCOME).settle()
    visitor("[data-try]").press_sequentially("86")
    curve = visitor(".chart .curve").bounding_box()
    visitor.page.mouse.click(curve["x"] + curve["width"], curve["y"])
    visitor.at("3.8")


@pytest.mark.parametrize(
    ("lang", "typed", "hint"), [("en", "tall", "Type a number"), ("zh", "70-80", "请输入一个数")]
)
def test_anything_else_gets_a_hint_and_the_step_stays(visit, lang, typed, hint):
    visitor = visit(f"{INCOME}&lang={lang}")
    box = visitor("[data-try]")
    box.fill(typed)
    visitor.press("Enter")
    expect(box).to_have_attribute("placeholder", hint)
    expect(box).to_have_value("")
    visitor.at(3)
    box.fill("86")
    visitor.press("Enter")
    visitor.at("3.3")
