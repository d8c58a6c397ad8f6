"""Fuzzy and oblique trees, forests and boosting."""

import re

from playwright.sync_api import expect

from dtree_core import fit


def test_a_fuzzy_set_is_redrawn_on_its_plot_and_the_tree_is_stepped_on_grow(visit):
    visitor = visit("/beyond?data=iris")
    expect(visitor.page.get_by_text("Cross-validated accuracy")).to_have_count(2)
    visitor.settle()
    corners = visitor.page.get_by_role("textbox", name="Corners")
    corners.fill("2, 3, 4.5, 5.5")
    corners.press("Enter")
    visitor.wait_for_link("corners=3%3D2.0%2C3.0%2C4.5%2C5.5")
    visitor.settle()  # for the new plot to take the old one's place
    box = visitor.page.locator(".st-key-sets .nsewdrag").bounding_box()
    visitor.page.mouse.move(box["x"] + 0.7 * box["width"], box["y"] + 50)
    visitor.page.mouse.down()
    visitor.page.mouse.move(box["x"] + 0.9 * box["width"], box["y"] + 50, steps=5)
    visitor.page.mouse.up()
    expect(corners).to_have_value(re.compile(r"2, 3, 5\.\d+, 6\.\d+"))
    visitor.settle()
    visitor.button("Step through it").click()
    visitor.at(0)
    visitor.press("ArrowRight", 3)
    expect(visitor(".shape")).to_contain_text("middle")
    expect(visitor(".remark")).to_contain_text("lie between two sets")


def test_a_fuzzy_set_can_be_moved_while_grow_follows_a_program(visit):
    visitor = visit("/beyond?data=iris&like=rpart")
    visitor.settle()
    corners = visitor.page.get_by_role("textbox", name="Corners")
    corners.fill("2, 3, 4.5, 5.5")
    corners.press("Enter")
    visitor.wait_for_link("corners=3%3D2.0%2C3.0%2C4.5%2C5.5")


def test_a_table_without_numbers_offers_a_diagonal_which_one_line_cuts(visit):
    visitor = visit("/?data=play_tennis")
    visitor.page.get_by_role("link", name="Advanced").click()
    visitor.switch("Oblique")
    visitor.button("Try it on “Diagonal").click()
    expect(visitor.page.get_by_text("At the root, an oblique split wins")).to_be_visible()
    visitor.settle()
    visitor.button("Step through it").click()
    visitor.at(0)
    visitor.press("ArrowRight", 3)
    expect(visitor(".board .current")).to_contain_text("·x")
    expect(visitor(".shape .cut")).to_be_attached()


def test_a_forests_tree_opens_on_grow(visit):
    visitor = visit("/beyond?data=iris&view=forest")
    visitor.at(1)
    visitor.press("ArrowRight", 2)
    expect(visitor(".where")).to_have_text("Tree 3 of 100")
    visitor.button("Open tree 3 on Grow").click()
    visitor.wait_for_link("member=3")
    visitor.at(0)
    visitor.press("End")
    expect(visitor(".headline")).to_contain_text(f"{fit('iris', member=3).n_leaves} leaves")


def test_boosting_starts_at_the_mean_and_adds_a_tenth_of_each_tree(visit):
    visitor = visit("/beyond?data=regression_10&view=boosting&lang=zh")
    visitor.at(1)
    was, rate, said, now = (
        float(x.strip("()").replace("−", "-")) for x in visitor("mn").all_text_contents()
    )
    assert (rate, round(was + rate * said, 3)) == (0.1, now)
    visitor.press("ArrowLeft")
    expect(visitor(".headline")).to_contain_text(f"均值 {was:.3f}")


def test_a_link_holds_boostings_settings_row_and_round(visit):
    visitor = visit("/beyond?data=iris&view=boosting&trees=9&rate=0.5&row=51&output=2&step=5")
    expect(visitor(".where")).to_have_text("Round 5 of 9")
    expect(visitor(".rows .current")).to_contain_text("51versicolor")
    visitor.press("ArrowRight")
    visitor.page.get_by_role("spinbutton", name="Row").hover()
    visitor.wait_for_link("step=6")
    assert visitor.link.items() >= {"trees": "9", "rate": "0.5", "row": "51", "output": "2"}.items()


def test_a_line_that_wins_only_on_the_map_is_said_to(visit):
    visitor = visit("/beyond?data=watermelon_3&view=oblique")
    expect(visitor.page.get_by_text("With every feature in use")).to_contain_text(
        "an oblique split wins: Sugar"
    )
