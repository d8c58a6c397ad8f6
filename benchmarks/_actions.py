"""Timing a click or a jump in the browser."""

from playwright.sync_api import Page

from benchmarks.starting import STEPPED

PAUSE_MS = 700
# Milliseconds from an action to the end of the first paint after the player shows something new.
TIMED = """async (player, { act, target }) => {
  const state = () => `${player.player.id} ${player.dataset.step}`, before = state();
  const start = performance.now();
  if (act === "click") target.click();
  else Object.assign(player.querySelector(".scrubber input"), { value: target }).onchange();
  while (state() === before) {
    if (performance.now() > start + 30000) throw new Error(`Stuck at ${before}`);
    await new Promise(requestAnimationFrame);
  }
  await new Promise((painted) => setTimeout(painted));
  return performance.now() - start;
}"""


def timed(page: Page, act: str, target: object) -> float:
    page.wait_for_timeout(PAUSE_MS)
    return page.get_by_test_id("player").evaluate(TIMED, {"act": act, "target": target})


def iris_settings(page: Page, url: str) -> list[float]:
    """Each is new to the server, as each jump is."""
    times = []
    for depth in (3, 4, 5):
        page.goto(f"{url}/?data=iris&algorithm=id3&max_depth={depth}")
        page.wait_for_function(STEPPED % 0)
        for name in ("C4.5", "CART"):
            button = page.get_by_test_id("stButtonGroup").get_by_text(name, exact=True)
            times.append(timed(page, "click", button.element_handle()))
    return times
