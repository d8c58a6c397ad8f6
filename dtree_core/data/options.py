"""The options for reading a table and for preparing its columns. Each replaces a guess."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any

from dtree_core.data.declarations import Option, declared

TASKS = ("classification", "regression")
_per_column = partial(Option, metavar="COLUMN")  # an option whose value is a column's name


@dataclass(frozen=True, kw_only=True)
class LayoutOptions:
    """How a file is written. They also apply to new rows for a fitted tree."""

    encoding: Annotated[str | None, Option("A text file's encoding, such as gb18030.")] = None
    separator: Annotated[
        str | None, Option("The character between cells.", metavar="CHARACTER|tab|space")
    ] = None
    sheet: Annotated[str | None, Option("The sheet to read. Default: the first table.")] = None
    header: Annotated[
        int | None, Option("The line with the column names; 0 if there is none.", metavar="LINE")
    ] = None
    decimal: Annotated[
        str | None, Option("The decimal mark of ambiguous numbers such as 1,250.", metavar=".|,")
    ] = None


@dataclass(frozen=True, kw_only=True)
class ReadingOptions(LayoutOptions):
    """How a file becomes a table."""

    keep_case: Annotated[bool, Option("Treat Yes and yes as different values.")] = False
    missing: Annotated[Collection[str], Option("Read this as missing.", metavar="TEXT")] = ()
    not_missing: Annotated[
        Collection[str], Option("Read a marker such as NA as an ordinary value.", metavar="TEXT")
    ] = ()


@dataclass(frozen=True, kw_only=True)
class TableOptions:
    """How a table's columns become the features and the target."""

    target: Annotated[str | None, _per_column("The column to predict. Default: the last.")] = None
    numeric: Annotated[Sequence[str], _per_column("Read a column as numbers.")] = ()
    categorical: Annotated[Sequence[str], _per_column("Read a column as categories.")] = ()
    ignore: Annotated[Sequence[str], _per_column("Leave a column out.")] = ()
    task: Annotated[str | None, Option("Default: inferred from the target.", choices=TASKS)] = None
    class_threshold: Annotated[float | None, Option("Cut a numeric target into 2 classes.")] = None
    class_names: Annotated[
        Mapping[Any, str] | None, Option("Rename a class, as in 0=died.", metavar="CLASS=NAME")
    ] = None
    weight: Annotated[str | None, _per_column("Take each row's weight from a column.")] = None
    ordinal: Annotated[
        Mapping[str, Sequence[str]] | None,
        Option("Put a column's values in order.", metavar="COLUMN=A,B,…"),
    ] = None
    bins: Annotated[
        Mapping[str, str | Sequence[float]] | None,
        Option("Bin by width:N, frequency:N or edges such as 18,65.", metavar="COLUMN=RULE"),
    ] = None
    target_encode: Annotated[Sequence[str], _per_column("Encode categories by mean target.")] = ()


READING_OPTIONS = declared(ReadingOptions)
TABLE_OPTIONS = declared(TableOptions)
