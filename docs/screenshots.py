"""Remake the manual's pictures from the real app: `python -m docs.screenshots [NAME ...]`."""

import sys
import zipfile
from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from tests.browser.chromium import launch
from tests.browser.server import DTREE, serve
from tests.browser.visitor import Visitor
from tests.homework.students import Solver

IMAGES = Path(__file__).with_name("images")
TENNIS = "data=play_tennis&algorithm=id3"
MELONS = "data=watermelon_2&algorithm=id3&lang=zh"


class Picture(NamedTuple):
    link: str
    prepare: Callable[[Visitor], None] | None = None  # what to do once the link is open
    host: str = "127.0.0.1"


def answer(typed: str) -> Callable[[Visitor], None]:
    def type_it(visitor: Visitor) -> None:
        visitor.page.get_by_role("textbox").last.fill(typed)
        visitor.press("Enter")

    return type_it


def choose_wind(visitor: Visitor) -> None:
    visitor.switch("Wind")
    visitor.settle().button("Split here").click()


def export_picture(visitor: Visitor) -> None:
    visitor.export("SVG picture")


def share(visitor: Visitor) -> None:
    visitor.button("Share").click()


def vote(visitor: Visitor) -> None:
    """A class of 24 votes on the root's split."""
    address = visitor.open_room()
    visitor.button("Ask the class").click()
    visitor.button("Which split?").click()
    for choice in ["Outlook"] * 13 + ["Temperature"] + ["Humidity"] * 8 + ["Wind"] * 2:
        phone = visitor.context.browser.new_page()
        phone.goto(address)
        phone.get_by_role("button", name=choice).click()
    visitor.page.get_by_text("24 votes").wait_for()


def make_homework(visitor: Visitor) -> None:
    roster = "\n".join(["ID", *(str(2024001 + n) for n in range(12))]).encode()
    visitor.button("Homework").click()
    box = visitor.settle().page.locator("[class*=st-key-roster] input")
    box.set_input_files({"name": "class.csv", "mimeType": "text/csv", "buffer": roster})
    visitor.page.get_by_text("12 students").wait_for()
    visitor.settle().button("Make the set").click()
    visitor.page.locator("iframe").wait_for()


def mark_homework(visitor: Visitor) -> None:
    """The naive learner answers eleven of the sheets, in a few ways."""
    make_homework(visitor)
    with zipfile.ZipFile(BytesIO(visitor.download("Download the set"))) as archive:
        pages = [archive.read(x).decode() for x in archive.namelist() if x.startswith("sheets/")]
    right, with_ln = Solver.right, Solver.with_natural_logarithms
    ways = [right, with_ln, Solver.with_one_split, right, with_ln] * 2 + [Solver.wrong]
    files = []
    for n, (page, way) in enumerate(zip(pages, ways, strict=False)):
        solver = Solver(page, "id3")
        content = solver.answer_file(right(solver) | way(solver))
        files.append({"name": f"{n}.json", "mimeType": "text/plain", "buffer": content})
    visitor.switch("Mark answers")
    visitor.settle().page.locator("[class*=st-key-answers] input").set_input_files(files)
    visitor.page.locator(".overview").wait_for()


PICTURES = {
    "grow": Picture(f"/?{TENNIS}&step=8"),
    "bands": Picture("/?data=titanic&algorithm=cart&step=784"),
    "lesson": Picture("/?lesson=thresholds&step=7"),
    "prune": Picture("/prune?data=noisy&algorithm=cart&prune=cost-complexity&step=280"),
    "choose": Picture(f"/practise?{TENNIS}", choose_wind),
    "check": Picture(f"/practise?{TENNIS}&view=check", answer("0.171")),
    "homework": Picture(f"/practise?{TENNIS}", make_homework),
    "marks": Picture(f"/practise?{TENNIS}", mark_homework),
    "differences": Picture("/compare?data=play_tennis&rivals=id3,sklearn&view=differ"),
    "data": Picture("/data?data=penguins"),
    "rules": Picture("/use?data=penguins&algorithm=cart&max_depth=2&gaps=drop&view=rules"),
    "evaluate": Picture("/use?data=penguins&algorithm=cart&max_depth=2&gaps=drop&view=good"),
    "export": Picture(f"/?{TENNIS}", export_picture),
    "forest": Picture("/beyond?data=iris&view=forest&trees=20&row=71&step=5"),
    # Share appears only at an address other than the default. This one is still loopback.
    "share": Picture(f"/?{TENNIS}&step=21", share, host="127.0.0.2"),
    "vote": Picture(f"/?{TENNIS}", vote, host="127.0.0.2"),
    "grow-zh": Picture(f"/?{MELONS}&step=10"),
    "prune-zh": Picture("/?lesson=pruning&lang=zh&step=42"),
    "check-zh": Picture(f"/practise?{MELONS}&view=check", answer("0.075")),
    "differences-zh": Picture("/compare?data=watermelon_2&rivals=id3,c45&view=differ&lang=zh"),
}


def take(visitor: Visitor, picture: Picture) -> Image.Image:
    visitor.page.goto(visitor.server.url + picture.link)
    visitor.page.locator(".st-key-header").wait_for()
    visitor.settle()
    if picture.prepare:
        picture.prepare(visitor)
    visitor.page.mouse.move(0, 0)  # so that nothing is drawn as pointed at
    screenshot = Image.open(BytesIO(visitor.settle().page.screenshot())).convert("RGB")
    return screenshot.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1)


def main(names: list[str]) -> None:
    IMAGES.mkdir(exist_ok=True)
    with launch() as browser:
        for name in names or PICTURES:
            picture, path = PICTURES[name], IMAGES / f"{name}.png"
            with (
                serve(*DTREE, "--host", picture.host, host=picture.host) as server,
                Visitor(browser, server) as visitor,
            ):
                take(visitor, picture).save(path, optimize=True)
            print(f"{path.name}: {path.stat().st_size // 1000} kB")


if __name__ == "__main__":
    main(sys.argv[1:])
