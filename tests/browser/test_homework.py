"""A whole round of homework: the set is made in the app, answered from disk, and marked."""

import re
import zipfile

from playwright.sync_api import expect

from tests.homework.commands import read_csv, run
from tests.homework.students import Solver

IDS = [f"0{2024000 + n}" for n in range(120)]
MINUTE = 60_000


def fill(page, form):
    for box, text in form.items():
        field = page.locator(f'[name="{box}"]')
        if box in ("winner", "prediction", "pruning.verdict"):
            page.locator(f'[name="{box}"][value="{text}"]').check()
        elif field.evaluate("field => field.tagName") == "SELECT":
            field.select_option(text)
        else:
            field.fill(text)


def n_pages(page):
    return len(re.findall(rb"/Type /Page\b", page.pdf(prefer_css_page_size=True)))


def test_a_round_of_homework(visit, from_disk, tmp_path):
    teacher = visit("/practise?data=play_tennis&algorithm=id3")
    teacher.button("Homework").click()
    roster = {
        "name": "class.csv",
        "mimeType": "text/csv",
        "buffer": "\n".join(["ID", *IDS]).encode(),
    }
    teacher.settle().page.locator("[class*=st-key-roster] input").set_input_files(roster)
    expect(teacher.page.get_by_text("class.csv: 120 students")).to_be_visible()
    teacher.settle().button("Make the set").click()
    expect(teacher.button("Download the set")).to_be_visible(timeout=MINUTE)
    with teacher.page.expect_download(timeout=MINUTE) as started:
        teacher.button("Download the set").click()
    started.value.save_as(tmp_path / "homework.zip")
    zipfile.ZipFile(tmp_path / "homework.zip").extractall(tmp_path)

    pages = [(tmp_path / "sheets" / f"{id}.html").read_text("utf-8") for id in IDS]
    solvers = [Solver(page, "id3") for page in pages]
    assert len({tuple(sorted(solver.rows)) for solver in solvers}) == 120
    for line, solver in zip(
        read_csv((tmp_path / "key.csv").read_text("utf-8")), solvers, strict=True
    ):
        assert line["root"] == solver.names[solver.root.split.column]
        assert int(line["splits"]) == sum(bool(node.children) for node in solver.root.walk()) == 3

    files = []
    ways = (Solver.right, Solver.with_natural_logarithms, Solver.wrong)
    for id, solver, answer in zip(IDS, solvers, ways, strict=False):
        page = from_disk(tmp_path / "sheets" / f"{id}.html")
        fill(page, answer(solver))
        page.reload()
        assert n_pages(page) <= 2
        with page.expect_download() as started:
            page.get_by_role("button", name="Save answer file").click()
        files.append(tmp_path / started.value.suggested_filename)
        started.value.save_as(files[-1])

    # On another computer, a student opens their own file, and nobody else's.
    page.evaluate("localStorage.clear()")
    page = from_disk(tmp_path / "sheets" / f"{IDS[0]}.html")
    page.locator("#file").set_input_files(files[1])
    expect(page.get_by_role("status")).to_contain_text("not an answer file of this sheet")
    page.locator("#file").set_input_files(files[0])
    expect(page.locator("[name=tree]")).to_have_value(solvers[0].right()["tree"])

    teacher.page.reload()
    teacher.settle().button("Homework").click()
    teacher.settle().switch("Mark answers")
    box = teacher.settle().page.locator("[class*=st-key-answers] input")
    box.set_input_files([*files, tmp_path / "homework.zip"])
    expect(teacher.page.get_by_text("3 of 120 students marked")).to_be_visible()
    expect(teacher.page.locator(".overview figure")).to_contain_text("Natural log")
    lines = read_csv(teacher.download("Marks (CSV)").decode())
    assert [line["total"] for line in lines] == ["20", "19", "0", *[""] * 117]
    by_command = read_csv(run("mark", tmp_path, *files).stdout)
    assert [x | {"file": ""} for x in by_command] == [x | {"file": ""} for x in lines]
