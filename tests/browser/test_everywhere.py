"""Every view, for everyone; and a seeded walk through them all."""

import random
import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from dtree_core.ui.state.choices import SCREENS
from tests.browser.visitor import TENNIS

NAMES = {  # that Chinese books write in Latin letters too
    *("DTree", "Lab", "English", "Language", "CART", "Gini", "log", "ROC", "MDL", "SHAP", "Weka"),
    *("scikit", "learn", "Graphviz", "DOT", "PNG", "SVG", "PDF", "SQL", "CASE", "Python", "AUC"),
    "LaTeX",
}
ZHOUS_SYMBOLS = re.compile(r"(Ent|Gain)\(D")  # the watermelons open in his notation
VISIBLE_TEXT = """() => {
  const texts = [];
  const walk = (node) => node.childNodes.forEach((child) => {
    if (child instanceof Text && child.parentElement?.checkVisibility()) texts.push(child.data);
    if (!(child instanceof Element) || child.matches("style, script, [translate=no]")) return;
    if (child.shadowRoot) walk(child.shadowRoot);
    walk(child);
  });
  walk(document.body);
  return texts.join(" ");
}"""
NO_WIDER = """() => {
  const main = document.querySelector("[data-testid=stMain]");
  return main.scrollWidth <= main.clientWidth;
}"""


@pytest.mark.parametrize("screen", SCREENS)
@pytest.mark.long
def test_each_view_is_all_chinese_passes_axe_and_fits_a_phone(visit, screen):
    scheme = ("light", "dark")[len(screen) % 2]
    visitor = visit("/?data=watermelon_3&lang=zh&step=8", color_scheme=scheme)
    visitor.settle()
    visitor.page.locator(".st-key-header a").nth(list(SCREENS).index(screen)).click()
    expect(visitor.page.locator(f".st-key-screen-{screen}")).to_be_visible()
    for place, view in enumerate(SCREENS[screen]):
        if place:
            visitor.page.locator(".st-key-header [class*=-view-] button").nth(place).click()
            visitor.wait_for_link(f"view={view}")
        visitor.settle()
        text = ZHOUS_SYMBOLS.sub("", visitor.page.evaluate(VISIBLE_TEXT))
        assert set(re.findall("[A-Za-z]{3,}", text)) <= NAMES
        found = Axe().run(visitor.page).response["violations"]
        serious = [each for each in found if each["impact"] in ("serious", "critical")]
        assert [(each["id"], each["nodes"][0]["html"]) for each in serious] == []
        visitor.page.set_viewport_size({"width": 390, "height": 800})
        visitor.page.wait_for_function(NO_WIDER)
        visitor.page.set_viewport_size({"width": 1280, "height": 720})


def test_streamlits_own_menu_follows_the_language(visit):
    visitor = visit(f"{TENNIS}&lang=zh")
    expect(visitor.page.locator("html")).to_have_attribute("lang", "zh")
    visitor.button("主菜单").click()
    expect(visitor.page.get_by_role("menuitemradio").last).to_contain_text("深色")
    visitor.press("Escape")
    visitor.switch("English")
    expect(visitor.button("Main menu")).to_be_visible()


def test_streamlits_own_complaints_follow_the_language(visit):
    visitor = visit("/use?data=play_tennis&lang=zh")
    visitor.settle()
    visitor.page.get_by_role("spinbutton").first.fill("99")
    visitor.press("Enter")
    expect(visitor.page.get_by_role("alert")).to_have_text(
        "错误: 数值超出范围，请输入 1 到 14 之间的数。"
    )
    visitor.page.get_by_role("combobox", name="Outlook").fill("Fog")
    expect(visitor.page.get_by_role("listbox")).to_have_text("没有匹配项")


def test_the_keyboard_alone_reaches_a_candidate_a_working_and_another_algorithm(visit):
    visitor = visit(TENNIS, reduced_motion="reduce").settle()

    def tab_to(control):
        for _ in range(60):
            visitor.press("Tab")
            if control.evaluate("(element) => element.matches(':focus')"):
                return
        pytest.fail("Tab never reaches it")

    tab_to(visitor(".board tr[data-go='3']"))
    visitor.press("Enter")
    visitor.at(3)
    expect(visitor(".announce")).to_contain_text("Humidity")
    tab_to(visitor("[data-opens=before]").first)
    visitor.press("Enter")
    expect(visitor("[data-line=before]").first).to_be_visible()
    assert visitor(".boxes").evaluate("(e) => getComputedStyle(e).transitionDuration") == "0s"
    tab_to(visitor.page.get_by_role("radio", name="ID3"))
    visitor.press("ArrowRight")
    visitor.press("Enter")
    visitor.wait_for_link("algorithm=c45")


CONTROLS = [  # with how often each kind is tried
    (".st-key-header a", 3),
    (".st-key-header [data-testid=stButtonGroup] button", 5),
    ("[data-testid=stButtonGroup] button", 2),
    ("[data-testid=stPopoverButton]", 2),
    ("[data-testid=stPopoverBody] :is(summary, [role=tab], [role=combobox], label:has(input))", 6),
    ("[role=combobox]", 4),
    ("[data-testid^=stNumberInputStep]:enabled", 2),
    ("[data-testid=stButton] button:enabled", 3),
    (".player :is([data-go], [data-act], [data-tab], [data-do=end], [data-do=next])", 4),
]
SLOW = re.compile("Titanic|cancer|Diabetes|Wines|Payments|泰坦|乳腺|糖尿|葡萄酒")
UNCOVERED = """(control) => {
  control.scrollIntoView({ block: "nearest", inline: "nearest" });
  const { x, y, width, height } = control.getBoundingClientRect();
  return control.contains(control.getRootNode().elementFromPoint(x + width / 2, y + height / 2));
}"""


def click_or_escape(visitor, control):
    """Escape closes the menu or dialog that covers a control."""
    if control.is_enabled() and control.evaluate(UNCOVERED):
        control.click()
    else:
        visitor.press("Escape")
    visitor.settle()


def wander(visitor, seed, moves):
    """Return the addresses that it saw."""
    choose, seen = random.Random(seed), set()
    visitor.settle()
    for _ in range(moves):
        kinds = [
            (visitor.page.locator(css).filter(visible=True), weight) for css, weight in CONTROLS
        ]
        kinds = [(controls, weight) for controls, weight in kinds if controls.count()]
        (controls,) = choose.choices(*zip(*kinds, strict=True))
        click_or_escape(visitor, controls.nth(choose.randrange(controls.count())))
        options = visitor.page.get_by_role("option").filter(has_not_text=SLOW, visible=True)
        if options.count():
            click_or_escape(visitor, options.nth(choose.randrange(options.count())))
        seen.add(visitor.page.url)
        assert not visitor.faults, visitor.page.url
    return seen


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.long
def test_a_wanderer_meets_no_exception(visit, seed):
    visitor = visit(("/?data=watermelon_3", "/prune?data=watermelon_2_missing&lang=zh")[seed % 2])
    assert len(wander(visitor, seed, 35)) > 8
