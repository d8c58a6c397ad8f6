"""The drawing of the tree. Node 1 of play tennis is Outlook = Sunny."""

import re
from itertools import groupby

import pytest
from playwright.sync_api import expect

from dtree_core import fit
from tests.browser.visitor import TENNIS

TITANIC = "/?data=titanic&algorithm=cart"

# Where each node that has appeared is on screen, once the camera has come to rest.
PLACES = """async (tree) => {
  await new Promise(requestAnimationFrame);
  await Promise.allSettled(tree.getAnimations({ subtree: true }).map((a) => a.finished));
  const nodes = [...tree.querySelectorAll(".node:not([data-state=hidden])")];
  return Object.fromEntries(nodes.map((n) => {
    const { e, f, a } = n.getScreenCTM();
    return [n.dataset.node, { x: Math.round(e), y: Math.round(f), scale: +a.toFixed(3) }];
  }));
}"""


def places(visitor):
    return visitor(".tree").evaluate(PLACES)


def test_no_node_moves_between_steps(visit):
    visitor, seen = visit(TENNIS).settle(), {}
    for step in range(22):
        visitor.at(step)
        for node, place in places(visitor).items():
            assert seen.setdefault(node, place) == place, f"node {node} at step {step}"
        visitor.press("ArrowRight")
    assert len(seen) == 8


def test_clicking_a_node_goes_to_its_steps(visit):
    visitor = visit(f"{TENNIS}&step=21")
    visitor("[data-node='1'] .card:visible").click(position={"x": 8, "y": 8})
    visitor.at(6)
    expect(visitor(".where")).to_contain_text("Outlook = Sunny")


def test_folding_hides_a_subtree_and_keeps_the_step(visit):
    visitor = visit(f"{TENNIS}&step=21")
    for shown in (6, 8):
        visitor("[data-node='1'] .fold").click()
        expect(visitor(".node:visible")).to_have_count(shown)
        visitor.at(21)


def test_the_tree_zooms_pans_and_fits_again(visit):
    visitor = visit(f"{TENNIS}&step=21")
    visitor.settle()
    fitted = places(visitor)
    visitor.do("zoomIn")
    zoomed = places(visitor)["1"]
    assert zoomed["scale"] > fitted["1"]["scale"]
    visitor.page.mouse.move(zoomed["x"], zoomed["y"] + 40)
    visitor.page.mouse.down()
    visitor.page.mouse.move(zoomed["x"] + 60, zoomed["y"] + 70, steps=3)
    visitor.page.mouse.up()
    assert places(visitor)["1"] == zoomed | {"x": zoomed["x"] + 60, "y": zoomed["y"] + 30}
    visitor.at(21)  # a drag that starts on a node is not a click
    visitor.do("zoomOut")
    assert places(visitor)["1"]["scale"] < zoomed["scale"]
    visitor.do("fit")
    assert places(visitor) == fitted


# What is wrong with the bands on screen: marks outside the panel, and labels that cover something.
FAULTS = """(tree) => {
  const boxes = (css) => [...tree.querySelectorAll(css)]
    .filter((e) => getComputedStyle(e).display !== "none")
    .map((e) => (e.firstElementChild ?? e).getBoundingClientRect());
  const [labels, marks] = [boxes(".scene .label"), boxes(".leaf:not(.ghost)")];
  const panel = tree.getBoundingClientRect();
  const reaches = (a, b) => a.left + 1 < b.right && a.top + 1 < b.bottom;
  const meet = (a, b) => a !== b && reaches(a, b) && reaches(b, a);
  const holds = (a, b) => a.left <= b.left && a.right >= b.right;
  const inside = (a) => holds(panel, a) && a.top >= panel.top && a.bottom <= panel.bottom;
  return {
    outside: [...labels, ...marks].filter((box) => !inside(box)).length,
    covering: labels.filter((a) => [...labels, ...marks].some((b) => meet(a, b))).length,
    marks: marks.length,
    labelled: labels.length > 0,
  };
}"""


@pytest.mark.parametrize("size", [(390, 760), (1280, 720), (1920, 1080)])
def test_every_leaf_of_a_large_tree_is_in_sight_and_no_label_covers_one(visit, size):
    visitor = visit(f"{TITANIC}&step=9999")
    visitor.page.set_viewport_size({"width": size[0], "height": size[1]})
    visitor.settle()
    expect(visitor(".headline")).to_contain_text("189 leaves")
    faults = visitor(".tree").evaluate(FAULTS)
    assert faults == {"outside": 0, "covering": 0, "marks": 189, "labelled": True}


def test_a_tree_of_hundreds_of_leaves_has_a_dot_for_each_that_has_grown(visit):
    tree, visitor = fit("diabetes").tree, visit("/?data=diabetes&algorithm=cart")
    for step in (3000, 500, 5265):
        visitor(".scrubber input").fill(str(step))
        visitor.at(step)
        dots = visitor(".ends").evaluate_all("all => all.map(e => e.getAttribute('d')).join('')")
        grown = sum(leaf.last_step <= step for leaf in tree.leaves())
        assert dots.count("M") + visitor(".scene .leaf:visible").count() == grown


def test_bands_grow_without_moving_and_a_click_goes_to_a_node(visit):
    visitor = visit(f"{TITANIC}&by=node&step=300").settle()
    first_leaf = visitor(".leaf:visible").first
    place, n_bands = first_leaf.bounding_box(), visitor(":is(.band, .twig):visible").count()
    visitor.press("ArrowRight", 12)
    visitor.settle()
    assert first_leaf.bounding_box() == place
    assert visitor(":is(.band, .twig):visible").count() > n_bands
    visitor(
        ".label:visible",
    ).filter(has_text="sex = female").click()
    visitor.at(0)


def test_asking_first_on_the_bands_shows_the_node_and_not_its_split(visit):
    visitor = visit(f"{TITANIC}&by=node").settle()
    visitor.press("h")
    visitor.press("ArrowRight")
    expect(visitor(".callout:visible")).to_contain_text("500 : 809")
    expect(visitor(".label:visible")).to_have_count(0)
    visitor.press("ArrowRight")
    expect(visitor(".label:visible").first).to_have_text("sex = female")


def test_a_long_formulas_deciding_line_is_in_sight(visit):
    visitor = visit("/?data=titanic&like=weka&step=47").settle()
    expect(visitor(".working:visible .strong")).to_be_in_viewport(ratio=0.95)


def test_zooming_passes_through_the_levels_and_an_overview_shows_the_place(visit):
    visitor, levels = visit("/prune?data=noisy&algorithm=cart").settle(), []
    for action in ["zoomIn"] * 5 + ["zoomOut"] * 8:
        levels.append(level := visitor(".tree").get_attribute("data-level"))
        expect(visitor(".in-view")).to_be_visible(visible=level != "bands")
        visitor.do(action)
    assert [level for level, _ in groupby(levels)] == [
        "bands",
        "compact",
        "boxes",
        "compact",
        "bands",
    ]


def test_titanic_is_pruned_in_about_ten_presses_counted_from_zero(visit):
    visitor = visit("/prune?data=titanic&algorithm=cart").settle()
    expect(visitor(".count")).to_contain_text("0 /")
    left = [visitor(".leaf:not(.ghost):visible").count()]
    while "finished" not in visitor(".headline").inner_text():
        visitor.press("ArrowRight")
        left.append(visitor.settle()(".leaf:not(.ghost):visible").count())
    assert 8 <= len(left) - 1 <= 12
    assert left[0] == 189 and left[-2] == 1 and left[-1] in left[:-1]
    assert left[:-1] == sorted(set(left), reverse=True)


def test_every_drifted_node_is_ringed(visit):
    visitor = visit("/use?data=noisy&algorithm=cart&view=drift").settle()
    visitor.page.get_by_role("slider").first.press("End")
    said = visitor.page.get_by_text("outlined")
    expect(said).to_be_visible()
    n = int(re.search(r"\d+", visitor.settle() and said.inner_text())[0])
    assert n > 6
    expect(visitor(".ring:visible")).to_have_count(n)
