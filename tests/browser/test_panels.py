"""The threshold chart and the pseudocode."""

from playwright.sync_api import expect

from tests.browser.visitor import TENNIS

INCOME = "/?data=tax_cheat&algorithm=cart&step=3"


def check_cut(visitor, part, threshold, gini):
    visitor.at(f"3.{part}")
    expect(visitor(".chart text.picked")).to_have_text(f"≤ {threshold}")
    expect(visitor(".working:visible")).to_contain_text(gini)
    expect(visitor(".board .current [data-measure=gini]")).to_have_text(gini)


def test_a_threshold_picked_on_the_chart_shows_its_arithmetic(visit):
    visitor = visit(INCOME)
    expect(visitor(".chart text.picked")).to_have_text("≤ 97.5")
    visitor.settle()
    curve = visitor(".chart .curve").bounding_box()
    visitor.page.mouse.click(curve["x"] + curve["width"], curve["y"])
    check_cut(visitor, 8, "172.5", "0.400")
    visitor.page.get_by_label("Next lower threshold").click()
    check_cut(visitor, 7, "122.5", "0.375")
    visitor.page.get_by_role("button", name="Best", exact=True).click()
    visitor.at(3)


def test_a_typed_threshold_goes_to_the_cut_that_divides_the_rows_alike(visit):
    visitor = visit(INCOME)
    visitor("[data-try]").press_sequentially("86")
    visitor.press("ArrowLeft")  # moves the caret, not the lesson
    visitor.press("Enter")
    check_cut(visitor, 3, "87.5", "0.417")
    visitor.press("ArrowRight")
    visitor.at(4)


def test_the_pseudocode_lights_the_current_line_beside_the_open_nodes(visit):
    visitor = visit(TENNIS)
    visitor("[data-tab=code]").click()
    lit = {
        0: ["open a node"],
        1: ["for each feature", "find the"],
        5: ["feature of highest", "for each branch"],
        11: ["all agree"],
    }
    for step, lines in lit.items():
        visitor(".scrubber input").fill(str(step))
        visitor.at(step)
        expect(visitor(".code .current:visible")).to_have_count(len(lines))
        expect(visitor(".code .current")).to_contain_text(lines)
    expect(visitor(".stack button")).to_contain_text(
        ["Normal", "Overcast", "Rain"]
    )  # High is closed
    expect(visitor(".stack button")).to_have_count(3)
