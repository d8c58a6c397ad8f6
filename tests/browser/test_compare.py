"""Compare, and asking the class on Grow."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_classroom import SMALL_TEXT
from tests.browser.visitor import TENNIS


def test_three_trees_grow_under_one_key_to_their_first_disagreement(visit):
    visitor = visit("/compare?data=play_tennis&rivals=id3,c45,cart")
    visitor.press("ArrowRight")
    visitor.at(1)
    expect(visitor(".current .decides")).to_have_text(["0.247", "0.156", "0.357"])
    visitor.button("Go to first difference").click()
    expect(visitor(".headline")).to_contain_text("how categories are coded")
    expect(visitor(".board .current th bdi")).to_have_text(
        ["Outlook", "Outlook", "Outlook = Overcast"]
    )
    visitor.button("Summary").hover()
    visitor.wait_for_link("step=5")
    visitor.button("Summary").click()
    expect(visitor.page.locator(".grid tbody td:nth-child(2)")).to_have_text(["5", "5", "7"])


@pytest.mark.parametrize(
    ("link", "cause"),
    [
        ("play_tennis&rivals=cart,rpart", "minimum rows"),
        ("iris&rivals=c45,weka", "the MDL correction"),
        ("iris&rivals=cart,sklearn", "Only a tie"),
        ("titanic&rivals=cart,rpart&lang=zh", "按 cp 剪枝"),
    ],
)
def test_the_cause_of_a_difference_is_named(visit, link, cause):
    expect(visit(f"/compare?view=differ&data={link}")(".headline")).to_contain_text(cause)


def test_dragging_a_count_moves_the_gain(visit):
    visitor = visit("/compare?view=impurity")
    expect(visitor.page.get_by_text("Error rate: 0.273 − 0.273 = 0.000")).to_be_visible()  # 6/22
    visitor.settle()
    visitor.page.get_by_role("slider").last.focus()
    visitor.press("ArrowRight", 2)
    expect(visitor.page.get_by_text("even error shows a gain")).to_be_visible()


def test_dropping_one_melon_changes_the_root(visit):
    visitor = visit("/compare?view=unstable&data=watermelon_2")
    visitor.choose("Change", "Drop a row")
    expect(visitor(".detail")).to_contain_text("was dropped")
    expect(visitor(".ring:visible")).to_have_count(2)
    visitor.settle()
    assert not visitor.player.evaluate(SMALL_TEXT)


def test_a_teacher_hides_each_score_until_the_next_press(visit):
    visitor = visit(TENNIS)
    visitor.press("h")
    visitor.press("ArrowRight")
    visitor.at(1)
    expect(visitor(".question")).to_have_text("What is the gain of Outlook?")
    assert "0.247" not in visitor.player.inner_text()
    visitor.press("ArrowRight")
    expect(visitor.scores("gain").first).to_be_visible()
    visitor.at(1)
    visitor.press("ArrowRight", 7)
    expect(visitor(".question")).to_have_text("By gain, which split wins here?")
    expect(visitor(".unsplit .rows")).to_be_visible()
    expect(visitor(".unsplit .lit")).to_have_count(0)
    expect(visitor(".node[data-node='0']")).to_have_attribute("data-state", "waiting")
    visitor.press("ArrowRight")
    expect(visitor(".headline")).to_contain_text("Split on Outlook")
