"""The example notebook in a real JupyterLab, and exported to HTML."""

import json
import shutil

import pytest
from nbconvert import HTMLExporter
from playwright.sync_api import expect

from dtree_core import fit
from dtree_core.export import notebook
from tests.browser.chromium import PROJECTOR
from tests.programs.jupyter import ROOT, jupyter_lab, run_all

EXAMPLE = ROOT / "examples/notebook.ipynb"


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    """A page on which the example has run, and the path of its saved copy."""
    folder = tmp_path_factory.mktemp("lab")
    shutil.copy(EXAMPLE, folder)
    with jupyter_lab(folder) as address, browser.new_context(viewport=PROJECTOR) as context:
        context.set_default_timeout(60_000)
        page = context.new_page()
        run_all(page, address(EXAMPLE.name))
        yield page, folder / EXAMPLE.name


def outputs(path):
    cells = json.loads(path.read_text("utf-8"))["cells"]
    return [output for cell in cells for output in cell.get("outputs", [])]


def check_keys_go_to_the_player_in_focus(page):
    first, second = (page.frame_locator(".dtree-player").nth(i).locator(".player") for i in (0, 1))
    first.locator(".headline").click()
    for key in ("ArrowRight", "ArrowDown", "Space", "a", "d", "d"):  # the last three are Jupyter's
        page.keyboard.press(key)
    expect(first).to_have_attribute("data-step", "3")
    page.locator(".dtree-player").nth(1).scroll_into_view_if_needed()
    expect(second).to_have_attribute("data-step", "0")
    second.locator(".headline").click()
    page.keyboard.press("ArrowRight")
    expect(second).to_have_attribute("data-step", "1")
    expect(first).to_have_attribute("data-step", "3")
    for size in ("Width", "Height"):  # it fits its cell
        assert second.evaluate(f"document.documentElement.scroll{size} <= inner{size}")


def test_the_example_is_stored_without_outputs():
    assert outputs(EXAMPLE) == []


def test_the_example_runs_without_errors_or_warnings(lab):
    _, path = lab
    kinds = [output.get("name", output["output_type"]) for output in outputs(path)]
    assert kinds == ["display_data", "display_data", "stdout"]


def test_keys_reach_one_player_and_not_jupyter(lab):
    page, _ = lab
    count_cells = "jupyterapp.shell.currentWidget.content.widgets.length"
    before = page.evaluate(count_cells)
    page.evaluate("jupyterapp.shell.currentWidget.content.scrollToItem(1).then(() => null)")
    check_keys_go_to_the_player_in_focus(page)
    assert page.evaluate(count_cells) == before


def test_the_players_work_in_exported_html_with_no_network(lab, browser):
    _, path = lab
    html, _ = HTMLExporter().from_filename(path)
    path.with_suffix(".html").write_text(html, "utf-8")
    with browser.new_context(viewport=PROJECTOR, offline=True) as context:
        page = context.new_page()
        page.goto(path.with_suffix(".html").as_uri())
        check_keys_go_to_the_player_in_focus(page)


def test_a_large_trees_player_passes_over_the_steps_that_it_lacks(browser, monkeypatch):
    monkeypatch.setattr(notebook, "MAX_FRAMES", 8)
    model = fit("iris")
    root_split = str(model.tree.root.last_step)
    with browser.new_context(viewport=PROJECTOR) as context:
        page = context.new_page()
        page.set_content(model.show().html)
        player = page.frame_locator(".dtree-player").locator(".player")
        scrubber = player.locator(".scrubber input")
        last = scrubber.get_attribute("max")
        scrubber.fill(str(int(last) - 1))
        expect(player).to_have_attribute("data-step", str(int(root_split) + 1))  # the first leaf
        page.keyboard.press("ArrowRight")
        expect(player).to_have_attribute("data-step", last)
