"""Every note about an upload can be read to its end."""

import pytest
from playwright.sync_api import expect

NAMES = [
    "Temperature measured at the north gate",
    "Rainfall in the previous twenty-four hours",
    "Wind speed at ten metres above the ground",
    "每天早上八点在学校北门测量的相对湿度",
    "前一天下午在操场上活动的学生总人数",
    "Air pressure on the roof of the station",
    "Hours of sunshine on the day before",
    "距离最近的公共汽车站的步行时间",
]
WORDS = [
    "about twenty or so",
    "not written down",
    "see the other sheet",
    "broken gauge",
    "ask the caretaker",
]


def open_notes(visit, n_notes, lang):
    """Each column has words among its numbers, which gives it a long note."""
    rows = [[*NAMES[:n_notes], "Play"]]
    for i, cell in enumerate(WORDS + [str(number % 9) for number in range(35)]):
        rows.append([cell] * n_notes + ["yes" if i % 2 else "no"])
    text = "\n".join(",".join(row) for row in rows)
    visitor = visit(f"/data?lang={lang}")
    visitor.upload({"name": "messy.csv", "mimeType": "text/csv", "buffer": text.encode()})
    expect(visitor.page.locator(".notes li")).to_have_count(n_notes)
    visitor.settle()
    visitor.page.locator(".notes summary").click()
    return visitor.page


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_five_long_notes_are_all_in_view(visit, lang):
    page = open_notes(visit, 5, lang)
    for note in page.locator(".notes li").all():
        expect(note).to_be_in_viewport(ratio=0.99)


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_more_notes_push_the_table_down_the_page(visit, lang):
    page = open_notes(visit, 8, lang)
    last, table = page.locator(".notes li").last, page.locator(".table-view")
    box = last.bounding_box()
    assert box["y"] + box["height"] <= table.bounding_box()["y"]
    page.mouse.wheel(0, 2000)
    for part in (last, table, page.locator(".st-key-sheet").get_by_role("button").last):
        expect(part).to_be_in_viewport(ratio=0.99)
