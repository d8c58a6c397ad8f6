"""From a visitor's own file to its tree."""

import csv
import re

from playwright.sync_api import expect

from tests.browser.server import ROOT

INPUTS = ROOT / "tests/data/reading/inputs"
# Mitchell's table 3.2, for Outlook, Temperature, Humidity and Wind.
ROOT_SCORES = {
    "gain": ["0.247", "0.029", "0.152", "0.048"],
    "split_info": ["1.577", "1.557", "1.000", "0.985"],
    "gain_ratio": ["0.156", "0.019", "0.152", "0.049"],
    "gini": ["0.343", "0.440", "0.367", "0.429"],
}
HEADLINES = {
    0: "(No or Yes) from Outlook",
    5: "Split on Outlook: its gain, 0.247",
    6: "3 No, 2 Yes",
    10: "Split on Humidity: its gain, 0.971",
    11: "a leaf, “No”",
    13: "a leaf, “Yes”",
    18: "Split on Wind: its gain, 0.971",
    21: "5 leaves, depth 2",
}


def check_tennis(visitor, step):
    visitor.at(step)
    expect(visitor(".node:visible")).to_have_count(
        1 + 3 * (step >= 5) + 2 * (step >= 10) + 2 * (step >= 18)
    )
    if step in HEADLINES:
        expect(visitor(".headline")).to_contain_text(HEADLINES[step])
    if step == 0:
        expect(visitor(".working:visible")).to_contain_text("0.940")
        expect(visitor(".board td")).to_have_text(["·"] * 4)  # only the deciding measure so far
    if 1 <= step <= 4:
        expect(visitor(".working:visible .strong")).to_contain_text(ROOT_SCORES["gain"][step - 1])
    if 1 <= step <= 5:
        for measure, values in ROOT_SCORES.items():
            expect(visitor.scores(measure)).to_have_text((values[:step] + ["·"] * 4)[:4])


def test_an_upload_steps_to_the_end_and_back_with_the_books_numbers(visit, tmp_path):
    rows = csv.reader((ROOT / "datasets/play_tennis.csv").read_text("utf-8").splitlines())
    path = tmp_path / "club.csv"
    path.write_text(
        "\n".join(",".join(["Played" if row[0] == "Day" else row[-1], *row[1:-1]]) for row in rows)
    )
    visitor = visit("/data")
    visitor.upload(path)
    expect(visitor.page.locator("th.target")).to_have_text("Wind")
    visitor.choose("Column to predict", "Played")
    expect(visitor.page.locator("th.target")).to_have_text("Played")
    expect(visitor.page.locator(".table-view tbody tr")).to_have_count(14)
    visitor.grow()
    for step in range(21):
        check_tennis(visitor, step)
        visitor.do("next")
    for step in range(21, 0, -1):
        check_tennis(visitor, step)
        visitor.do("back")
    check_tennis(visitor, 0)


def test_a_bad_upload_gets_a_message_and_the_table_stays(visit):
    visitor = visit("/data")
    visitor.upload(INPUTS / "gadgets-special-characters.csv")
    for name, message in {
        "worksheet-really-pdf.csv": "PDF",
        "bread-ragged-row.csv": "ine 5",
    }.items():
        expect(visitor.page.locator("th.target")).to_have_text("Verdict")
        visitor.upload(INPUTS / name)
        expect(visitor.page.get_by_test_id("stAlert")).to_contain_text(message)
    expect(visitor.page.locator(".table-view tbody tr")).to_have_count(7)
    visitor.grow()
    expect(visitor(".legend")).to_contain_text("=A1+1")


def test_markup_in_a_table_stays_text(visit):
    path = INPUTS / "gadgets-special-characters.csv"
    header, *rows = csv.reader(path.read_text("utf-8").splitlines())
    visitor = visit("/data")
    markup = visitor.page.locator("b:text-is('new'), b:text-is('pick'), em:text-is('low'), .katex")
    visitor.upload(path)
    expect(visitor.page.locator(".table-view th:not(.line)")).to_have_text(header)
    expect(visitor.page.locator(".table-view tbody td:not(.line)")).to_have_text(
        [c for row in rows for c in row]
    )
    visitor.settle()
    expect(markup).to_have_count(0)
    visitor.grow()
    expect(visitor(".legend bdi")).to_have_text(list(dict.fromkeys(row[-1] for row in rows)))
    expect(visitor(".board bdi")).to_have_text(header[:-1])
    for step in range(int(visitor(".scrubber input").get_attribute("max")) + 1):
        visitor.at(step)
        if step == 2:
            expect(visitor(".headline")).to_contain_text("Tag <b>")
            expect(visitor(".preview")).to_contain_text("<b>new</b>")
        expect(markup).to_have_count(0)
        visitor.press("ArrowRight")


def test_uploads_of_one_name_stay_apart_and_out_of_the_link(visit, tmp_path):
    visitors = {"Apple": visit("/data"), "Birch": visit("/data")}
    for word, visitor in visitors.items():
        path = tmp_path / word / "homework.csv"
        path.parent.mkdir()
        path.write_text(f"{word}Size,{word}Kind\n" + f"big,{word}1\nsmall,{word}2\n" * 3)
        visitor.upload(path)
        expect(visitor.page.locator("th.target")).to_have_text(f"{word}Kind")
        visitor.choose("Column to predict", f"{word}Size")
        expect(visitor.page.locator("th.target")).to_have_text(f"{word}Size")
    for word, visitor in visitors.items():
        visitor.grow()
        visitor("[data-set=by]").select_option("node")
        visitor.press("ArrowRight")
        expect(visitor(".headline")).to_contain_text(f"Split on {word}Kind")
        visitor.wait_for_link("by=node")
        visitor.settle()
        own = {"data": "own", "algorithm": "id3", "step": "2", "by": "node", "lang": "en"}
        assert re.fullmatch("[0-9a-f]{8}", (link := visitor.link).pop("table")) and link == own
    stranger = visit(visitor.page.url.removeprefix(visitor.server.url))
    expect(stranger(".board")).to_contain_text("Outlook")
