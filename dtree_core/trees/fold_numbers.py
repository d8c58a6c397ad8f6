"""rpart's `xval`: a fold number for each row, as text or as a list."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from dtree_core.data.dataset import Dataset
from dtree_core.data.declarations import Option
from dtree_core.data.notes import Refusal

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


class XvalOption(Option):
    def accept(self, value: Any) -> str:
        if isinstance(value, Iterable) and not isinstance(value, str):
            return ",".join(map(str, value))
        return str(value)

    def check(self, value: Any, data: Dataset) -> None:
        read_xval(value, data)
