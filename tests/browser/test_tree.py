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


def places(me):
    return me(".tree").evaluate(PLACES)


def test_no_node_moves_between_steps(visit):
    me, seen = visit(TENNIS).settle(), {}
    for step in range(22):
        me.at(step)
        for node, place in places(me).items():
            assert seen.setdefault(node, place) == place, f"node {node} at step {step}"
        me.press("ArrowRight")
    assert len(seen) == 8


def test_clicking_a_node_goes_to_its_steps(visit):
    me = visit(f"{TENNIS}&step=21")
    me("[data-node='1'] .card:visible").click(position={"x": 8, "y": 8})
    me.at(6)
    expect(me(".where")).to_contain_text("Outlook = Sunny")


def test_folding_hides_a_subtree_and_keeps_the_step(visit):
    me = visit(f"{TENNIS}&step=21")
    for shown in (6, 8):
        me("[data-node='1'] .fold").click()
        expect(me(".node:visible")).to_have_count(shown)
        me.at(21)


def test_the_tree_zooms_pans_and_fits_again(visit):
    me = visit(f"{TENNIS}&step=21")
    me.settle()
    fitted = places(me)
    me.do("zoomIn")
    zoomed = places(me)["1"]
    assert zoomed["scale"] > fitted["1"]["scale"]
    me.page.mouse.move(zoomed["x"], zoomed["y"] + 40)
    me.page.mouse.down()
    me.page.mouse.move(zoomed["x"] + 60, zoomed["y"] + 70, steps=3)
    me.page.mouse.up()
    assert places(me)["1"] == zoomed | {"x": zoomed["x"] + 60, "y": zoomed["y"] + 30}
    me.at(21)  # a drag that starts on a node is not a click
    me.do("zoomOut")
    assert places(me)["1"]["scale"] < zoomed["scale"]
    me.do("fit")
    assert places(me) == fitted
