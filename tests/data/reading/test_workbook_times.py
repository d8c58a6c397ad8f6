"""Times, durations and dates in a workbook. In xlsx each is a number of days."""

import pytest

from dtree_core import Refusal, read_table
from dtree_core.explain.translator import LANGUAGES, Translator
from tests.data.reading.sheets import ods_of_rows, xlsx


def xlsx_column(*cells):
    """The names are on line 3, away from the sheet's corner."""
    sheet = {"C3": "Took", "D3": "Won"}
    for line, cell in enumerate(cells, 4):
        sheet |= {f"C{line}": cell, f"D{line}": "yn"[line % 2]}
    return xlsx(sheet)


def ods_column(*durations):
    """The names are on line 1."""
    text = '<table:table-cell office:value-type="string" office:string-value="{}"/>'.format
    time = '<table:table-cell office:value-type="time" office:time-value="{}"/>'.format
    rows = [text("Took") + text("Won"), *(time(duration) + text("y") for duration in durations)]
    return ods_of_rows("".join(f"<table:table-row>{row}</table:table-row>" for row in rows))


def said(table, key):
    (note,) = (note for note in table.notes if note.key == key)
    assert all(note.args["text"] in Translator(lang).note(note) for lang in LANGUAGES)
    return Translator().note(note)


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ((1.5, "duration"), "36:00:00"),
        ((0, "duration"), "00:00:00"),
        ((-0.25, "duration"), "-06:00:00"),
        ((90.5 / 86_400, "duration"), "00:01:30.5"),
        ((1e6, "duration"), "24000000:00:00"),
        ((0.75, "time"), "18:00:00"),
        ((610 / 86_400, "time"), "00:10:10"),
    ],
)
def test_a_time_or_duration_is_hours_minutes_and_seconds_with_a_note(cell, text):
    table = read_table(xlsx_column(cell, (0.5, "time")))
    assert table.rows(0, 9) == [(text, "y"), ("12:00:00", "n")]
    assert f"2 cells hold times or durations, such as {text} on line 4" in said(table, "note.times")


def test_an_ods_duration_is_read_like_one_in_xlsx():
    table = read_table(ods_column("PT36H00M00S", "-PT06H00M00S", "PT00H01M30.5S"))
    assert [row[0] for row in table.rows(0, 9)] == ["36:00:00", "-06:00:00", "00:01:30.5"]
    assert "3 cells" in said(table, "note.times")


@pytest.mark.parametrize(
    "cell",
    [(1e20, "duration"), (2e9, "duration"), (-1e20, "duration"), (-1e20, "time"), (-1e20, "date")],
)
def test_a_value_out_of_range_is_refused_with_its_line(cell):
    with pytest.raises(Refusal, match=r"Line 5 of the sheet “S” .* out of range"):
        read_table(xlsx_column((1, "duration"), cell))


def test_an_ods_duration_out_of_range_is_refused_with_its_line():
    with pytest.raises(Refusal, match=r"Line 3 .* out of range"):
        read_table(ods_column("PT01H00M00S", f"PT{10**20}H00M00S"))


def test_a_date_past_the_year_9999_stays_the_number_that_was_typed():
    assert read_table(xlsx_column((20240102, "date"), (1e20, "time"))).rows(0, 9) == [
        ("20240102", "y"),
        ("1e+20", "n"),
    ]


def test_a_date_before_1900_gets_a_note():
    table = read_table(xlsx_column((45_000, "date"), (-5, "date")))
    assert "line 5 stands among dates" in said(table, "note.time_among_dates")


def test_dates_alone_get_no_note_about_times():
    table = read_table(xlsx_column((45_000, "date"), (45_000.75, "date")))
    assert not [note for note in table.notes if "time" in note.key]


def test_a_merged_time_fills_its_rows_away_from_the_corner():
    cells = {"C3": "Took", "D3": "Won", "C4": (0.5, "time"), "D4": "y", "D5": "n"}
    assert read_table(xlsx(cells, "C4:C5")).rows(0, 9) == [("12:00:00", "y"), ("12:00:00", "n")]


def test_an_empty_sheet_is_refused_as_empty():
    with pytest.raises(Refusal, match="empty"):
        read_table(xlsx({}))
