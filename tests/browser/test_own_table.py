"""From a messy upload to its predictions, with the target as the only choice."""

import csv
import io
import re

from playwright.sync_api import expect

from dtree_core import fit
from tests.browser.visitor import TENNIS
from tests.data.passengers import passengers


def upload(visitor, folder, name, content):
    (folder / name).write_bytes(content)
    visitor.settle()
    visitor.page.locator("input[type=file]").first.set_input_files(folder / name)


def fill(visitor, label, text):
    visitor.settle()
    visitor.page.get_by_label(label).fill(text)
    visitor.press("Enter")


def test_from_grows_table_menu_to_a_file_of_ids_and_predictions(visit, tmp_path):
    train, test = passengers(0, 300), passengers(1, 40).drop(columns=["Survived", "Name"])
    train, test = (frame.to_csv(index=False).encode() for frame in (train, test))
    visitor = visit(TENNIS)
    page = visitor.page
    visitor.choose("Table", "Upload a table")
    upload(visitor, tmp_path, "train.csv", train)
    expect(page.get_by_role("combobox", name="Which column to predict?")).to_have_value("Survived")
    expect(page.locator(".notes")).to_contain_text("few rows share, so they start switched off")
    expect(page.locator("th.off")).to_have_text(["PassengerId", "Name", "Ticket", "Cabin"])

    visitor.settle()
    visitor.button("Name the classes").click()
    fill(visitor, "Call “0”", "died")
    expect(page.locator(".balance")).to_contain_text("died")
    visitor.press("Escape")
    visitor.grow()
    expect(visitor.player).to_contain_text("died")

    page.get_by_role("link", name="Use").click()
    visitor.button("New rows").click()
    upload(visitor, tmp_path, "test.csv", test)
    expect(visitor.button("Download all 40")).to_be_visible()
    visitor.press("Escape")
    rows = list(
        csv.reader(io.StringIO(visitor.download("Only ID and prediction").decode("utf-8-sig")))
    )
    tree = fit(train, target="Survived", algorithm="id3", class_names={0: "died"})
    expected = [[str(i), label] for i, label in enumerate(tree.predict(test), 1)]
    assert rows == [["PassengerId", "Survived"], *expected]

    visitor.export("SQL CASE")
    visitor.switch("PostgreSQL")
    expect(page.locator("code")).to_contain_text("BTRIM")
    assert visitor.download("Download") == tree.export("sql", dialect="postgres")


def test_a_threshold_and_names_are_kept_in_a_samples_link(visit):
    visitor = visit("/data?data=diabetes")
    visitor.page.get_by_text("Two classes, at a threshold").click()
    fill(visitor, "Threshold", "200")
    visitor.wait_for_link("class_threshold=200")
    visitor.settle()
    visitor.button("Name the classes").click()
    fill(visitor, re.compile("Call “.?> 200”"), "high, sadly")
    expect(visitor.page.locator(".balance")).to_contain_text("high, sadly")
    visitor.settle()
    link = visitor.page.url.removeprefix(visitor.server.url)
    again = visit(link.replace("lang=en", "lang=zh"))
    expect(again.page.locator(".balance")).to_contain_text("≤ 200")
    expect(again.page.locator(".balance")).to_contain_text("high, sadly")


def test_a_gbk_file_is_right_in_chinese_and_can_be_mended_in_english(visit, tmp_path):
    content = ("age,sex\n" + "".join(f"{i},{'男女'[i % 2]}\n" for i in range(20))).encode("gbk")
    chinese, english = visit("/data", locale="zh-CN"), visit("/data")
    for visitor in (chinese, english):
        upload(visitor, tmp_path, "people.csv", content)
    expect(chinese.page.locator(".balance")).to_contain_text("女")
    english.settle()
    english.button("Import options").click()
    english.choose("Encoding", "Chinese (GBK) · 男 女")
    expect(english.page.locator(".balance")).to_contain_text("女")


def test_new_labels_that_the_tree_does_not_know_are_named(visit, tmp_path):
    visitor = visit("/use?data=play_tennis&algorithm=id3")
    visitor.button("New rows").click()
    rows = b"Outlook,Humidity,Wind,PlayTennis\nSunny,High,Weak,0\nRain,High,Weak,1\n"
    upload(visitor, tmp_path, "new.csv", rows)
    expect(visitor.button("Download all 2")).to_be_visible()
    visitor.press("Escape")
    for label, view in (("Evaluate", "good"), ("Drift", "drift")):
        visitor.switch(label)
        visitor.wait_for_link(f"view={view}")
        visitor.settle()  # both views have this message
        expect(
            visitor.page.get_by_text("is 0, 1, but the tree's classes are No, Yes")
        ).to_be_visible()
