"""The course: its questions, its order, and the place that it keeps."""

import json
from dataclasses import replace

import pytest

from dtree_core.teaching.lesson_files import OWN_FOLDER, course
from dtree_core.ui.state.merge import merge
from dtree_core.ui.state.serialization import dumps, loads
from dtree_core.ui.state.workspace import Workspace
from tests.teaching.test_lessons import OWN, SOLUTIONS
from tests.ui.tabs import Browser


def buttons(tab):
    return [button.label for button in tab.app.button]


def answer(tab, text):
    if text in buttons(tab):
        return tab.click(text)
    tab.widget("text_input", "number-").set_value(text)
    return tab.click("check-number")


def test_right_answers_lead_through_every_lesson_to_the_end():
    tab = Browser().open().click("Start here")
    for i, (name, solution) in enumerate(SOLUTIONS.items(), 1):
        assert f"lesson={name}&" in tab.address and f"{i} of 15" in tab.text
        assert not {"Next lesson", "Finish"} & {*buttons(tab)}
        assert "✓ Right." in answer(tab, solution).text
        tab.click("next-lesson")
    assert "passed all 15 lessons" in tab.toasts
    assert tab.session.lesson is None


def test_a_wrong_choice_gets_its_own_hint_and_no_tick():
    tab = answer(Browser().open("/?lesson=id3"), "Navel")
    assert "Navel gains 0.289" in tab.text and "0.381" not in tab.text
    assert tab.session.workspace.passed == ()


def test_a_number_that_is_wrong_unreadable_or_shown_does_not_pass():
    tab = Browser().open("/?lesson=gaps")
    assert "Type one number" in answer(tab, "<b>seven").text
    assert "Not quite" in answer(tab, "7").text and "7.933" not in tab.text
    assert "7.933" in tab.click("show-answer").text
    assert tab.session.workspace.passed == ()


def test_continue_opens_the_first_lesson_not_passed_in_a_later_visit():
    browser = Browser()
    for name in ("walk", "entropy"):
        answer(browser.open(f"/?lesson={name}"), SOLUTIONS[name])
    tab = browser.open("/?data=iris").click("Continue: lesson 2 of 15")
    assert tab.session.lesson.name == "cut"
    tab.open_menu(f"lessons-{tab.session.jumps}")
    ticked = [button.key for button in tab.app.button if "✓" in button.label]
    assert ticked == ["lesson-walk", "lesson-entropy"]


def test_the_last_lesson_leads_back_to_one_that_was_skipped():
    tab = answer(Browser().open("/?lesson=boosting"), "1.6").click("Next lesson")
    assert tab.session.lesson.name == course()[0]


def test_the_overfitting_lesson_stays_open_when_alpha_moves_and_after_a_reload():
    browser = Browser()
    tab = browser.open("/?lesson=overfitting").set("select_slider", "alpha-", 12)
    alpha = tab.session.options.ccp_alpha
    assert alpha and tab.session.lesson
    again = browser.open(tab.address)
    assert again.session.lesson and again.session.options.ccp_alpha == alpha
    assert tab.set("button_group", "algorithm", "id3").session.lesson is None


def test_a_setting_that_a_lesson_lets_one_clear_stays_cleared_after_a_reload():
    browser = Browser()
    tab = browser.open("/?lesson=regression")
    tab.session.set(max_depth=None)
    assert "unset=max_depth" in tab.run().address
    again = browser.open("/")
    assert again.session.lesson and again.session.options.max_depth is None


@pytest.mark.parametrize("name", ["forest", "boosting"])
def test_an_ensembles_lesson_leaves_when_its_numbers_would_be_wrong(name):
    tab = Browser().open(f"/?lesson={name}")
    assert tab.session.lesson
    assert tab.set("number_input", "many-trees", 3).session.lesson is None


def test_a_link_to_a_lessons_table_shows_the_player_and_not_the_lesson():
    browser = Browser()
    browser.open("/?lesson=cut")
    assert browser.open("/?data=watermelon_3&algorithm=id3").component("player")


def test_a_replacement_with_no_checked_question_is_passed_by_going_on(tmp_path, monkeypatch):
    monkeypatch.setenv(OWN_FOLDER, str(tmp_path))
    (tmp_path / "walk.toml").write_text(OWN)
    tab = Browser().open().click("Start here").click("Next lesson")
    assert (tab.session.workspace.passed, tab.session.lesson.name) == (("walk",), "cut")


def test_the_ticks_of_two_tabs_are_joined_and_cleared_ones_stay_cleared():
    base, mine, theirs = (
        replace(Workspace.first("en"), passed=passed)
        for passed in [("walk",), ("cut", "walk"), ("xor",)]
    )
    assert merge(base, mine, theirs).passed == ("cut", "xor")


def test_a_workspace_stored_without_ticks_still_opens():
    fields = json.loads(dumps(Workspace.first("en")))
    del fields["passed"]
    assert loads(json.dumps(fields)).passed == ()
