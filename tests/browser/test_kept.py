"""The browser keeps the work: through reloads, tabs, restarts and another machine."""

import numpy as np
import pandas as pd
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


def tables(me):
    me.page.get_by_role("combobox", name="Table", exact=True).click()
    expect(me.page.get_by_role("option").first).to_be_visible()
    names = me.page.get_by_role("option").filter(has_text=".csv").all_text_contents()
    me.press("Escape")
    return sorted(names)


def test_an_edit_and_the_step_outlast_a_reload_a_new_tab_and_a_new_server(browser):
    port = free_port()
    with serve(port=port) as server:
        me = Visitor(browser, server).open("/data")
        send(me, ROWS)
        target_is(me, "kind")
        me.page.get_by_text("Edit", exact=True).click()
        type_in_first_row(me, "new")
        expect(me.page.locator(".balance")).to_contain_text("new")
        me.grow()
        me.kept()
        me.press("ArrowRight", 2)
        me.at(2)
        me.page.reload()
        me.at(2)
        me.press("ArrowRight")
        me.at(3)
        state = me.context.storage_state(indexed_db=True)
        me.context.close()
    with serve(port=port) as server, Visitor(browser, server, storage_state=state) as me:
        me.open("/").at(3)
        expect(me(".legend bdi")).to_have_text(["new", "a", "b"])


def test_a_page_left_open_goes_on_with_its_own_table_when_its_server_comes_back(browser):
    port = free_port()
    with serve(port=port) as server:
        me = Visitor(browser, server).open("/data")
        send(me, ROWS)
        target_is(me, "kind")
        me.grow()
        me.kept()
        me.press("ArrowRight")
        me.at(1)
        first = me.page.evaluate("dtreeKeeper.state.session")
    with serve(port=port):
        me.page.wait_for_function("(first) => dtreeKeeper.state.session !== first", arg=first)
        me.kept()
        me.at(1)
        me.press("End")
        expect(me(".headline")).to_contain_text("2 leaves")
        me.context.close()


def test_a_table_of_50_mb_is_kept(visit, tmp_path):
    numbers = np.random.default_rng(0).random((130_000, 21))
    pd.DataFrame(numbers).add_prefix("x").assign(y=numbers[:, 0] > 0.5).to_csv(
        path := tmp_path / "large.csv", index=False
    )
    assert path.stat().st_size > 50 * 2**20
    me = visit("/data?max_depth=1")
    me.upload(path)
    target_is(me, "y")
    me.kept()
    me.grow()
    me.press("ArrowRight", 2)
    me.at(2)
    me.page.reload()
    me.at(2)
    expect(me(".where")).to_contain_text("130000")


def test_two_tabs_add_to_each_others_work_and_removing_everything_empties_the_store(visit):
    me = visit("/data")
    me.kept()
    first = me.page
    second = me.new_tab().open("/data").page
    for page, name, rows in ((first, "a.csv", ROWS), (second, "b.csv", ROWS[:-1])):
        me.turn_to_tab(page)
        send(me, rows, name)
        target_is(me, "kind")
        me.kept()
    me.turn_to_tab(first)
    first.reload()
    expect(first.get_by_role("combobox", name="Table")).to_have_value("a.csv (12 rows)")
    assert tables(me) == ["a.csv (12 rows)", "b.csv (11 rows)"]
    assert first.evaluate(STORED_FILES) == 2

    me.button("Kept here").click()
    me.button("Remove everything").click()
    target_is(me, "PlayTennis")
    me.kept()
    assert first.evaluate(STORED_FILES) == 0
    me.button("Undo").click()
    target_is(me, "kind")
    me.kept()
    assert first.evaluate(STORED_FILES) == 2


def test_a_browser_that_will_not_store_says_so_and_its_file_opens_on_another(visit):
    me = visit("/data")
    me.kept()
    me.page.evaluate(
        """() => { IDBObjectStore.prototype.put = () => {
          throw new DOMException("Full", "QuotaExceededError"); }; }"""
    )
    send(me, ROWS)
    expect(me.page.get_by_text("would not store your work")).to_be_visible()
    me.grow()
    me.press("ArrowRight", 2)
    me.at(2)
    me.page.locator(".st-key-file-menu button").first.click()
    with me.page.expect_download() as download:
        me.page.get_by_test_id("stPopoverBody").get_by_text("Save the workspace").click()

    other = visit(f"{TENNIS}&lang=zh")
    other.open_file("workspace.dtree", download.value.path().read_bytes())
    other.at(2)
    expect(other(".legend bdi")).to_have_text(["a", "b"])


def test_what_is_typed_counts_whichever_control_is_clicked_next(visit):
    me = visit("/data")
    send(me, ROWS)
    target_is(me, "kind")
    me.choose("Use it as", "Bins between my edges")
    me.page.get_by_role("textbox", name="Edges").fill("22, 29")
    go(me, "Grow")
    me.at(0)
    me.press("End")
    expect(me.player).to_contain_text("(22, 29]")

    go(me, "Data")
    me.page.get_by_text("Edit", exact=True).click()
    type_in_first_row(me, "first", enter=False)
    go(me, "Grow")
    expect(me(".legend bdi")).to_have_text(["first", "a", "b"])
    go(me, "Data")
    type_in_first_row(me, "second", enter=False)
    assert downloaded(me)[1] == ["20", "second"]


def test_a_typed_cell_is_applied_once_when_the_next_click_is_on_the_language(visit):
    me = visit("/data")
    send(me, ROWS)
    target_is(me, "kind")
    me.page.get_by_text("Edit", exact=True).click()
    for turn, language in enumerate(["中文", "English"] * 3):
        type_in_first_row(me, f"turn {turn}", enter=False)
        me.switch(language)
    assert downloaded(me)[1] == ["20", "turn 5"]
    assert "Traceback" not in me.server.output


def test_a_typed_setting_outlasts_an_instant_click_on_another_screen(visit):
    me = visit("/?data=iris&algorithm=cart")
    for depth, screen in ((2, "Prune"), (3, "Grow"), (4, "Prune")):
        me.settle()
        me.page.get_by_role("button", name="Settings").click()
        me.settle()
        me.page.get_by_role("spinbutton", name="Greatest depth").fill(str(depth))
        go(me, screen)
        expect(me.page).to_have_title(f"{screen} · DTree Lab")
        me.wait_for_link(f"max_depth={depth}")


def test_a_file_named_as_a_workspace_is_not_taken_for_a_table(visit):
    me = visit(TENNIS)
    me.open_file("w.dtree", b"notes")
    expect(me.page.get_by_text("This is not a workspace")).to_be_visible()
    me.at(0)


def test_the_link_is_what_is_on_screen(visit):
    me = visit(TENNIS)
    me.press("End")
    me.at(21)
    me("[data-set=by]").select_option("level")
    me.wait_for_link("by=level")
    me("[data-do=start]").click()
    me.at(0)
    me.press("PageDown", 3)
    expect(me.player).to_have_attribute("aria-busy", "false")
    other = visit(me.page.url.removeprefix(me.server.url))
    expect(other(".where")).to_have_text(me(".where").text_content())

    me.open("/compare?data=play_tennis")
    me.press("ArrowRight")
    me.at(1)
    assert me.link["step"] == "1"
