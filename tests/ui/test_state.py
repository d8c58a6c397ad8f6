"""Work is kept, and no screen disturbs another."""

from dataclasses import replace

import pytest

from dtree_core import Refusal, fit
from dtree_core.data.editing import Edits
from dtree_core.data.reading.reader import Layout
from dtree_core.ui.state import source
from dtree_core.ui.state.choices import CELLS, TREE
from dtree_core.ui.state.source import ColumnUse
from tests.data.reading.sheets import ods_of_rows
from tests.ui.tabs import Browser

TENNIS = "/?data=play_tennis&algorithm=id3"
PAY = (
    "age,pay,y\n" + "".join(f"{20 + i},{i * 37 % 50},{'ab'[i > 11]}\n" for i in range(24))
).encode()


@pytest.fixture
def browser():
    return Browser()


def edit(tab, line, column, text):
    tab.session.change_source(
        lambda old: replace(old, edits=old.edits.then(Edits(((line, column, text),))))
    )
    return tab.run()


def names(tab):
    return [table.name for table in tab.session.workspace.tables if table.name]


def play_outlook(tab):
    return (
        tab.set("button_group", "column-", 0)
        .click(tab.session.tr("choose.split"))
        .click(tab.session.tr("choose.next"))
    )


@pytest.mark.parametrize("again", ["reload", "new tab"])
def test_an_edited_and_binned_table_is_on_the_same_step_again(browser, again):
    tab = edit(browser.open().upload("pay.csv", PAY), 2, 2, "new")
    tab.set("selectbox", "Use it as", "width").go("grow").step_to(3)
    other = browser.open(tab.address if again == "reload" else "/")
    assert other.session.data.classes == ("new", "a", "b")
    assert other.session.source.uses == (ColumnUse(0, "width", "4"),)
    assert (other.address, other.text) == (tab.address, tab.text)


def test_another_browser_gets_nothing_from_the_link(browser):
    other = Browser().open(browser.open().upload("pay.csv", PAY).address)
    assert other.session.source.sample == "play_tennis"
    assert "does not have" in other.app.toast[0].value


def test_a_game_outlasts_a_reload_and_a_change_of_settings(browser):
    tab = play_outlook(browser.open("/practise?data=play_tennis&algorithm=id3"))
    assert "1 of 1" in tab.text
    tab = browser.open(tab.address)
    assert "1 of 1" in tab.text
    assert "1 of 1" not in tab.set("button_group", "algorithm", "cart").text
    assert "1 of 1" in tab.click("↩ Back to my work").text
    assert "1 of 1" in tab.click(tab.session.tr("choose.restart")).click("Undo").text


def test_no_table_goes_to_make_room_and_names_stay(browser):
    tab = browser.open()
    for i in range(7):
        tab.upload("Pasted table", PAY + b"%d,1,a\n" % i)
    expected = ["Pasted table", *(f"Pasted table ({i})" for i in range(2, 8))]
    second = tab.session.workspace.tables[2].id
    assert names(tab.set("selectbox", "Table", second)) == expected
    assert tab.session.table.rows(24, 25) == [("1", "1", "a")]


def test_a_samples_column_settings_outlast_another_table(browser):
    tab = browser.open("/data?data=iris").set("selectbox", "Use it as", "off")
    tab.set("selectbox", "Table", "wine").set("selectbox", "Table", "iris")
    assert len(tab.session.data.features) == 3


def test_a_link_that_sets_aside_a_samples_settings_can_be_undone(browser):
    browser.open("/data?data=iris").set("selectbox", "Use it as", "off")
    tab = browser.open("/?data=iris")
    assert len(tab.session.data.features) == 4
    assert len(tab.click("Undo").session.data.features) == 3


def test_a_forests_tree_is_only_looked_at(browser):
    tab = browser.open("/beyond?data=play_tennis&algorithm=c45&max_depth=2&view=forest&step=7")
    options = tab.session.options
    tab.click("open-member")
    assert "member=7" in tab.address and "Tree 7 of the forest" in tab.text
    tab = browser.open(tab.address)
    assert "Tree 7 of the forest" in tab.text and tab.session.options == options
    assert "Tree 7 of 100" in tab.click("Back to the forest").text
    assert tab.go("practise", "check").session.options == options
    assert "5 No, 9 Yes" in tab.go("grow").text


def test_fuzzy_corners_stay_on_beyond(browser):
    tab = browser.open("/beyond?data=iris").set("text_input", "corners", "2, 3, 4.5, 5.5")
    assert tab.session.options.given() == {"algorithm": "id3"}
    assert browser.open(tab.address).widget("text_input", "corners").value == "2, 3, 4.5, 5.5"
    tab.click(tab.session.tr("beyond.grow"))
    assert tab.session.options.splits == "fuzzy"
    tab.go("practise").click(tab.session.tr("exercise.open"))
    assert tab.session.source.sample.startswith("exercise") and not tab.session.options.splits


def test_corners_are_taken_for_a_column_of_any_name(browser):
    tab = browser.open().upload("t.csv", PAY.replace(b"age", b'"dose; mg"')).go("beyond")
    tab.set("text_input", "corners", "25, 30")
    assert tab.widget("text_input", "corners").value == "25, 30" and not tab.app.toast
    assert "“9, x” is not" in tab.set("text_input", "corners", "9, x").toasts


def test_boosting_does_not_start_where_the_forest_ended(browser):
    tab = browser.open("/beyond?data=iris&view=forest&trees=5&step=5")
    assert "Round 1 of 5" in tab.set("button_group", "beyond-view", "boosting").text
    assert "Tree 5 of 5" in tab.set("button_group", "beyond-view", "forest").text


def test_typed_edges_are_used_or_refused_on_whichever_screen_comes_next(browser):
    tab = browser.open("/data?data=iris").set("selectbox", "Use it as", "edges")
    for typed, edges in (("5, 6", "5, 6"), ("five", "5, 6")):
        tab.go("data").widget("text_input", "edges").set_value(typed)
        assert tab.go("grow").session.source.uses == (ColumnUse(0, "edges", edges),)
    assert "five" in tab.app.toast[0].value


def test_a_sheets_correction_and_edits_outlast_another_sheet_and_another_header(browser):
    rows = [["x", "y"], ["p", "q"], *([i, "ab"[i % 2]] for i in range(6))]
    cell = '<table:table-cell office:value-type="string" office:string-value="{}"/>'.format
    rows = [f"<table:table-row>{cell(a)}{cell(b)}</table:table-row>" for a, b in rows]
    tab = browser.open().upload("book.ods", ods_of_rows("".join(rows), "".join(rows[1:])))
    edit(tab, 3, 1, "edited").set("number_input", "header", 2)
    tab.set("selectbox", "Sheet", "SS").set("selectbox", "Sheet", "S")
    assert tab.session.source.layout == Layout(sheet="S", header=2)
    assert (tab.session.table.names, tab.session.table.rows(0, 1)) == (
        ("p", "q"),
        [("0", "edited")],
    )


def test_no_option_is_left_over_for_a_table_that_it_does_not_fit(browser):
    tab = browser.open("/prune?data=iris&like=weka&raising=false")
    tab.set("selectbox", "Table", "regression_10")
    assert not tab.app.info and not Browser().open(tab.address).app.toast


def test_a_link_holds_a_weight_exactly_and_refuses_a_huge_limit(browser):
    tab = browser.open(f"{TENNIS}&class_weight=1.2345678,1&max_depth={'9' * 400}")
    assert "class_weight=1.2345678" in tab.address and "max\\_depth" in tab.app.toast[0].value


def test_the_row_form_shows_the_tables_row_whichever_are_held_out(browser):
    tab = browser.open("/use?data=iris&test_rows=1-50").set("number_input", "row", 51)
    tab.set("number_input", "cell-2", 9.0)
    assert tab.session[CELLS]
    tab.set("number_input", "row", 1)
    assert tab.widget("number_input", "cell-2").value == 1.4  # Fisher's first flower


def test_use_shows_the_tree_at_the_limit_last_seen_and_the_limit_stays(browser):
    tab = browser.open("/prune?data=titanic&algorithm=cart&view=limits")
    slider = tab.widget("select_slider", "cursor")
    place = next(i for i in range(len(slider.options)) if slider.format_func(i) == "6")
    tab.run(slider.set_value(place)).go("use")
    assert f"{fit('titanic', max_depth=6).n_leaves} leaves" in tab.app.caption[0].value
    assert tab.go("prune").widget("select_slider", "cursor").value == place


def test_two_tabs_keep_each_others_tables_and_their_own_places(browser):
    a, b = browser.open(), browser.open()
    a.upload("a.csv", PAY).go("grow").step_to(2)
    b.upload("b.csv", PAY + b"1,1,a\n")
    assert sorted(names(a.run().go("prune"))) == ["a.csv", "b.csv"] == sorted(names(browser.open()))
    assert (a.session.workspace.table.name, a.go("grow").session.step) == ("a.csv", "2")


def test_two_tabs_that_edit_one_table_at_once_keep_both_edits(browser):
    a = browser.open().upload("pay.csv", PAY)
    b = browser.open()
    edit(a, 2, 2, "from a")
    edit(b, 2, 2, "from b")
    assert (a.run().session.data.classes[0], b.session.data.classes[0]) == ("from a", "from b")
    assert sorted(names(browser.open())) == ["pay.csv", "pay.csv (2)"]
    assert "Both are kept" in b.toasts


def test_two_tabs_that_edit_different_cells_share_one_table(browser):
    a = browser.open().upload("pay.csv", PAY)
    b = browser.open()
    edit(a, 2, 0, "91")
    edit(b, 3, 0, "92")
    for tab in (a.run(), b.run(), browser.open()):
        assert names(tab) == ["pay.csv"]
        assert [row[0] for row in tab.session.table.rows(0, 3)] == ["91", "92", "22"]


def test_an_edit_in_another_tab_leaves_this_tabs_settings(browser):
    a = browser.open().upload("pay.csv", PAY)
    b = browser.open()
    a.session.set(algorithm="cart", max_depth=3)
    a.run()
    edit(b.run(), 2, 0, "91")
    assert a.run().session.options.given() == {"algorithm": "cart", "max_depth": 3}
    assert a.session.table.rows(0, 1)[0][0] == "91"


def test_a_game_can_be_returned_to_after_an_edit_which_stays(browser):
    rows = b"sky,y\n" + b"sun,a\nrain,b\n" * 3
    tab = play_outlook(browser.open().upload("t.csv", rows).go("practise"))
    assert "1 of 1" not in edit(tab, 2, 1, "b").text
    assert "1 of 1" in tab.click("↩ Back to my work").text
    edited = {table.name: bool(table.source.edits) for table in tab.session.workspace.tables}
    assert (edited["t.csv"], edited["t.csv (2)"]) == (True, False)


def test_a_game_on_a_sample_can_be_returned_to_after_columns_are_switched_off(browser):
    tab = play_outlook(browser.open("/practise?data=play_tennis&algorithm=id3"))
    tab.session.set_source(columns=(2, 3))
    assert "1 of 1" not in tab.run().text
    assert "1 of 1" in tab.click("↩ Back to my work").text


def test_removing_can_be_undone_and_keeps_what_was_done_since(browser):
    tab = browser.open().upload("a.csv", PAY)
    tab.open_menu("kept").click("Remove")
    assert (names(tab), browser.files) == ([], {})
    tab.upload("b.csv", PAY + b"1,1,a\n").open_menu("file-menu").click(
        "Undo\\: “a\\.csv” was removed\\."
    )
    assert sorted(names(tab)) == ["a.csv", "b.csv"] and len(browser.files) == 2


def test_removing_everything_reaches_a_tab_that_was_left_open(browser):
    a = browser.open().upload("secret.csv", PAY)
    b = browser.open("/data")
    b.open_menu("kept").click("Remove everything")
    a.go("grow")
    assert "secret" not in browser.kept["text"] and not browser.files and names(a) == []


def test_what_a_newer_release_kept_is_not_written_over(browser):
    browser.open()
    text = browser.kept["text"] = browser.kept["text"].replace('"version": 1', '"version": 9')
    tab = browser.open("/data").upload("a.csv", PAY)
    assert "newer DTree Lab" in tab.text and browser.kept["text"] == text
    tab.open_menu("kept").click("Remove everything")
    assert '"version": 1' in browser.kept["text"]


def test_a_link_to_use_shows_the_same_tree_whatever_was_seen_before(browser):
    browser.open(TENNIS).go("prune")
    assert browser.open("/use?data=iris").session[TREE] == "grow"
    browser.open("/use?data=iris&prune=pessimistic").go("grow")
    assert browser.open("/use?data=iris&prune=pessimistic").session[TREE] == "prune"


def test_cells_of_half_a_megabyte_are_not_sent_whole_to_the_screen(browser):
    rows = "".join(f"{i},{'word ' * 100_000}{i},{'ab'[i % 2]}\n" for i in range(12))
    tab = browser.open("/data").upload("essays.csv", f"x,essay,y\n{rows}".encode())
    assert "word word" in tab.text
    assert len(tab.text) < 100_000


def test_a_table_that_finds_no_memory_stays_open_under_the_header(browser, monkeypatch):
    def refuse(n_bytes):
        raise Refusal("memory.server", most=1200)

    address = browser.open().upload("pay.csv", PAY).address
    monkeypatch.setattr(source, "make_room", refuse)
    tab = browser.open(address)
    assert tab.session.workspace.table.name == "pay.csv"
    assert "nearly all in use" in tab.text and "page_link 'Data'" in tab.text
    monkeypatch.undo()
    assert "24 rows" in tab.run().text
