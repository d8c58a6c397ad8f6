"""Practise, as a student uses it."""

import math

from playwright.sync_api import expect

from tests.practise.support import after, entropy, gini, plain_mean

PRACTISE = "/practise?data=play_tennis&algorithm=id3"


def fits(me):
    me.settle()
    main = me.page.get_by_test_id("stMain")
    return main.evaluate("e => e.scrollHeight <= e.clientHeight && e.scrollWidth <= e.clientWidth")


def test_a_student_chooses_each_split_and_sees_both_trees(visit):
    me = visit(PRACTISE)
    headline, board = me.page.locator(".headline"), me.page.locator(".board")

    def split(column, said):
        expect(headline).to_contain_text("Which split")
        me.settle()
        me.switch(column)
        expect(me.page.locator(".counts thead")).to_contain_text(column)
        expect(board).to_have_count(0)
        me.button("Split here").click()
        expect(headline).to_contain_text(said)

    split("Wind", "Outlook wins, with gain 0.247. Your choice, Wind, has 0.048.")
    expect(board.locator("[data-measure=gain]")).to_have_text(["0.247", "0.029", "0.152", "0.048"])
    assert fits(me)
    me.button("Keep my split").click()
    expect(me.page.locator(".where")).to_contain_text("Wind = Weak")
    me.button("Start again").click()
    expect(me.page.locator(".where")).to_contain_text("Root")
    for column in ("Outlook", "Humidity", "Wind"):
        split(column, "✓ Right")
        me.button("Keep my split").click()
    expect(me.page.get_by_text("You got 3 of 3 choices right.")).to_be_visible()
    expect(me(".node")).to_have_count(16)
    assert fits(me)

    me.button("Undo").click()
    expect(me.page.locator(".where")).to_contain_text("Outlook = Rain")
    split("Temperature", "Wind wins")
    me.button("Let the algorithm finish").click()
    expect(me.page.get_by_text("You got 2 of 3 choices right. The algorithm did")).to_be_visible()
    me.page.get_by_role("link", name="Grow").click()
    me.at(0)
    me.wait_for_link("step=0")
    me.settle()
    assert "force" not in me.link


def test_each_slip_is_recognised_and_hints_end_with_the_formula(visit):
    me = visit(PRACTISE)
    me.switch("Check my sums")
    headline = me.page.locator(".headline")

    def answer(typed, said):
        me.settle()
        box = me.page.get_by_label("Your answer")
        box.fill(typed if isinstance(typed, str) else f"{typed:.3f}")
        box.press("Enter")
        expect(me.page.locator(".reply")).to_contain_text(said)

    outlook = [(3, 2), (0, 4), (2, 3)]
    gain = entropy((5, 9)) - after(outlook)
    counts = [str(n) for no, yes in [*outlook, (5, 9)] for n in (no, yes, no + yes)]
    expect(me.page.locator(".counts td")).to_have_text(counts)
    answer(gain * math.log(2), "natural logarithm")
    answer(gain * math.log(2, 10), "base-10")
    answer(entropy((5, 9)) - plain_mean(outlook), "plain mean")
    answer(after(outlook), "entropy left after the split")
    for left in (5, 4, 3, 2):
        me.button(f"Hint ({left} left)").click()
    expect(me.button("Show the answer")).to_be_enabled()
    me.settle()
    assert "0.247" not in me.page.locator(".story").text_content()
    me.button("Show the answer").click()
    expect(me.page.locator(".result")).to_have_text("0.247")
    answer("０，２４６", "✓ Right, allowing for rounding")
    assert fits(me)

    me.choose("What to work out", "Gini gain")
    expect(headline).to_contain_text("Gini gain")
    expect(me.page.get_by_label("Your answer")).to_have_value("")
    answer(after(outlook, gini), "Gini impurity left after the split")
    answer("57/490", "✓ Right")
    me.choose("Node", "Outlook = Sunny")
    expect(headline).to_contain_text("Temperature")
    answer(gini((3, 2)) - after([(2, 0), (1, 1), (0, 1)], gini, over=14), "whole table")

    me.open("/practise?data=watermelon_2_missing&algorithm=id3").switch("Check my sums")
    answer(entropy((6, 8)) - after([(4, 2), (2, 2), (0, 4)]), "multiply by ρ")


def test_a_student_id_gives_an_exercise_that_a_link_reopens_on_grow(visit):
    me = visit(f"{PRACTISE}&lang=zh")
    me.button("新练习题").click()
    me.settle()
    me.page.get_by_label("学号").fill("１１")
    me.press("Enter")
    me.wait_for_link("data=exercise-11")
    expect(me.page.locator(".rows thead")).to_contain_text("出行方式")
    assert fits(me)
    teacher = visit("/?data=exercise-11&step=1")
    teacher.at(1)
    expect(teacher(".headline")).to_contain_text("Road")
