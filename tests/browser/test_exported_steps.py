"""Exported steps, opened from disk with no network."""

import pytest
from playwright.sync_api import expect

from dtree_core import fit
from tests.browser.visitor import TENNIS

SHOWN = """(player) => [...player.querySelectorAll("[data-slot]:not([data-slot=count])")]
  .map((slot) => slot.textContent)"""
OVERHANG = "document.documentElement.scrollWidth - document.documentElement.clientWidth"


def download(visitor, label, folder):
    visitor.settle()
    with visitor.page.expect_download() as started:
        visitor.button(label).click()
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


@pytest.mark.parametrize(
    ("link", "last", "headline"),
    [(TENNIS, 21, "5 leaves"), ("/prune?lesson=pruning", 45, "7 leaves")],
)
def test_a_replay_shows_the_apps_own_numbers_at_each_step(
    visit, from_disk, tmp_path, link, last, headline
):
    visitor = visit(link)
    visitor.export("Replay of the steps")
    page = from_disk(download(visitor, "With the table's rows", tmp_path))
    visitor.page.get_by_role("dialog").get_by_role("button", name="Close").click()
    expect(visitor.page.get_by_role("dialog")).to_have_count(0)
    player = page.get_by_test_id("player")
    if first := int(visitor.player.get_attribute("data-step")):
        page.get_by_role("button", name="Pruning").click()
    for step in range(first, last + 1):
        visitor.at(step)
        expect(player).to_have_attribute("data-step", str(step))
        assert player.evaluate(SHOWN) == visitor.player.evaluate(SHOWN)
        expect(page.locator("[data-act]:visible")).to_have_count(0)
        visitor.press("PageDown")
        page.keyboard.press("PageDown")
    expect(page.locator(".headline")).to_contain_text(headline)


def test_a_replay_steps_through_thresholds_on_a_phone(from_disk, tmp_path):
    """Tan, Steinbach and Kumar's Gini at the last cuts of income, going back."""
    fit("tax_cheat").export("replay", tmp_path / "replay.html")
    page = from_disk(tmp_path / "replay.html")
    page.set_viewport_size({"width": 390, "height": 740})
    page.locator(".board tr", has_text="TaxableIncome").click()
    page.get_by_label("Step size").select_option("threshold")
    for gini in ("0.400", "0.375", "0.343", "0.300"):
        page.locator("[data-do=back]").click()
        expect(page.locator(".current [data-measure=gini]")).to_have_text(gini)
        expect(page.locator("[data-do=next]")).to_be_in_viewport(ratio=1)
    expect(page.locator("[data-try]")).to_be_hidden()
    assert page.evaluate(OVERHANG) == 0


def test_a_long_tree_is_taken_at_a_depth_of_choice(visit, from_disk, tmp_path):
    """Of the Titanic's 1309, 339 women lived and 682 men died."""
    visitor = visit("/?data=titanic&algorithm=cart")
    visitor.export("Worksheet to print")
    expect(visitor.page.get_by_text("a worksheet holds 400")).to_be_visible()
    visitor.settle()
    expect(visitor.button("Worked solution")).to_have_count(0)
    visitor.page.get_by_role("combobox", name="Depth of the tree").click()
    visitor.page.get_by_role("option", name="Grown again to depth 1", exact=True).click()
    page = from_disk(download(visitor, "Worked solution", tmp_path))
    expect(page.locator("body")).to_contain_text("The depth is limited to 1.")
    expect(page.locator("body")).to_contain_text("1021 of the 1309")
    visitor.page.get_by_text("PNG picture").click()
    assert visitor.download("Download").startswith(b"\x89PNG")


@pytest.mark.parametrize("blanks", [False, True])
def test_a_worksheet_keeps_within_a4(from_disk, tmp_path, blanks):
    model = fit("restaurant", algorithm="c45", prune="pessimistic")
    model.export("worksheet", tmp_path / "sheet.html", blanks=blanks)
    page = from_disk(tmp_path / "sheet.html")
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 673, "height": 1000})  # A4 less its margins
    assert page.evaluate(OVERHANG) == 0
    assert b"/MediaBox [0 0 594.9" in page.pdf(prefer_css_page_size=True, page_ranges="1")
