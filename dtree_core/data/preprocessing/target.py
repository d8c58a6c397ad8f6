"""The column to predict: which one it probably is, and its classes or numbers."""

import math
import re
from collections.abc import Mapping
from dataclasses import replace
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from dtree_core.data.cells import Categorical, lowered
from dtree_core.data.dataset import Column, Floats, drop_missing, evenly_spaced
from dtree_core.data.digits import exact_text
from dtree_core.data.limits import LISTED_NAMES, MAX_CLASSES
from dtree_core.data.notes import Note, Refusal
from dtree_core.data.preprocessing.categorical import read_labels
from dtree_core.data.preprocessing.column_types import is_numeric, numeric_column, read_column
from dtree_core.data.preprocessing.counts import COUNT_NAME
from dtree_core.data.preprocessing.numeric import FEW_VALUES, is_continuous, read_numbers
from dtree_core.data.table import ColumnKind, Field, Table, first_few

SAMPLED_ROWS = 2000  # rows that the guess looks at
# Names of a target, the surest first. "Class" may also be a cabin's or a school's.
TARGET_NAMES = (
    r"(class ?)?label|target( ?(class|variable))?|y|标签|標籤|目标|目標",
    r"survived|outcome|churn(ed)?|diagnosis|decision|response|exited|attrition|(is ?)?(fraud|spam)"
    r"|好瓜|结果|結果|结论|結論|决策|決策",
    r"class|species|variety|result|play( \w+)?|default(ed)?|approved|passed|类别|類別|分类|分類",
    r".+ (label|class|result|outcome|target)|.+(结果|結果|类别|類別|标签|標籤)"
    r"|是否(购买|流失|违约|逾期|通过|及格|录取|患病|生还|存活|成功).*",
)


class TargetGuess(NamedTuple):
    """The column that is probably the target, and why."""

    name: str
    reason: str  # declared, name, few or last


def guess_target(table: Table) -> TargetGuess:
    """The column that the file declares; or one named like a target; or one of few values."""
    if table.target:
        return TargetGuess(table.target, "declared")
    if all(field.declared for field in table.fields):  # ARFF, whose target is the last by custom
        return TargetGuess(table.names[-1], "last")
    rows = evenly_spaced(len(table), SAMPLED_ROWS)
    fields = tuple(field.take(rows) for field in table.fields)
    sample = replace(table, fields=fields, lines=table.lines[rows])
    last_first = [field for field in reversed(sample.fields) if field.declared != "ignore"]
    if len(last_first) > 2 and COUNT_NAME.fullmatch(lowered(last_first[0].name)):
        last_first.append(last_first.pop(0))  # more likely a count of rows

    def count_values(field: Field) -> int:
        return len(pc.unique(pc.utf8_lower(field.texts().filter(~sample.is_missing(field)))))

    def can_be_predicted(field: Field) -> bool:
        column = read_column(sample, field, np.arange(len(sample)), None).column
        return bool(column and count_values(field) > 1 and len(column.codes()) <= MAX_CLASSES)

    for names in TARGET_NAMES:
        for field in last_first:
            words = re.sub(r"[\W_]+", " ", lowered(field.name)).strip()
            is_coordinate = words == "y" and sample.find("x") and field is not sample.fields[-1]
            if re.fullmatch(names, words) and not is_coordinate and can_be_predicted(field):
                return TargetGuess(field.name, "name")
    few = min(FEW_VALUES, max(2, len(sample) // 2))
    for field in last_first:
        if count_values(field) <= few and can_be_predicted(field):
            return TargetGuess(field.name, "few")
    return TargetGuess(next(filter(can_be_predicted, last_first), table.fields[-1]).name, "last")


def last_column(table: Table, count: str | None) -> str:
    """The last column, apart from that of the counts."""
    counts = None if count is None else table.find(count)
    others = [field for field in table.fields if field is not counts]
    return (others or table.fields)[-1].name


def last_column_note(table: Table, count: str | None = None) -> Note:
    """Tell the user of a command that names no target that the last column is used."""
    last, guess = last_column(table, count), guess_target(table)
    if guess.reason == "name" and guess.name != last:
        return Note("note.last_column_but", {"column": last, "other": guess.name})
    return Note("note.last_column", {"column": last})


def read_target(
    table: Table, field: Field, kind: ColumnKind | None, threshold: float | None, notes: list[Note]
) -> Column:
    """Every row's target, with NaN where it has none."""
    name = {"column": field.name}
    numbers = read_numbers(table, field)
    numeric = not numbers.missing.all() and is_numeric(field, numbers.missing, numbers.words)
    missing = numbers.missing if numeric else table.is_missing(field)
    if missing.all():
        raise Refusal("refusal.no_target", **name)
    if threshold is not None:
        return _two_classes(numeric_column(table, field, numbers, slice(None), notes), threshold)
    if kind is None and numeric:
        distinct = pd.unique(drop_missing(numbers.values))
        kind = "numeric" if is_continuous(distinct) else "categorical"
        notes.append(Note("note.as_regression" if kind == "numeric" else "note.as_classes", name))
    if kind == "numeric":
        return numeric_column(table, field, numbers, slice(None), notes)
    column = read_labels(table, field, missing, notes)
    n = len(column.codes())
    if n > MAX_CLASSES:
        raise Refusal("refusal.too_many_classes", n=n, limit=MAX_CLASSES, **name)
    if n == 1:
        notes.append(Note("note.one_class", name))
    elif n > 3 and n == np.count_nonzero(~missing):
        notes.append(Note("note.target_id", name))
    return column


def classes_at(values: Floats, threshold: float) -> Floats:
    """0 up to the threshold, and 1 above it. A missing value stays missing."""
    return np.where(np.isnan(values), np.nan, values > threshold)


def _two_classes(column: Column, threshold: float) -> Column:
    low, high = np.nanmin(column.values), np.nanmax(column.values)
    if not (isinstance(threshold, Real) and math.isfinite(threshold) and low <= threshold < high):
        ends = {"low": f"{low:.15g}", "high": f"{high:.15g}"}
        raise Refusal("refusal.class_threshold", column=column.name, value=threshold, **ends)
    labels = (f"≤ {exact_text(threshold)}", f"> {exact_text(threshold)}")
    return replace(column, values=classes_at(column.values, threshold), labels=labels)


def name_classes(target: Column, names: Mapping[Any, str]) -> Column:
    """Rename some classes. New rows may spell a class either way."""
    if target.labels is None:
        raise Refusal("option.needs_classes", name="class_names", target=target.name)
    reader = Categorical(target.labels, target.format.spellings, False, ())
    renamed = {label: label for label in target.labels}
    for old, new in names.items():
        label = reader.read(old)
        if label is None:
            classes = first_few(target.labels, LISTED_NAMES)
            raise Refusal("refusal.no_class", label=old, classes=classes)
        renamed[label] = " ".join(str(new).split()) or label
    labels = list(renamed.values())
    if twice := [label for label in labels if labels.count(label) > 1]:
        raise Refusal("refusal.same_class_name", label=twice[0])
    spellings = {text: renamed[label] for text, label in reader.as_typed.items()}
    spellings = {text: label for text, label in spellings.items() if text != label}
    return replace(target, labels=tuple(labels), format=replace(target.format, spellings=spellings))
