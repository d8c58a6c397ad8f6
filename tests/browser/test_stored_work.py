"""The browser keeps the work: through reloads, tabs, restarts and another machine."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.server import free_port, serve
from tests.browser.test_data_screen import downloaded, go, send, target_is, type_in_first_row
from tests.browser.visitor import TENNIS, Visitor

ROWS = [["age", "kind"], *([20 + i, "ab"[i > 6]] for i in range(12))]
STORED_FILES = """() => new Promise((resolve) => {
  indexedDB.open("dtree-lab").onsuccess = ({ target }) =>
    target.result.transaction("files").objectStore("files").count().onsuccess =
      (event) => resolve(event.target.result);
})"""


def tables(visitor):
    visitor.page.get_by_role("combobox", name="Table", exact=True).click()
    expect(visitor.page.get_by_role("option").first).to_be_visible()
    names = visitor.page.get_by_role("option").filter(has_text=".csv").all_text_contents()
    visitor.press("Escape")
    return sorted(names)


def test_an_edit_and_the_step_outlast_a_reload_a_new_tab_and_a_new_server(browser):
    port = free_port()
    with serve(port=port) as server:
        visitor = Visitor(browser, server).open("/data")
        send(visitor, ROWS)
        target_is(visitor, "kind")
        visitor.page.get_by_text("Edit", exact=True).click()
        type_in_first_row(visitor, "new")
        expect(visitor.page.locator(".balance")).to_contain_text("new")
        visitor.grow()
        visitor.kept()
        visitor.press("ArrowRight", 2)
        visitor.at(2)
        visitor.page.reload()
        visitor.at(2)
        visitor.press("ArrowRight")
        visitor.at(3)
        state = visitor.context.storage_state(indexed_db=True)
        visitor.context.close()
    with serve(port=port) as server, Visitor(browser, server, storage_state=state) as visitor:
        visitor.open("/").at(3)
        expect(visitor(".legend bdi")).to_have_text(["new", "a", "b"])


def test_a_page_left_open_goes_on_with_its_own_table_when_its_server_comes_back(browser):
    port = free_port()
    with serve(port=port) as server:
        visitor = Visitor(browser, server).open("/data")
        send(visitor, ROWS)
        target_is(visitor, "kind")
        visitor.grow()
        visitor.kept()
        visitor.press("ArrowRight")
        visitor.at(1)
        first = visitor.page.evaluate("dtreeKeeper.state.session")
    with serve(port=port):
        visitor.page.wait_for_function("(first) => dtreeKeeper.state.session !== first", arg=first)
        visitor.kept()
        visitor.at(1)
        visitor.press("End")
        expect(visitor(".headline")).to_contain_text("2 leaves")
        visitor.context.close()


@pytest.mark.long
def test_a_table_of_50_mb_is_kept(visit, tmp_path):
    numbers = np.random.default_rng(0).random((130_000, 21))
    pd.DataFrame(numbers).add_prefix("x").assign(y=numbers[:, 0] > 0.5).to_csv(
        path := tmp_path / "large.csv", index=False
    )
    assert path.stat().st_size > 50 * 2**20
    visitor = visit("/data?max_depth=1")
    visitor.upload(path)
    target_is(visitor, "y")
    visitor.kept()
    visitor.grow()
    visitor.press("ArrowRight", 2)
    visitor.at(2)
    visitor.page.reload()
    visitor.at(2)
    expect(visitor(".where")).to_contain_text("130000")


def test_two_tabs_add_to_each_others_work_and_removing_everything_empties_the_store(visit):
    visitor = visit("/data")
    visitor.kept()
    first = visitor.page
    second = visitor.new_tab().open("/data").page
    for page, name, rows in ((first, "a.csv", ROWS), (second, "b.csv", ROWS[:-1])):
        visitor.turn_to_tab(page)
        send(visitor, rows, name)
        target_is(visitor, "kind")
        visitor.kept()
    visitor.turn_to_tab(first)
    first.reload()
    expect(first.get_by_role("combobox", name="Table")).to_have_value("a.csv (12 rows)")
    assert tables(visitor) == ["a.csv (12 rows)", "b.csv (11 rows)"]
    assert first.evaluate(STORED_FILES) == 2

    visitor.button("Saved work").click()
    visitor.button("Remove everything").click()
    target_is(visitor, "PlayTennis")
    visitor.kept()
    assert first.evaluate(STORED_FILES) == 0
    visitor.button("Undo").click()
    target_is(visitor, "kind")
    visitor.kept()
    assert first.evaluate(STORED_FILES) == 2


def test_a_browser_that_will_not_store_says_so_and_its_file_opens_on_another(visit):
    visitor = visit("/data")
    visitor.kept()
    visitor.page.evaluate(
        """() => { IDBObjectStore.prototype.put = () => {
          throw new DOMException("Full", "QuotaExceededError"); }; }"""
    )
    send(visitor, ROWS)
    expect(visitor.page.get_by_text("would not store your work")).to_be_visible()
    visitor.grow()
    visitor.press("ArrowRight", 2)
    visitor.at(2)
    visitor.page.locator(".st-key-file-menu button").first.click()
    with visitor.page.expect_download() as download:
        visitor.page.get_by_test_id("stPopoverBody").get_by_text("Save the workspace").click()

    other = visit(f"{TENNIS}&lang=zh")
    other.open_file("workspace.dtree", download.value.path().read_bytes())
    other.at(2)
    expect(other(".legend bdi")).to_have_text(["a", "b"])


def test_what_is_typed_counts_whichever_control_is_clicked_next(visit):
    visitor = visit("/data")
    send(visitor, ROWS)
    target_is(visitor, "kind")
    visitor.choose("Use it as", "Bins with custom edges")
    visitor.page.get_by_role("textbox", name="Edges").fill("22, 29")
    go(visitor, "Grow")
    visitor.at(0)
    visitor.press("End")
    expect(visitor.player).to_contain_text("(22, 29]")

    go(visitor, "Data")
    visitor.page.get_by_text("Edit", exact=True).click()
    type_in_first_row(visitor, "first", enter=False)
    go(visitor, "Grow")
    expect(visitor(".legend bdi")).to_have_text(["first", "a", "b"])
    go(visitor, "Data")
    type_in_first_row(visitor, "second", enter=False)
    assert downloaded(visitor)[1] == ["20", "second"]


def test_a_typed_cell_is_applied_once_when_the_next_click_is_on_the_language(visit):
    visitor = visit("/data")
    send(visitor, ROWS)
    target_is(visitor, "kind")
    visitor.page.get_by_text("Edit", exact=True).click()
    for turn, language in enumerate(["中文", "English"] * 3):
        type_in_first_row(visitor, f"turn {turn}", enter=False)
        visitor.switch(language)
    assert downloaded(visitor)[1] == ["20", "turn 5"]
    assert "Traceback" not in visitor.server.output


def test_a_typed_setting_outlasts_an_instant_click_on_another_screen(visit):
    visitor = visit("/?data=iris&algorithm=cart")
    for depth, screen in ((2, "Prune"), (3, "Grow"), (4, "Prune")):
        visitor.settle()
        visitor.page.get_by_role("button", name="Settings").click()
        visitor.settle()
        visitor.page.get_by_role("spinbutton", name="Maximum depth").fill(str(depth))
        go(visitor, screen)
        expect(visitor.page).to_have_title(f"{screen} · DTree Lab")
        visitor.wait_for_link(f"max_depth={depth}")


def test_a_file_named_as_a_workspace_is_not_taken_for_a_table(visit):
    visitor = visit(TENNIS)
    visitor.open_file("w.dtree", b"notes")
    expect(visitor.page.get_by_text("This is not a workspace")).to_be_visible()
    visitor.at(0)


def test_the_link_is_what_is_on_screen(visit):
    visitor = visit(TENNIS)
    visitor.press("End")
    visitor.at(21)
    visitor("[data-set=by]").select_option("level")
    visitor.wait_for_link("by=level")
    visitor("[data-do=start]").click()
    visitor.at(0)
    visitor.press("PageDown", 3)
    expect(visitor.player).to_have_attribute("aria-busy", "false")
    other = visit(visitor.page.url.removeprefix(visitor.server.url))
    expect(other(".where")).to_have_text(visitor(".where").text_content())

    visitor.open("/compare?data=play_tennis")
    visitor.press("ArrowRight")
    visitor.at(1)
    assert visitor.link["step"] == "1"
