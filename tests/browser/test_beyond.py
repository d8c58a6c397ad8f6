"""Fuzzy and oblique trees, forests and boosting."""

import re

from playwright.sync_api import expect

from dtree_core import fit


def test_a_fuzzy_set_is_redrawn_on_its_plot_and_the_tree_is_stepped_on_grow(visit):
    me = visit("/beyond?data=iris")
    expect(me.page.get_by_text("Cross-validated accuracy")).to_have_count(2)
    me.settle()
    corners = me.page.get_by_role("textbox", name="Corners")
    corners.fill("2, 3, 4.5, 5.5")
    corners.press("Enter")
    me.wait_for_link("corners=3%3D2.0%2C3.0%2C4.5%2C5.5")
    me.settle()  # for the new plot to take the old one's place
    box = me.page.locator(".st-key-sets .nsewdrag").bounding_box()
    me.page.mouse.move(box["x"] + 0.7 * box["width"], box["y"] + 50)
    me.page.mouse.down()
    me.page.mouse.move(box["x"] + 0.9 * box["width"], box["y"] + 50, steps=5)
    me.page.mouse.up()
    expect(corners).to_have_value(re.compile(r"2, 3, 5\.\d+, 6\.\d+"))
    me.settle()
    me.button("Step through it").click()
    me.at(0)
    me.press("ArrowRight", 3)
    expect(me(".shape")).to_contain_text("middle")
    expect(me(".remark")).to_contain_text("lie between two sets")


def test_a_fuzzy_set_can_be_moved_while_grow_follows_a_program(visit):
    me = visit("/beyond?data=iris&like=rpart")
    me.settle()
    corners = me.page.get_by_role("textbox", name="Corners")
    corners.fill("2, 3, 4.5, 5.5")
    corners.press("Enter")
    me.wait_for_link("corners=3%3D2.0%2C3.0%2C4.5%2C5.5")


def test_a_table_without_numbers_offers_a_diagonal_which_one_line_cuts(visit):
    me = visit("/?data=play_tennis")
    me.page.get_by_role("link", name="Beyond").click()
    me.switch("Oblique")
    me.button("Try it on “Diagonal").click()
    expect(me.page.get_by_text("At the root, a line wins")).to_be_visible()
    me.settle()
    me.button("Step through it").click()
    me.at(0)
    me.press("ArrowRight", 3)
    expect(me(".board .current")).to_contain_text("·x")
    expect(me(".shape .cut")).to_be_attached()


def test_a_forests_tree_opens_on_grow(visit):
    me = visit("/beyond?data=iris&view=forest")
    me.at(1)
    me.press("ArrowRight", 2)
    expect(me(".where")).to_have_text("Tree 3 of 100")
    me.button("Open tree 3 on Grow").click()
    me.wait_for_link("member=3")
    me.at(0)
    me.press("End")
    expect(me(".headline")).to_contain_text(f"{fit('iris', member=3).n_leaves} leaves")


def test_boosting_starts_at_the_mean_and_adds_a_tenth_of_each_tree(visit):
    me = visit("/beyond?data=regression_10&view=boosting&lang=zh")
    me.at(1)
    was, rate, said, now = (
        float(x.strip("()").replace("−", "-")) for x in me("mn").all_text_contents()
    )
    assert (rate, round(was + rate * said, 3)) == (0.1, now)
    me.press("ArrowLeft")
    expect(me(".headline")).to_contain_text(f"均值 {was:.3f}")


def test_a_link_holds_boostings_settings_row_and_round(visit):
    me = visit("/beyond?data=iris&view=boosting&trees=9&rate=0.5&row=51&output=2&step=5")
    expect(me(".where")).to_have_text("Round 5 of 9")
    expect(me(".rows .current")).to_contain_text("51versicolor")
    me.press("ArrowRight")
    me.page.get_by_role("spinbutton", name="Row").hover()
    me.wait_for_link("step=6")
    assert me.link.items() >= {"trees": "9", "rate": "0.5", "row": "51", "output": "2"}.items()


def test_a_line_that_wins_only_on_the_map_is_said_to(visit):
    me = visit("/beyond?data=watermelon_3&view=oblique")
    expect(me.page.get_by_text("With every column on offer")).to_contain_text("a line wins: Sugar")
