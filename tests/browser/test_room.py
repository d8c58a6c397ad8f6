"""One round of a live room: a projector, and a phone."""

from playwright.sync_api import expect

from tests.browser.test_classroom import OVERFLOW, SMALL_TEXT
from tests.browser.visitor import TENNIS, Visitor
from tests.server.room_wire import serve_shared

PHONE = {"viewport": {"width": 390, "height": 760}, "has_touch": True, "is_mobile": True}


def test_a_phone_follows_looks_around_and_votes_through_reloads(browser):
    with (
        serve_shared() as server,
        Visitor(browser, server) as teacher,
        Visitor(browser, server, **PHONE) as student,
    ):
        student.page.goto(teacher.open(TENNIS).open_room())
        teacher.press("ArrowRight", 2)
        student.at(2)
        student.do("next")
        student.at(3)
        teacher.press("Home")
        student.button("Back to the teacher").click()
        student.at(0)

        teacher.press("a")
        expect(teacher.button("Which split?")).to_be_focused()
        teacher.press("PageDown")
        teacher.press("Escape")
        expect(teacher.button("Which split?")).to_be_hidden()
        teacher.press("a")
        teacher.button("Which split?").click()
        student.button("Wind").click()
        student.button("Humidity").click()
        votes, poll = teacher.page.locator(".votes b"), teacher.page.locator(".poll")
        expect(votes).to_have_text(["0", "0", "1", "0"])
        teacher.page.reload()
        student.page.reload()
        expect(student.button("Humidity")).to_have_attribute("aria-pressed", "true")
        expect(votes).to_have_text(["0", "0", "1", "0"])
        assert poll.bounding_box() == {"x": 0, "y": 0, "width": 1280, "height": 720}
        assert not poll.evaluate(SMALL_TEXT)
        assert not any(teacher.page.evaluate(OVERFLOW))

        teacher.press("PageDown")
        expect(poll.locator(".score")).to_have_text(["0.247", "0.029", "0.152", "0.048"])
        expect(student.page.locator(".mine")).to_contain_text("Outlook wins")
        poll.locator(".detail").evaluate("working => working.style.maxHeight = '200px'")
        teacher.press("PageDown")
        expect(poll.locator(".detail math").last).to_be_in_viewport(ratio=0.9)
        teacher.press("PageDown")
        expect(poll).to_be_hidden()
        teacher.press("h")
        teacher.press("PageDown")
        student.at(1)
        expect(student(".question")).to_have_text("What is the gain of Outlook?")
        expect(student(".headline")).to_be_hidden()
        teacher.press("PageDown")
        expect(student(".headline")).to_be_visible()

        first = teacher.page
        teacher.new_tab().open("/?data=iris")
        expect(student.page.locator("h1")).to_have_text("Iris flowers")
        teacher.turn_to_tab(first).press("PageDown")
        expect(student.page.locator("h1")).to_have_text("Play tennis", timeout=3000)
        student.at(2)
