"""Drive the real app and write demo.gif. Run it with `make demo`."""

from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from PIL import Image

from tests.browser.chromium import launch
from tests.browser.server import serve
from tests.browser.visitor import TENNIS, Visitor

GIF = Path(__file__).with_name("demo.gif")
MOST_BYTES = 1_500_000
# The steps shown, and the milliseconds that each stays.
TENNIS_STEPS = {0: 1500, 1: 2200, 2: 1000, 3: 1000, 4: 1000, 5: 1800, 7: 1000, 8: 1400, 10: 1000}
TENNIS_STEPS |= {13: 800, 17: 1200, 21: 2000}
PETAL_LENGTHS = ("5.5", "4.8", "4.2", "3.6")


def script(visitor: Visitor) -> Iterator[int]:
    """Yield how long to show the screen, each time that it is worth showing."""
    visitor.open(TENNIS)
    for step in range(max(TENNIS_STEPS) + 1):
        visitor.indices(step)
        if step in TENNIS_STEPS:
            yield TENNIS_STEPS[step]
        visitor.press("ArrowRight")
    visitor.open("/?data=iris&algorithm=cart&step=3")
    for length in PETAL_LENGTHS:
        before = visitor.player.get_attribute("data-address")
        visitor("[data-try]").fill(length)
        visitor.press("Enter")
        visitor.page.wait_for_selector(f".player:not([data-address='{before}'])")
        yield 900
    visitor.page.get_by_role("button", name="Best", exact=True).click()
    visitor.indices(3)
    yield 3000


def main() -> None:
    shots, durations = [], []
    with serve() as server, launch() as browser, Visitor(browser, server) as visitor:
        for duration in script(visitor):
            visitor.page.wait_for_load_state("networkidle")
            shots.append(Image.open(BytesIO(visitor.page.screenshot(animations="disabled"))))
            durations.append(duration)
    # With one palette for all, a frame stores only the pixels that changed.
    width, height = shots[0].size
    strip = Image.new("RGB", (width, height * len(shots)))
    for i, shot in enumerate(shots):
        strip.paste(shot, (0, height * i))
    strip = strip.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=1)
    first, *rest = (strip.crop((0, y, width, y + height)) for y in range(0, strip.height, height))
    first.save(GIF, save_all=True, append_images=rest, duration=durations, loop=0, optimize=True)
    size = GIF.stat().st_size
    print(f"{GIF.name}: {len(shots)} frames, {size / 1e6:.2f} MB")
    if size > MOST_BYTES:
        raise SystemExit(f"That is over {MOST_BYTES / 1e6} MB. Show fewer steps.")


if __name__ == "__main__":
    main()
