"""The options for reading a table and for preparing its columns. Each replaces a guess."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from dtree_core.data.declarations import Option, declared

TASKS = ("classification", "regression")
_per_column = partial(Option, metavar="COLUMN")  # an option whose value is a column's name


@dataclass(frozen=True, kw_only=True)
class LayoutOptions:
    """How a file is written. They also apply to new rows for a fitted tree."""

    encoding: str | None = Option("A text file's encoding, such as gb18030.").field()
    separator: str | None = Option(
        "The character between cells.", metavar="CHARACTER|tab|space"
    ).field()
    sheet: str | None = Option("The sheet to read. Default: the first table.").field()
    header: int | None = Option(
        "The line with the column names; 0 if there is none.", metavar="LINE"
    ).field()
    decimal: str | None = Option(
        "The decimal mark of ambiguous numbers such as 1,250.", metavar=".|,"
    ).field()


@dataclass(frozen=True, kw_only=True)
class ReadingOptions(LayoutOptions):
    """How a file becomes a table."""

    keep_case: bool = Option("Treat Yes and yes as different values.").field(False)
    missing: Collection[str] = Option("Read this as missing.", metavar="TEXT").field(())
    not_missing: Collection[str] = Option(
        "Read a marker such as NA as an ordinary value.", metavar="TEXT"
    ).field(())


@dataclass(frozen=True, kw_only=True)
class TableOptions:
    """How a table's columns become the features and the target."""

    target: str | None = _per_column("The column to predict. Default: the last.").field()
    numeric: Sequence[str] = _per_column("Read a column as numbers.").field(())
    categorical: Sequence[str] = _per_column("Read a column as categories.").field(())
    ignore: Sequence[str] = _per_column("Leave a column out.").field(())
    task: str | None = Option("Default: inferred from the target.", choices=TASKS).field()
    class_threshold: float | None = Option("Cut a numeric target into 2 classes.").field()
    class_names: Mapping[Any, str] | None = Option(
        "Rename a class, as in 0=died.", metavar="CLASS=NAME"
    ).field()
    weight: str | None = _per_column("Take each row's weight from a column.").field()
    count: str | None = _per_column("Repeat each row as often as a column says.").field()
    ordinal: Mapping[str, Sequence[str]] | None = Option(
        "Put a column's values in order.", metavar="COLUMN=A,B,…"
    ).field()
    bins: Mapping[str, str | Sequence[float]] | None = Option(
        "Bin by width:N, frequency:N or edges such as 18,65.", metavar="COLUMN=RULE"
    ).field()
    target_encode: Sequence[str] = _per_column("Encode categories by mean target.").field(())


READING_OPTIONS = declared(ReadingOptions)
TABLE_OPTIONS = declared(TableOptions)
