"""The threshold chart and the pseudocode."""

from playwright.sync_api import expect

from tests.browser.visitor import TENNIS

INCOME = "/?data=tax_cheat&algorithm=cart&step=3"


def check_cut(me, part, threshold, gini):
    me.at(f"3.{part}")
    expect(me(".chart text.picked")).to_have_text(f"≤ {threshold}")
    expect(me(".working:visible")).to_contain_text(gini)
    expect(me(".board .current [data-measure=gini]")).to_have_text(gini)


def test_a_threshold_picked_on_the_chart_shows_its_arithmetic(visit):
    me = visit(INCOME)
    expect(me(".chart text.picked")).to_have_text("≤ 97.5")
    me.settle()
    curve = me(".chart .curve").bounding_box()
    me.page.mouse.click(curve["x"] + curve["width"], curve["y"])
    check_cut(me, 8, "172.5", "0.400")
    me.page.get_by_label("Next lower threshold").click()
    check_cut(me, 7, "122.5", "0.375")
    me.page.get_by_role("button", name="Best", exact=True).click()
    me.at(3)


def test_a_typed_threshold_goes_to_the_cut_that_divides_the_rows_alike(visit):
    me = visit(INCOME)
    me("[data-try]").press_sequentially("86")
    me.press("ArrowLeft")  # moves the caret, not the lesson
    me.press("Enter")
    check_cut(me, 3, "87.5", "0.417")
    me.press("ArrowRight")
    me.at(4)


def test_the_pseudocode_lights_the_current_line_beside_the_open_nodes(visit):
    me = visit(TENNIS)
    me("[data-tab=code]").click()
    lit = {
        0: ["open a node"],
        1: ["for each column", "find the"],
        5: ["column of highest", "for each branch"],
        11: ["all agree"],
    }
    for step, lines in lit.items():
        me(".scrubber input").fill(str(step))
        me.at(step)
        expect(me(".code .current:visible")).to_have_count(len(lines))
        expect(me(".code .current")).to_contain_text(lines)
    expect(me(".stack button")).to_contain_text(["Normal", "Overcast", "Rain"])  # High is closed
    expect(me(".stack button")).to_have_count(3)
