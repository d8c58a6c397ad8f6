"""The Data screen: text stays text, nothing is lost, and an upload stays in memory."""

import csv
import io

from playwright.sync_api import expect

AWKWARD = [
    "\"q\" 'r' <b>bold</b> &amp;",
    "$x^2$ \\frac{a}{b} {0}",
    "*star* | `tick` :smile:",
    "🌳 مرحبا",
    "two\nlines",
    "w" * 200,
    "=1+1",
]
NAME, TARGET = "<b>bold</b> $x^2$ *star* {0}\\", "=<b>bold</b>&|"
MARKUP = "b:text-is('bold'), em:text-is('star'), code:text-is('tick'), .katex"


def send(visitor, rows, name="table.csv"):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    visitor.upload({"name": name, "mimeType": "text/csv", "buffer": text.getvalue().encode()})


def target_is(visitor, name):
    expect(visitor.page.locator("th.target")).to_have_text(name)


def press(visitor, name):
    visitor.page.get_by_role("button", name=name).click()


def go(visitor, screen):
    visitor.page.get_by_role("link", name=screen, exact=True).click()


def downloaded(visitor, menu="File", button="table as CSV"):
    visitor.settle()
    visitor.page.locator(".st-key-header").get_by_role("button", name=menu).click()
    text = visitor.download(button).decode("utf-8-sig")
    visitor.press("Escape")
    return list(csv.reader(io.StringIO(text, newline=None)))


def type_in_first_row(visitor, text, enter=True):
    """In the grid's last column."""
    grid = visitor.page.get_by_test_id("stDataFrame")
    expect(grid.locator("[role=gridcell]").first).to_be_attached()
    visitor.settle()
    grid.click(position={"x": grid.bounding_box()["width"] - 60, "y": 50})
    expect(grid.locator("[role=gridcell][aria-selected=true]")).to_be_attached()
    visitor.press("Enter")
    visitor.page.locator("#portal textarea").fill(text)
    if enter:
        visitor.press("Enter")


def test_awkward_text_stays_text_everywhere(visit):
    visitor = visit("/data")
    page, markup = visitor.page, visitor.page.locator(MARKUP)
    send(visitor, [[NAME, TARGET], *[[text, text] for text in AWKWARD * 3]], "<b>bold *star*.csv")
    target_is(visitor, TARGET)
    expect(page.locator(".sheet tbody td.target")).to_have_text(AWKWARD * 3)
    expect(page.locator(".sheet tbody td.target").nth(5)).to_have_attribute("title", "w" * 200)
    expect(page.locator(".balance bdi")).to_have_text(AWKWARD)
    expect(page.locator(".notes")).to_contain_text(f"“{NAME}” alone determines")
    expect(page.get_by_role("combobox", name="Column to predict")).to_have_value(TARGET)
    visitor.choose("Use it as", "Numeric")
    alert = page.get_by_test_id("stAlert")
    expect(alert).to_contain_text("has to be numbers")
    visitor.settle()
    said = alert.inner_text().replace("\u2060", "")
    assert NAME in said and AWKWARD[0] in said
    expect(markup).to_have_count(0)
    safe = [*AWKWARD[:-1], "'=1+1"]
    assert downloaded(visitor) == [[NAME, f"'{TARGET}"], *[[text, text] for text in safe * 3]]

    visitor.grow()
    expect(visitor(".legend bdi")).to_have_text(AWKWARD)
    expect(visitor(".board bdi")).to_have_text([NAME])
    for step in range(1, 4):
        visitor.press("ArrowRight")
        visitor.at(step)
        if step == 1:
            expect(visitor(".working:visible")).to_contain_text(AWKWARD[3])
        expect(markup).to_have_count(0)
    expect(visitor("[data-node]:has(text)").first).to_contain_text("<b>bold</b>")
    go(visitor, "Prune")
    expect(page.locator(".js-plotly-plot")).to_contain_text("Leaves")
    visitor.settle()
    visitor.switch("Importance")
    visitor.settle()  # for the new plot to take the old one's place
    expect(page.locator(".js-plotly-plot")).to_contain_text("<b>bold</b>")
    expect(markup).to_have_count(0)


def test_an_edit_on_a_later_page_outlasts_a_refusal_and_reaches_grow(visit):
    visitor = visit("/data")
    page, rows = visitor.page, [[str(i % 7), "ab"[i % 2]] for i in range(400)]
    send(visitor, [["x", "kind"], *rows])
    target_is(visitor, "kind")
    visitor.choose("Use it as", "Bins of equal width")
    expect(page.locator(".about")).to_contain_text("4 bins")
    visitor.settle()
    page.get_by_role("spinbutton", name="Page").fill("2")
    visitor.press("Enter")
    expect(page.locator(".sheet tbody .line").first).to_have_text("201")
    page.get_by_text("Edit", exact=True).click()
    type_in_first_row(visitor, "new")
    expect(page.locator(".balance bdi")).to_have_text(["a", "b", "new"])
    visitor.settle()
    page.get_by_test_id("stDataFrame").hover()
    press(visitor, "Add row")
    expect(page.get_by_role("spinbutton", name="Page (1 to 3)")).to_have_value("2")

    send(visitor, [["a", "b"], [1, "y"], [2, "n", "extra"], [3, "y"]], "ragged.csv")
    expect(page.get_by_test_id("stAlert")).to_contain_text("3 cells on line 3")
    visitor.grow()
    expect(visitor(".legend bdi")).to_have_text(["a", "b", "new"])
    go(visitor, "Data")
    expect(page.get_by_role("spinbutton", name="Page")).to_have_value("2")
    visitor.switch("中文")
    expect(page.get_by_role("combobox", name="用作")).to_have_value("等宽分箱")
    rows[200][1] = "new"
    assert downloaded(visitor, "文件", "导出为 CSV") == [["x", "kind"], *rows, ["", ""]]


def test_a_reading_that_is_refused_for_its_target_can_be_mended(visit):
    visitor = visit("/data")
    lines = ["a;b,c;d", *(f"same;p{i},q;n{i}" for i in range(120))]
    visitor.upload({"name": "t.csv", "mimeType": "text/csv", "buffer": "\n".join(lines).encode()})
    expect(visitor.page.get_by_test_id("stAlert")).to_contain_text("120 classes")
    visitor.settle()
    visitor.page.get_by_role("combobox", name="Predict another").click()
    visitor.page.get_by_role("option").first.click()
    expect(visitor.page.locator(".sheet tbody tr")).to_have_count(120)
    visitor.settle()
    press(visitor, "Import options")
    visitor.choose("Separator", "Bar")
    expect(visitor.page.get_by_test_id("stAlert")).to_contain_text("120 classes")
    expect(visitor.page.get_by_role("combobox", name="Predict another")).to_be_attached()
