"""Lessons on screen."""

import pytest
from playwright.sync_api import expect

from dtree_core.data.lessons import OWN_FOLDER, lesson_files, read_lesson
from dtree_core.ui.state.teaching import told
from tests.browser.server import serve
from tests.browser.test_classroom import OVERFLOW
from tests.browser.visitor import Visitor
from tests.home.test_lessons import OWN


def pick(me, title, menu="Lessons"):
    me.settle()
    me.page.get_by_role("button", name=menu, exact=True).click()
    me.page.get_by_test_id("stPopoverBody").get_by_role("button", name=title).click()


@pytest.mark.parametrize(("lang", "menu"), [("en", "Lessons"), ("zh", "课程")])
def test_the_longest_lesson_of_each_screen_opens_from_the_menu_and_fits(visit, lang, menu):
    me = visit(f"/?lang={lang}")
    lessons = {name: read_lesson(path) for name, path in lesson_files().items()}
    for screen in ("/prune?", "/?"):
        own = {name: told(x, lang) for name, x in lessons.items() if x.link.startswith(screen)}
        name = max(own, key=lambda name: len(own[name]["title"] + own[name]["text"]))
        title = own[name]["title"]
        pick(me, title, menu)
        me.wait_for_link(f"lesson={name}")
        expect(me.page.locator(".lesson .said b")).to_have_text(title)
        expect(me.page.get_by_test_id("stPopoverBody")).to_have_count(0)
        expect(me("[data-do=next]")).to_be_in_viewport(ratio=1)
        me.settle()
        assert not any(me.page.evaluate(OVERFLOW)), name


def test_a_lesson_keeps_its_answer_back_and_leaves_when_it_is_no_longer_true(visit):
    me = visit("/?lesson=id3&step=4")
    me.at(4)
    answer = me.page.locator(".lesson details p")
    expect(answer).to_be_hidden()
    me.page.locator(".lesson summary").click()
    expect(answer).to_be_visible()
    expect(answer).to_contain_text("Texture, with a gain of 0.381")
    pick(me, "ID3 by hand")
    me.at(1)
    me.button("Split here instead").click()
    expect(me(".headline")).to_contain_text("as you chose")
    me.settle()
    expect(me.page.locator(".lesson")).to_have_count(0)
    me.wait_for_link("data=watermelon_2")


def test_a_teachers_folder_adds_lessons_and_a_bad_one_says_why(browser, tmp_path):
    (tmp_path / "mine.toml").write_text(OWN.replace("Mine", "<i>Mine</i>"), "utf-8")
    (tmp_path / "wrong.toml").write_text(OWN.replace(" > ", " < "), "utf-8")
    with serve(**{OWN_FOLDER: str(tmp_path)}) as server, Visitor(browser, server) as me:
        me.open("/prune?lesson=mine").at(1)
        expect(me.page.locator(".said")).to_have_text("<i>Mine</i> Outlook gains 0.247.")
        me.open("/?lesson=wrong")
        expect(me.page.get_by_text("“outlook.gain < wind.gain” is false")).to_be_visible()
        me.settle()
        expect(me.page.locator(".lesson")).to_have_count(0)
