"""Compare, and asking the class on Grow."""

import pytest
from playwright.sync_api import expect

from tests.browser.visitor import TENNIS


def test_three_trees_grow_under_one_key_to_their_first_disagreement(visit):
    me = visit("/compare?data=play_tennis&rivals=id3,c45,cart")
    me.press("ArrowRight")
    me.at(1)
    expect(me(".current .decides")).to_have_text(["0.247", "0.156", "0.357"])
    me.button("Go to first disagreement").click()
    expect(me(".headline")).to_contain_text("how categories are coded")
    expect(me(".board .current th bdi")).to_have_text(["Outlook", "Outlook", "Outlook = Overcast"])
    me.button("Summary").hover()
    me.wait_for_link("step=5")
    me.button("Summary").click()
    expect(me.page.locator(".grid tbody td:nth-child(2)")).to_have_text(["5", "5", "7"])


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
    me = visit("/compare?view=impurity")
    expect(me.page.get_by_text("Error rate: 0.273 − 0.273 = 0.000")).to_be_visible()  # 6/22
    me.settle()
    me.page.get_by_role("slider").last.focus()
    me.press("ArrowRight", 2)
    expect(me.page.get_by_text("even error sees a gain")).to_be_visible()


def test_dropping_one_melon_changes_the_root(visit):
    me = visit("/compare?view=unstable&data=watermelon_2")
    me.choose("Change", "Drop a row")
    expect(me(".detail")).to_contain_text("was dropped")
    expect(me(".outline.top")).to_have_count(2)
    me.settle()
    scales = me(".camera").evaluate_all("all => all.map(e => new DOMMatrix(e.style.transform).a)")
    assert min(scales) >= 13 / 14  # the smallest text is 14 px
    me("[data-do=fit]").first.click()
    expect(me(".outline.top").first).to_be_hidden()


def test_a_teacher_hides_each_score_until_the_next_press(visit):
    me = visit(TENNIS)
    me.press("h")
    me.press("ArrowRight")
    me.at(1)
    expect(me(".question")).to_have_text("What is the gain of Outlook?")
    assert "0.247" not in me.player.inner_text()
    me.press("ArrowRight")
    expect(me.scores("gain").first).to_be_visible()
    me.at(1)
    me.press("ArrowRight", 7)
    expect(me(".question")).to_have_text("By gain, which split wins here?")
    expect(me(".unsplit .rows")).to_be_visible()
    expect(me(".unsplit .lit")).to_have_count(0)
    expect(me(".node[data-node='0']")).to_have_attribute("data-state", "waiting")
    me.press("ArrowRight")
    expect(me(".headline")).to_contain_text("Split on Outlook")
