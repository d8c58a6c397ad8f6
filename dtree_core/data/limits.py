"""How much the reader accepts, looks at and quotes."""

from dtree_core.data.notes import Refusal

MAX_MEGABYTES = 100
MAX_BYTES = MAX_MEGABYTES * 2**20
MAX_KEPT_MEGABYTES = 200  # of all the files in a workspace
MAX_ROWS = 1_000_000
MAX_COLUMNS = 1_000
MAX_CLASSES = 100

HEAD = 200  # rows that decide the separator, the header and the table's decimal mark
BATCH_ROWS = 1_000  # held as Python strings at a time
LISTED, LISTED_NAMES = 5, 20  # how many cells, and how many names, a message quotes
MIN_WEIGHT, MAX_WEIGHT = 1e-30, 1e30  # weights, so that their products and squares stay finite


def check_size(*, size: int = 0, rows: int = 0, columns: int = 0) -> None:
    if size > MAX_BYTES:
        raise Refusal("refusal.too_large", limit=MAX_MEGABYTES)
    if rows > MAX_ROWS:
        raise Refusal("refusal.too_many_rows", limit=MAX_ROWS)
    if columns > MAX_COLUMNS:
        raise Refusal("refusal.too_many_columns", n=columns, limit=MAX_COLUMNS)
