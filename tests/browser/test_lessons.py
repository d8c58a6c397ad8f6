"""Lessons on screen."""

import pytest
from playwright.sync_api import expect

from dtree_core.teaching.lesson_files import OWN_FOLDER, lesson_files, read_lesson
from dtree_core.ui.state.lessons import lesson_texts
from tests.browser.server import serve
from tests.browser.test_classroom import OVERFLOW
from tests.browser.visitor import Visitor
from tests.teaching.test_lessons import OWN


def pick(visitor, title, menu="Lessons"):
    visitor.settle()
    visitor.page.get_by_role("button", name=menu, exact=True).click()
    visitor.page.get_by_test_id("stPopoverBody").get_by_role("button", name=title).click()


@pytest.mark.parametrize(("lang", "menu"), [("en", "Lessons"), ("zh", "课程")])
def test_the_longest_lesson_of_each_screen_opens_from_the_menu_and_fits(visit, lang, menu):
    visitor = visit(f"/?lang={lang}")
    lessons = {name: read_lesson(path) for name, path in lesson_files().items()}
    for screen in ("/prune?", "/?"):
        own = {
            name: lesson_texts(x, lang)
            for name, x in lessons.items()
            if x.link.startswith(screen) and not x.plain
        }
        name = max(own, key=lambda name: len(own[name]["title"] + own[name]["text"]))
        title = own[name]["title"]
        pick(visitor, title, menu)
        visitor.wait_for_link(f"lesson={name}")
        expect(visitor.page.locator(".lesson .said b")).to_have_text(title)
        expect(visitor.page.get_by_test_id("stPopoverBody")).to_have_count(0)
        expect(visitor("[data-do=next]")).to_be_in_viewport(ratio=1)
        visitor.settle()
        assert not any(visitor.page.evaluate(OVERFLOW)), name


def test_a_lesson_keeps_its_answer_back_and_leaves_when_it_is_no_longer_true(visit):
    visitor = visit("/?lesson=id3&step=4")
    visitor.at(4)
    answer = visitor.page.locator(".lesson .feedback")
    expect(answer).to_be_hidden()
    visitor.page.locator(".st-key-quiz").get_by_role("button", name="Texture").click()
    expect(answer).to_contain_text("Texture, with a gain of 0.381")
    pick(visitor, "ID3 by hand")
    visitor.at(1)
    visitor.button("Split here instead").click()
    expect(visitor(".headline")).to_contain_text("as you chose")
    visitor.settle()
    expect(visitor.page.locator(".lesson")).to_have_count(0)
    visitor.wait_for_link("data=watermelon_2")


def test_the_course_checks_an_answer_goes_on_and_resumes_after_a_reload(visit):
    visitor = visit("/").settle()
    page, plain = visitor.page, visitor.page.get_by_test_id("plain")
    visitor.button("Start here").click()
    expect(plain).to_contain_text("The tree asks: Owns house?")
    visitor.press("ArrowRight", 2)
    expect(plain).to_contain_text("The tree answers: Approved = no.")
    visitor.button("Refuse").click()
    expect(page.locator(".feedback")).to_contain_text("Not quite")
    expect(visitor.button("Next lesson")).to_have_count(0)
    visitor.button("Approve").click()
    visitor.button("Next lesson").click()

    track = plain.get_by_role("slider").bounding_box()
    visitor.settle()
    page.mouse.move(track["x"] + track["width"] - 50, track["y"] + 60)
    page.mouse.down()
    page.mouse.move(track["x"] + track["width"] * 5 / 17, track["y"] + 60, steps=5)
    page.mouse.up()
    expect(plain.locator(".side").first.locator("b")).to_have_text(["0", "5"])
    visitor.press("ArrowRight")
    expect(plain.locator(".side").first.locator("b")).to_have_text(["1", "5"])

    visitor.button("Close lesson").click()
    visitor.at("8.13")
    visitor.settle().kept()
    page.reload()
    visitor.button("Continue: lesson 2 of 15").click()
    expect(page.locator(".lesson .said b")).to_have_text("Finding a good question")


def test_on_a_phone_an_answer_pushes_the_player_down_and_covers_nothing(visit):
    visitor = visit("/?lesson=entropy", viewport={"width": 390, "height": 760}).settle()
    visitor.button("Higher").click()
    expect(visitor.page.locator(".feedback")).to_contain_text("0.971")
    answer = visitor.settle().page.locator(".feedback").bounding_box()
    assert answer["y"] + answer["height"] <= visitor.player.bounding_box()["y"]


def test_a_teachers_folder_adds_lessons_and_a_bad_one_says_why(browser, tmp_path):
    (tmp_path / "mine.toml").write_text(OWN.replace("Mine", "<i>Mine</i>"), "utf-8")
    (tmp_path / "wrong.toml").write_text(OWN.replace(" > ", " < "), "utf-8")
    with serve(**{OWN_FOLDER: str(tmp_path)}) as server, Visitor(browser, server) as visitor:
        visitor.open("/prune?lesson=mine").at(1)
        expect(visitor.page.locator(".said")).to_have_text("<i>Mine</i> Outlook gains 0.247.")
        answer = visitor.page.locator(".lesson details p")
        expect(answer).to_be_hidden()
        visitor.page.locator(".lesson summary").click()
        expect(answer).to_be_visible()
        visitor.open("/?lesson=wrong")
        expect(visitor.page.get_by_text("“outlook.gain < wind.gain” is false")).to_be_visible()
        visitor.settle()
        expect(visitor.page.locator(".lesson")).to_have_count(0)
