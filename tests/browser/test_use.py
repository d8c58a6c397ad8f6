"""Using a tree: new rows, the confusion matrix, and a tree that is saved and opened again."""

import json

from playwright.sync_api import expect

from dtree_core import fit

TENNIS = "/use?data=play_tennis&algorithm=id3"
HEADER = "Outlook,Temperature,Humidity,Wind"


def send(visitor, button, box, name, content):
    visitor.settle()
    visitor.button(button).click()
    file = {"name": name, "mimeType": "text/plain", "buffer": content}
    area = visitor.page.locator(f"[class*=st-key-{box}-]:has([data-testid=stFileUploader])").last
    before = area.get_attribute("class")
    area.locator("input[type=file]").set_input_files(file)
    expect(area).not_to_have_class(before)  # an empty box takes its place once the file is read
    visitor.press("Escape")


def test_a_new_row_with_a_gap_divides_and_a_missing_column_is_named(visit):
    visitor = visit(TENNIS)
    expect(visitor(".headline")).to_contain_text("No, with probability 100.0%")
    send(
        visitor,
        "New rows",
        "new",
        "rows.csv",
        f"{HEADER}\n,Hot,High,Weak\nFog,Hot,High,Strong\n".encode(),
    )
    expect(visitor(".headline")).to_contain_text("Yes, with probability 64.3%")  # 4/14 + 5/14
    lines = visitor.download("Download all 2").decode("utf-8-sig").splitlines()
    assert [line.split(",")[4] for line in lines] == ["prediction", "Yes", "No"]
    visitor.switch("Drift")
    expect(visitor.page.get_by_text("Fog")).to_be_visible()
    send(visitor, "New rows", "new", "short.csv", b"Outlook,Temperature,Humidity\nRain,Hot,High\n")
    expect(visitor.page.get_by_role("alert").filter(has_text="Wind")).to_be_visible()


def test_training_scores_are_called_no_test_and_a_cell_opens_its_rows(visit):
    visitor = visit(f"{TENNIS}&max_depth=1&view=good")
    visitor.choose("Evaluate on", "Training rows")
    expect(visitor.page.get_by_text("the result is optimistic")).to_contain_text(
        "accuracy is 71.4%"
    )
    visitor.settle()
    cell = visitor.page.locator(".st-key-confusion .point").nth(1)
    cell.hover(force=True)
    cell.click(force=True)
    expect(visitor.page.get_by_text("Actual “No”, predicted “Yes”: 2 rows.")).to_be_visible()


def test_the_pruned_tree_is_saved_and_opened_again_with_its_table(visit):
    visitor = visit("/use?data=iris&algorithm=cart&prune=reduced-error")
    expect(visitor.page.locator(".st-key-toolbar")).to_contain_text("Reduced-error")
    visitor.export("Rules, as sentences")
    model = fit("iris", prune="reduced-error")
    expect(visitor.page.locator("code")).to_contain_text(model.rules()[-1])
    visitor.page.get_by_text("Saved tree, to reopen").click()
    visitor.page.get_by_text("With the table's rows").click()
    expect(visitor.page.get_by_text("holds every row")).to_be_visible()
    content = visitor.download("Download")
    assert len(json.loads(content)["nodes"]) == model.n_nodes

    other = visit(TENNIS)
    other.open_file("tree.json", content[:-9])
    expect(other.page.get_by_text("cut short")).to_be_visible()
    other.open_file("tree.json", content)
    expect(other(".headline")).to_contain_text("setosa")
    other.switch("As pruned")
    other.switch("Rules")
    expect(other("tr[data-go]")).to_have_count(model.n_leaves)
