"""The drawing of the tree. Node 1 of play tennis is Outlook = Sunny."""

from playwright.sync_api import expect

from tests.browser.visitor import TENNIS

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
