"""A row has one number on every screen: its place in the table, counting rows with no class."""

from playwright.sync_api import expect


def test_a_row_has_the_same_number_on_every_screen(visit, tmp_path):
    labels = {n: "" if n in (2, 3) else "low" if n <= 60 else "high" for n in range(1, 121)}
    lines = [f"{n + 0.5},{n % 7},{label}" for n, label in labels.items()]
    (tmp_path / "rows.csv").write_text("\n".join(["x,z,y", *lines]))
    visitor = visit("/data")
    visitor.upload(tmp_path / "rows.csv")
    expect(visitor.page.locator("th.target")).to_have_text("y")
    visitor.grow()

    def pick(label, number):
        visitor.settle()
        box = visitor.page.get_by_role("spinbutton", name=label)
        box.fill(str(number))
        box.press("Enter")

    visitor.page.get_by_role("link", name="Use").click()
    for number in (3, 120):
        pick("Row of the table, of 120", number)
        expect(visitor.page.get_by_role("spinbutton", name="x", exact=True)).to_have_value(
            f"{number}.5"
        )

    visitor.page.get_by_role("link", name="Compare").click()
    visitor.switch("Instability")
    expect(visitor(".remark").first).to_contain_text("In row 1,")
    for number, used in ((2, 4), (5, 5), (120, 120)):
        pick("Row", number)
        expect(visitor(".remark").first).to_contain_text(
            f"In row {used}, y was changed from “{labels[used]}”"
        )
        if number != used:
            expect(visitor.page.get_by_text("Row 2 has no target value")).to_be_visible()

    visitor.page.get_by_role("link", name="Advanced").click()
    visitor.switch("Random forest")
    expect(visitor(".detail")).to_contain_text("Row 1")
    for number in (5, 120):
        pick("Row", number)
        expect(visitor(".detail")).to_contain_text(f"Row {number}")
        expect(visitor(".detail")).to_contain_text(f"Actual: {labels[number]}.")
