"""The manual's examples run, and its links and pictures lead somewhere."""

import re
import shlex
import textwrap
from pathlib import Path
from urllib.parse import parse_qsl

import pytest
from click.testing import CliRunner

from docs.screenshots import IMAGES, PICTURES
from dtree_core.cli import main
from dtree_core.teaching.lesson_files import OWN_FOLDER, lesson_files
from dtree_core.ui.state.link import PARTS
from dtree_core.ui.state.opening_link import open_link
from dtree_core.ui.state.workspace import Workspace

ROOT = Path(__file__).parents[1]
PAGES = [
    *sorted(ROOT.glob("README*.md")),
    *sorted((ROOT / "docs").rglob("*.md")),
    ROOT / "datasets/README.md",
]


def name(page):
    return page.relative_to(ROOT).as_posix()


def links(page):
    """The file and the anchor of each link or picture, but for those on the web."""
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8"))
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in found]


def anchors(page):
    """As GitHub makes them from the headings."""
    prose = re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.S)
    headings = re.findall(r"^#+ (.+)", prose, re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.S)


def commands(page):
    """But for those that start the app, which the tests of installing and sharing cover."""
    lines = (
        shlex.split(x, comments=True) for block in blocks(page, "sh") for x in block.splitlines()
    )
    return [
        line[1:] for line in lines if line[:1] == ["dtree"] and line[1:2] not in ([], ["serve"])
    ]


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python") or commands(p)], ids=name)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv(OWN_FOLDER, "")  # so that a command's change to it is undone
    Path("my-lessons").mkdir()
    Path("class.csv").write_text("ID\n1001\n1002\n")
    for lesson in blocks(page, "toml"):
        Path("my-lessons/wind.toml").write_text(lesson, "utf-8")
    names = {"__name__": "__main__"}  # an example may use what an earlier one defined
    for example in blocks(page, "python"):
        exec(textwrap.dedent(example), names)
    for arguments in commands(page):
        result = CliRunner().invoke(main, arguments)
        assert result.exit_code == 0, (arguments, result.output)


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_into_the_app_are_followed_whole(page):
    for query in re.findall(r"[ `]/\w*\?([\w=&,.:-]+)", page.read_text("utf-8")):
        link = dict(parse_qsl(query))
        assert link.pop("lesson", "NAME") in ("NAME", *lesson_files())
        assert set(link) <= {"data", *PARTS}
        assert open_link(Workspace.first("en"), link, None).notes == []


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_to_files_and_headings(page):
    assert [path for path, _ in links(page) if not path.exists()] == []
    assert [(path, part) for path, part in links(page) if part and part not in anchors(path)] == []


def test_the_readmes_link_to_every_page_in_their_language():
    pages = set((ROOT / "docs").rglob("*.md"))
    english = {page for page in pages if not page.name.endswith(".zh.md")}
    translated = {page for page in english if page.with_suffix(".zh.md") in pages}
    assert english <= {path for path, _ in links(ROOT / "README.md")}
    assert pages - translated <= {path for path, _ in links(ROOT / "README.zh.md")}


def test_the_pictures_shown_and_stored_are_those_that_the_script_makes():
    shown = {
        (page.parent / path).resolve()
        for page in PAGES
        for path in re.findall(r"!\[[^\]]*\]\(([^)]+)\)", page.read_text("utf-8"))
    }
    assert shown == set(IMAGES.iterdir()) == {IMAGES / f"{each}.png" for each in PICTURES}
