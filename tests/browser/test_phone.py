"""The player on a phone of 390 px, and the help that a beginner gets."""

from playwright.sync_api import expect

from tests.browser.visitor import TENNIS, Visitor

PHONE = {"viewport": {"width": 390, "height": 740}, "has_touch": True, "is_mobile": True}
SCROLLED = "document.querySelector('[data-testid=stMain]').scrollTop"


def test_a_swipe_on_the_tree_scrolls_the_page_and_next_stays_under_the_thumb(browser, server):
    with Visitor(browser, server, **PHONE) as visitor:
        visitor.open("/?data=iris&algorithm=cart&step=5").settle()
        expect(visitor(".deciding")).to_be_in_viewport()
        tree = visitor(".tree").bounding_box()
        devtools = visitor.context.new_cdp_session(visitor.page)
        for kind, up in [("Start", 0), *(("Move", 20 * i) for i in range(1, 11)), ("End", 0)]:
            points = [] if kind == "End" else [{"x": 60, "y": tree["y"] + tree["height"] - 10 - up}]
            devtools.send(
                "Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points}
            )
        visitor.page.wait_for_function(f"{SCROLLED} > 100")
        visitor(".board").scroll_into_view_if_needed()
        columns = visitor(".board thead th").all()
        leftmost = sorted(columns, key=lambda column: column.bounding_box()["x"])[1]
        expect(leftmost).to_contain_text("Gini after")
        expect(visitor("[data-do=next]")).to_be_in_viewport(ratio=1)
        assert visitor("[data-do=next]").bounding_box()["y"] > 660
        visitor(".board dfn").nth(1).tap()
        expect(visitor(".tip")).to_be_in_viewport(ratio=1)


def test_the_first_step_states_the_task_and_a_term_explains_itself(visit):
    visitor = visit(TENNIS).settle()
    expect(visitor(".headline")).to_have_text(
        "Predict PlayTennis (No or Yes) from Outlook, Temperature, Humidity and Wind."
    )
    expect(visitor(".board thead th")).to_have_count(2)
    visitor.press("ArrowRight")
    visitor.at(1)
    terms = visitor(".board thead .n dfn").all()
    assert len(terms) == 6
    for term, meaning in zip(
        terms, ["averaged", "lowers", "finely", "divided", "Gini", "lowers"], strict=True
    ):
        term.hover()
        expect(visitor(".tip")).to_contain_text(meaning)
