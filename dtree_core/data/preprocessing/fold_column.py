"""Reads rpart's `xval` from a column of the table."""

from typing import Any

from dtree_core.data.table import Table


def column_as_xval(table: Table, name: object) -> str | None:
    """The cells of the column of that name, if there is one."""
    field = table.find(name) if isinstance(name, str) else None
    return ",".join(text or "NA" for text in field.texts().to_pylist()) if field else None


def take_xval_column(table: Table, options: dict[str, Any]) -> None:
    """If `xval` names a column, put its numbers there instead, and ignore it as a feature."""
    if numbers := column_as_xval(table, options.get("xval")):
        ignored = options.get("ignore") or ()
        options["ignore"] = [*([ignored] if isinstance(ignored, str) else ignored), options["xval"]]
        options["xval"] = numbers
