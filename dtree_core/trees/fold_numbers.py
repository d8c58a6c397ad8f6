"""rpart's `xval`: a fold number for each row, given as numbers or as a column of the table."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from dtree_core.data.dataset import Dataset
from dtree_core.data.declarations import Option
from dtree_core.data.notes import Refusal
from dtree_core.data.table import Table

R_DECORATION = re.compile(r"\[\d+\]|^\s*c\(|\)\s*$|(?<=\d)L")  # as in `[1] 3 1` and `c(3L, 1L)`
FOLD_NUMBER = re.compile(r"\d{1,9}(\.0*)?")


def read_xval(text: object, data: Dataset) -> tuple[int, ...]:
    """The fold of each row of the table. Rows that have no target may be given one, or left out."""
    if text is None or not len(data):
        return ()
    items = re.findall(r"[^\s,，]+", R_DECORATION.sub("", str(text)))
    used = np.unique(data.row_numbers - 1)
    n_rows = max(int(used[-1]) + 1, len(used) + data.unlabelled)
    if len(items) == n_rows:
        items = [items[row] for row in used]
    if len(items) != len(used) or not all(map(FOLD_NUMBER.fullmatch, items)):
        raise Refusal("option.xval", n=n_rows)
    folds = np.zeros(n_rows, np.intp)
    folds[used] = [int(float(item)) for item in items]
    if np.ptp(folds[used]) == 0:
        raise Refusal("option.xval", n=n_rows)
    return tuple(folds.tolist())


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


class XvalOption(Option):
    def accept(self, value: Any) -> str:
        if isinstance(value, Iterable) and not isinstance(value, str):
            return ",".join(map(str, value))
        return str(value)

    def check(self, value: Any, data: Dataset) -> None:
        read_xval(value, data)
