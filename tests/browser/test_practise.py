"""Practise, as a student uses it."""

import math

from playwright.sync_api import expect

from tests.teaching.support import after, entropy, gini, plain_mean

PRACTISE = "/practise?data=play_tennis&algorithm=id3"


def fits(visitor):
    visitor.settle()
    main = visitor.page.get_by_test_id("stMain")
    return main.evaluate("e => e.scrollHeight <= e.clientHeight && e.scrollWidth <= e.clientWidth")


def test_a_student_chooses_each_split_and_sees_both_trees(visit):
    visitor = visit(PRACTISE)
    headline, board = visitor.page.locator(".headline"), visitor.page.locator(".board")

    def split(column, said):
        expect(headline).to_contain_text("Which split")
        visitor.settle()
        visitor.switch(column)
        expect(visitor.page.locator(".counts thead")).to_contain_text(column)
        expect(board).to_have_count(0)
        visitor.button("Split here").click()
        expect(headline).to_contain_text(said)

    split("Wind", "Outlook wins, with gain 0.247. Your choice, Wind, has 0.048.")
    expect(board.locator("[data-measure=gain]")).to_have_text(["0.247", "0.029", "0.152", "0.048"])
    assert fits(visitor)
    visitor.button("Keep my split").click()
    expect(visitor.page.locator(".where")).to_contain_text("Wind = Weak")
    visitor.button("Start again").click()
    expect(visitor.page.locator(".where")).to_contain_text("Root")
    for column in ("Outlook", "Humidity", "Wind"):
        split(column, "✓ Right")
        visitor.button("Keep my split").click()
    expect(visitor.page.get_by_text("You got 3 of 3 choices right.")).to_be_visible()
    expect(visitor(".node")).to_have_count(16)
    assert fits(visitor)

    visitor.button("Undo").click()
    expect(visitor.page.locator(".where")).to_contain_text("Outlook = Rain")
    split("Temperature", "Wind wins")
    visitor.button("Let the algorithm finish").click()
    expect(
        visitor.page.get_by_text("You got 2 of 3 choices right. The algorithm did")
    ).to_be_visible()
    visitor.page.get_by_role("link", name="Grow").click()
    visitor.at(0)
    visitor.wait_for_link("step=0")
    visitor.settle()
    assert "force" not in visitor.link


def test_each_slip_is_recognised_and_hints_end_with_the_formula(visit):
    visitor = visit(PRACTISE)
    visitor.switch("Check answers")
    headline = visitor.page.locator(".headline")

    def answer(typed, said):
        visitor.settle()
        box = visitor.page.get_by_label("Your answer")
        box.fill(typed if isinstance(typed, str) else f"{typed:.3f}")
        box.press("Enter")
        expect(visitor.page.locator(".reply")).to_contain_text(said)

    outlook = [(3, 2), (0, 4), (2, 3)]
    gain = entropy((5, 9)) - after(outlook)
    counts = [str(n) for no, yes in [*outlook, (5, 9)] for n in (no, yes, no + yes)]
    expect(visitor.page.locator(".counts td")).to_have_text(counts)
    answer(gain * math.log(2), "natural logarithm")
    answer(gain * math.log(2, 10), "base-10")
    answer(entropy((5, 9)) - plain_mean(outlook), "plain mean")
    answer(after(outlook), "entropy left after the split")
    for left in (5, 4, 3, 2):
        visitor.button(f"Hint ({left} left)").press("Enter")  # quick clicks would be double clicks
    expect(visitor.button("Show the answer")).to_be_enabled()
    visitor.settle()
    assert "0.247" not in visitor.page.locator(".story").text_content()
    visitor.button("Show the answer").click()
    expect(visitor.page.locator(".result")).to_have_text("0.247")
    answer("０，２４６", "✓ Right, allowing for rounding")
    assert fits(visitor)

    visitor.choose("What to calculate", "Gini gain")
    expect(headline).to_contain_text("Gini gain")
    expect(visitor.page.get_by_label("Your answer")).to_have_value("")
    answer(after(outlook, gini), "Gini impurity left after the split")
    answer("57/490", "✓ Right")
    visitor.choose("Node", "Outlook = Sunny")
    expect(headline).to_contain_text("Temperature")
    answer(gini((3, 2)) - after([(2, 0), (1, 1), (0, 1)], gini, over=14), "whole table")

    visitor.open("/practise?data=watermelon_2_missing&algorithm=id3").switch("Check answers")
    answer(entropy((6, 8)) - after([(4, 2), (2, 2), (0, 4)]), "multiply by ρ")


def test_a_student_id_gives_an_exercise_that_a_link_reopens_on_grow(visit):
    visitor = visit(f"{PRACTISE}&lang=zh")
    visitor.button("新练习题").click()
    visitor.settle()
    visitor.page.get_by_label("学号").fill("１１")
    visitor.press("Enter")
    visitor.wait_for_link("data=exercise-11")
    expect(visitor.page.locator(".rows thead")).to_contain_text("出行方式")
    assert fits(visitor)
    teacher = visit("/?data=exercise-11&step=1")
    teacher.at(1)
    expect(teacher(".headline")).to_contain_text("Road")
