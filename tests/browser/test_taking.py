"""Taking away what is on screen: pictures, LaTeX and slides."""

import io
import re
from pathlib import Path
from xml.etree import ElementTree

from PIL import Image
from playwright.sync_api import expect

from dtree_core import fit
from tests.browser.visitor import TENNIS

BLUE, ORANGE, PURPLE = (0, 114, 178), (230, 159, 0), (130, 80, 223)


def saved(visitor, button):
    with visitor.page.expect_download() as started:
        button.click()
    return Path(started.value.path()).read_bytes()


def texts(svg):
    return {"".join(text.itertext()) for text in ElementTree.fromstring(svg).findall(".//{*}text")}


def colours(png):
    return {colour for _, colour in Image.open(io.BytesIO(png)).convert("RGB").getcolors(10**7)}


def test_the_tree_is_saved_as_it_is_at_this_step(visit):
    visitor = visit(f"{TENNIS}&step=5").settle()
    words = texts(saved(visitor, visitor(".stage [data-save=svg]")))
    assert {"Outlook?", "Sunny", "5 : 9 · H 0.940", "Yes"} <= words and "Humidity?" not in words
    assert {BLUE, ORANGE} <= colours(saved(visitor, visitor(".stage [data-save=png]")))
    visitor.export("SVG picture")
    words = texts(visitor.download("Download"))
    assert "Outlook?" in words and "Humidity?" not in words
    visitor.switch("Finished")
    assert "Humidity?" in texts(visitor.download("Download"))


def test_charts_are_saved(visit):
    visitor = visit("/?data=tax_cheat&algorithm=cart&step=3").settle()
    assert "≤ 97.5" in texts(saved(visitor, visitor(".evidence [data-save=svg]")))
    visitor.open("/prune?data=noisy&algorithm=cart").settle()
    visitor.page.locator(".js-plotly-plot").hover()
    svg, png = visitor.page.locator(".chart-saving button").all()
    assert {"Leaves", "Training"} <= texts(saved(visitor, svg))
    assert PURPLE in colours(saved(visitor, png))


def test_a_formula_and_the_scores_are_copied_as_latex(visit):
    visitor = visit(f"{TENNIS}&step=2", permissions=["clipboard-read"]).settle()

    def copied(panel):
        visitor(f"{panel} .latex").click()
        return visitor.page.evaluate("navigator.clipboard.readText()")

    assert r"\text{Hot} && \mathrm{Entropy}(S_{1}) = - \frac{2}{4} \log_2 \frac{2}{4}" in copied(
        ".story"
    )
    visitor("[data-tab=gain_ratio]").click()
    assert r"\text{Gain ratio}" in copied(".story")
    assert r"Outlook & 0.694 & 0.247 & 1.577 & 0.156" in copied(".scores")
    visitor.press("ArrowRight")
    visitor.at(3)


def test_slides_print_as_a_wide_page_for_each_step(browser, tmp_path):
    fit("play_tennis", algorithm="id3").export("slides", tmp_path / "slides.html")
    with browser.new_context(offline=True) as context:
        page = context.new_page()
        page.goto((tmp_path / "slides.html").as_uri())
        expect(page.locator(".slide").nth(1)).to_contain_text("0.247")
        expect(page.locator(".slide").last.locator(".leaf")).to_have_count(5)
        pdf = page.pdf(prefer_css_page_size=True)
    assert re.findall(rb"/MediaBox \[0 0 (\d+) (\d+)", pdf) == [(b"960", b"540")] * 22
