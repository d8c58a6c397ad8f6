"""The options for reading a table and for preparing its columns. Each replaces a guess."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from dtree_core.data.declarations import Option, declared


@dataclass(frozen=True, kw_only=True)
class LayoutOptions:
    """How a file is written. They also apply to new rows for a fitted tree."""

    encoding: Annotated[str | None, Option("Of a text file, such as gb18030.")] = None
    separator: Annotated[str | None, Option("Between cells.", metavar="CHARACTER|tab|space")] = None
    sheet: Annotated[str | None, Option("Of a workbook. Default: the first with a table.")] = None
    header: Annotated[int | None, Option("Where the names are; 0 for nowhere.", metavar="LINE")] = (
        None
    )
    decimal: Annotated[
        str | None, Option("For numbers such as 1,250 that fit both.", metavar=".|,")
    ] = None


@dataclass(frozen=True, kw_only=True)
class ReadingOptions(LayoutOptions):
    """How a file becomes a table."""

    keep_case: Annotated[bool, Option("Yes and yes are different values.")] = False
    missing: Annotated[Collection[str], Option("Another gap marker.", metavar="TEXT")] = ()
    not_missing: Annotated[
        Collection[str], Option("A marker that is a value.", metavar="TEXT")
    ] = ()


@dataclass(frozen=True, kw_only=True)
class TableOptions:
    """How a table's columns become the features and the target."""

    target: Annotated[
        str | None, Option("What to predict. Default: the last column.", metavar="COLUMN")
    ] = None
    numeric: Annotated[Sequence[str], Option("Read a column as numbers.", metavar="COLUMN")] = ()
    categorical: Annotated[
        Sequence[str], Option("Read a column as categories.", metavar="COLUMN")
    ] = ()
    ignore: Annotated[Sequence[str], Option("Leave a column out.", metavar="COLUMN")] = ()
    task: Annotated[
        str | None, Option("Default: by the target.", choices=("classification", "regression"))
    ] = None
    class_threshold: Annotated[float | None, Option("Cut a numeric target into two classes.")] = (
        None
    )
    class_names: Annotated[
        Mapping[Any, str] | None,
        Option("Call a class by another name, as 0=died.", metavar="CLASS=NAME"),
    ] = None
    weight: Annotated[
        str | None, Option("Take each row's weight from a column.", metavar="COLUMN")
    ] = None
    ordinal: Annotated[
        Mapping[str, Sequence[str]] | None,
        Option("Put a column's values in order.", metavar="COLUMN=A,B,…"),
    ] = None
    bins: Annotated[
        Mapping[str, str | Sequence[float]] | None,
        Option(
            "Bin a column by width:N, frequency:N or edges such as 18,65.", metavar="COLUMN=RULE"
        ),
    ] = None
    target_encode: Annotated[
        Sequence[str], Option("Replace categories by their mean target.", metavar="COLUMN")
    ] = ()


READING_OPTIONS = declared(ReadingOptions)
TABLE_OPTIONS = declared(TableOptions)
