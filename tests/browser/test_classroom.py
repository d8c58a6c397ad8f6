"""Languages, colours and sizes, on a 1280 × 720 projector."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.visitor import TENNIS

# Sizes are as drawn, after any zoom. Class shapes, subscripts and exponents may be smaller.
SMALL_TEXT = """(player) => [...player.querySelectorAll("*")].flatMap((element) => {
  const worded = [...element.childNodes].some((node) => node.data?.trim());
  if (!worded || !element.getClientRects().length) return [];
  if (element.matches(".mark, :is(msub, msup) > :last-child")) return [];
  const size = parseFloat(getComputedStyle(element).fontSize) * (element.getScreenCTM?.().a ?? 1);
  return size < 12.99 ? [`${element.localName} ${element.textContent}: ${size.toFixed(1)}`] : [];
})"""
OVERFLOW = """() => [...document.querySelectorAll("html, [data-testid=stMain]")]
  .flatMap((e) => [e.scrollHeight - e.clientHeight, e.scrollWidth - e.clientWidth])"""


def brightness(locator, style):
    colour = locator.evaluate("(element, style) => getComputedStyle(element)[style]", style)
    channels = [float(n) for n in re.findall(r"[\d.]+", colour)[:3]]
    return sum(channels) / 3 / (255 if colour.startswith("rgb") else 1)


def test_a_chinese_browser_opens_on_watermelon_and_keeps_its_step_in_english(visit):
    visitor = visit("/", locale="zh-CN")
    expect(visitor("[data-do=next]")).to_contain_text("下一步")
    visitor.press("ArrowRight", 7)
    expect(visitor(".headline")).to_contain_text("纹理")
    visitor.wait_for_link("step=7")
    visitor.switch("English")
    expect(visitor("[data-do=next]")).to_contain_text("Next")
    visitor.at(7)
    expect(visitor.scores("gain")).to_have_text(
        ["0.108", "0.143", "0.141", "0.381", "0.289", "0.006"]
    )
    assert visitor.link["data"] == "watermelon_2"


def test_switching_language_straight_after_a_press_keeps_the_step(visit):
    visitor = visit(TENNIS)
    visitor.page.get_by_text("中文").hover()
    visitor.press("ArrowRight", 3)
    visitor.page.mouse.down()
    visitor.page.mouse.up()
    expect(visitor("[data-do=next]")).to_contain_text("下一步")
    assert visitor.player.get_attribute("data-step") == "3"


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_page_and_the_player_follow_the_browsers_colour_scheme(visit, scheme):
    visitor = visit(TENNIS, color_scheme=scheme).settle()
    papers = [
        brightness(part, "backgroundColor")
        for part in (visitor.page.get_by_test_id("stApp"), visitor(".story"))
    ]
    inks = [brightness(visitor(".headline"), "color"), brightness(visitor(".lit .title"), "fill")]
    dark, light = (papers, inks) if scheme == "dark" else (inks, papers)
    assert max(dark) < 0.3
    assert min(light) > 0.7


@pytest.mark.parametrize(
    "link", [TENNIS, "/?data=iris&algorithm=cart", "/?data=watermelon_3&algorithm=c45&lang=zh"]
)
def test_a_lesson_fits_without_scrolling_in_text_of_at_least_13_px(visit, link):
    visitor = visit(link).settle()
    for step in range(12):
        visitor.at(step)
        expect(visitor(".controls")).to_be_in_viewport(ratio=1)
        assert not any(visitor.page.evaluate(OVERFLOW)), f"step {step}"
        assert not visitor.player.evaluate(SMALL_TEXT), f"step {step}"
        visitor.press("ArrowRight")


@pytest.mark.parametrize("size", [(1280, 720), (1920, 1080)])
def test_full_screen_keeps_the_evidence_in_large_type_and_still_steps(visit, size):
    visitor = visit(TENNIS)
    visitor.page.set_viewport_size({"width": size[0], "height": size[1]})
    visitor.do("fullScreen")
    visitor.press("Space")
    visitor.at(1)
    visitor.wait_for_link("step=1")
    visitor.settle()
    assert visitor.page.evaluate("document.fullscreenElement === document.documentElement")
    expect(visitor.page.locator(".st-key-header")).to_be_hidden()
    for part in (".headline", "[data-line=gain]:visible", ".board", "g.lit"):
        expect(visitor(part)).to_be_in_viewport(ratio=0.99)
    board = visitor(".scores").bounding_box()
    assert (
        board["y"] + board["height"] > size[1] - 16 and board["x"] + board["width"] > size[0] - 16
    )
    assert (
        visitor(".board").evaluate("e => parseFloat(getComputedStyle(e).fontSize)") > size[1] / 40
    )
    assert not any(visitor.page.evaluate(OVERFLOW))
    visitor.press("f")
    expect(visitor.page.locator(".st-key-header")).to_be_visible()


def test_full_screen_on_prune_keeps_the_curves_and_alpha_even_where_the_browser_has_none(visit):
    visitor = visit("/prune?data=noisy&algorithm=cart").settle()
    visitor.page.evaluate("delete Element.prototype.requestFullscreen")  # as on an iPhone
    visitor.press("f")
    expect(visitor.page.locator(".st-key-header")).to_be_hidden()
    visitor.settle()
    expect(visitor.page.locator(".main-svg").first).to_be_in_viewport(ratio=0.99)
    slider = visitor.page.get_by_test_id("stSlider").bounding_box()
    visitor.page.mouse.click(slider["x"] + 5, slider["y"] + 0.65 * slider["height"])
    expect(visitor(".headline")).to_contain_text("finished")
    expect(visitor.page.locator(".st-key-header")).to_be_hidden()
    visitor.press("Escape")
    expect(visitor.page.locator(".st-key-header")).to_be_visible()
