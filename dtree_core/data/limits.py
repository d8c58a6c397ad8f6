"""How much the reader accepts, looks at and quotes."""

from dtree_core.data.notes import Refusal

MEGABYTE = 2**20
MAX_MEGABYTES = 100
MAX_BYTES = MAX_MEGABYTES * MEGABYTE
MAX_KEPT_MEGABYTES = 200  # of all the files in a workspace
MAX_ROWS = 1_000_000
MAX_COLUMNS = 1_000
MAX_CLASSES = 100

MAX_CELL_MEGABYTES = 1  # a spreadsheet's cell holds 32,767 characters
MAX_CELL_BYTES = MAX_CELL_MEGABYTES * MEGABYTE
MAX_NAME_CHARACTERS = 32_767  # of a column's name, which every split repeats

# Text files. These counts include blank lines and empty cells.
MAX_LINE_MEGABYTES = 10
MAX_LINE_BYTES = MAX_LINE_MEGABYTES * MEGABYTE
MAX_LINE_CELLS = 100_000  # a spreadsheet saves up to 16,384
MAX_LINES = 2_100_000  # a blank line may follow each row
MAX_TEXT_CELLS = 60_000_000  # more than the largest file holds if each has a character

# Sheets, which are held as one rectangle from A1 to their furthest row and column.
MAX_SHEET_CELLS = 25_000_000
MAX_UNUSED_CELLS = 4_000_000  # in rows and columns that are wholly empty
MAX_SHEET_TEXT_MEGABYTES = 200  # counting a shared, repeated or merged text in each of its cells

HEAD = 200  # rows that decide the separator, the header and the table's decimal mark
BATCH_ROWS = 1_000  # held as Python strings at a time
LISTED, LISTED_NAMES = 5, 20  # how many cells, and how many names, a message quotes
MIN_WEIGHT, MAX_WEIGHT = 1e-30, 1e30  # weights, so that their products and squares stay finite


def check_size(*, size: int = 0, lines: int = 0, rows: int = 0, columns: int = 0) -> None:
    if size > MAX_BYTES:
        raise Refusal("refusal.too_large", limit=MAX_MEGABYTES)
    if lines > MAX_LINES:
        raise Refusal("refusal.too_many_lines", n=lines, limit=MAX_LINES)
    if rows > MAX_ROWS:
        raise Refusal("refusal.too_many_rows", limit=MAX_ROWS)
    if columns > MAX_COLUMNS:
        raise Refusal("refusal.too_many_columns", n=columns, limit=MAX_COLUMNS)
