"""The app and a replay in Firefox and in WebKit, which is Safari's engine."""

import pytest

from dtree_core.api import fit
from tests.browser.server import serve
from tests.browser.visitor import TENNIS
from tests.programs import browsers

STEP = 'one(".player")?.dataset.step'
# The leaf marks that have a size and lie inside the tree's panel.
LEAVES_IN_SIGHT = """all(".leaf > path").filter((leaf) => {
  const mark = leaf.getBoundingClientRect(), panel = one(".tree").getBoundingClientRect();
  return mark.width > 2 && mark.height > 2 && getComputedStyle(leaf).visibility === "visible"
    && mark.left >= panel.left && mark.right <= panel.right
    && mark.top >= panel.top && mark.bottom <= panel.bottom;
}).length"""
# Each text that is shown in a node, and whether it is inside the node's box.
NODE_TEXTS = """all(".node .face:has(.card) > text").flatMap((text) => {
  const own = text.getBoundingClientRect();
  const box = text.parentNode.querySelector(".card").getBoundingClientRect();
  const fits = own.left >= box.left - 1 && own.right <= box.right + 1
    && own.top >= box.top - 1 && own.bottom <= box.bottom + 1;
  return getComputedStyle(text.parentNode).display === "none" ? [] : [[text.textContent, fits]];
})"""


@pytest.fixture(scope="module")
def server():
    with serve() as server:
        yield server
        assert "Traceback" not in server.output


@pytest.fixture(scope="module", params=[browsers.firefox, browsers.webkit])
def running(request, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("home")) as browser:
        yield browser


@pytest.fixture
def tab(running):
    """Any script error fails the test."""
    yield running
    assert running.errors() == []


def step_to_outlooks_gain(tab):
    tab.expect(STEP, "0")
    for key, step in [("ArrowRight", "1"), ("ArrowRight", "2"), ("ArrowLeft", "1")]:
        tab.press(key)
        tab.expect(STEP, step)
    assert tab.read('one(".board .current th").textContent').strip().startswith("Outlook")
    assert tab.read('one(".board .current [data-measure=gain]").textContent') == "0.247"
    # Without MathML, the two numbers of a fraction would stand side by side.
    fraction = 'all("mfrac").find((fraction) => fraction.getBoundingClientRect().height)'
    over, under = tab.read(f"[...{fraction}.children].map((n) => n.getBoundingClientRect())")
    assert over["height"] > 5 and under["height"] > 5 and under["top"] - over["top"] > 8


def test_the_app_steps_with_the_arrow_keys(tab, server):
    tab.open(server.url + TENNIS)
    step_to_outlooks_gain(tab)


def test_a_large_tree_shows_every_leaf(tab, server):
    tab.open(f"{server.url}/?data=titanic&algorithm=cart&step=99999")
    tab.expect(LEAVES_IN_SIGHT, 189)


def test_a_replay_steps_from_disk_and_its_texts_fit_their_boxes(tab, tmp_path):
    path = tmp_path / "replay.html"
    fit("play_tennis", algorithm="id3").export("replay", path)
    tab.open(path.as_uri())
    step_to_outlooks_gain(tab)
    tab.press("End")
    tab.expect(STEP, "21")
    texts = tab.read(NODE_TEXTS)
    assert len(texts) == 16  # a title and a caption for each of the eight nodes
    assert [text for text, fits in texts if not fits] == []


def test_script_errors_are_noticed(tab, tmp_path):
    path = tmp_path / "broken.html"
    path.write_text("""<script>onkeydown = () => {
      console.error("logged");
      setTimeout(() => (window.done = true), 100);
      throw Error("thrown");
    }</script>""")
    tab.open(path.as_uri())
    tab.press("x")
    tab.expect("window.done")
    assert len(tab.errors()) == 2
