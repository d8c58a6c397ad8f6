"""Another table's rows, read as the training table's were."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import numpy as np

from dtree_core.data.dataset import Column, Dataset
from dtree_core.data.notes import Note, Refusal
from dtree_core.data.preprocessing.categorical import match_labels
from dtree_core.data.preprocessing.column_types import numeric_column, read_column
from dtree_core.data.preprocessing.identifiers import ID_NAME
from dtree_core.data.preprocessing.numeric import EITHER, Numbers, read_numbers, shown_mark
from dtree_core.data.preprocessing.target import classes_at
from dtree_core.data.table import GAPS, Field, Table, first_few, matches


def likely_language(data: Dataset, lang: str) -> str:
    """New rows for a tree of Chinese words are in Chinese, whatever the user reads."""
    columns = (*data.features, data.target)
    text = "".join(word for column in columns for word in (column.name, *(column.labels or ())))
    return "zh" if re.search("[一-鿿]", text) else lang


def encode(
    table: Table,
    features: Sequence[Column],
    notes: list[Note] | None = None,
    needed: Collection[int] | None = None,
) -> tuple[Column, ...]:
    """Every row of a table, as the given columns. Only those at the places `needed` must be there.

    Unseen categories and cells that are not numbers become gaps; `notes` is told of them.
    """
    notes = [] if notes is None else notes
    needed = range(len(features)) if needed is None else needed
    found = [table.find(feature.name) for feature in features]
    if lacking := [features[i].name for i in needed if found[i] is None]:
        names = first_few(list(table.names), 20)
        raise Refusal("refusal.lacks_columns", n=len(lacking), columns=lacking, names=names)
    mark = _changed_mark(table, features, found)
    columns = []
    for i, (feature, field) in enumerate(zip(features, found, strict=True)):
        if field is None:
            values = np.full(len(table), np.nan)
        elif feature.numeric and _all_numbers(table, field):
            values = field.cells
        elif feature.numeric:
            format = replace(feature.format, decimal=mark or feature.format.decimal)
            numbers = read_numbers(table, field, format)
            if i in needed:
                numeric_column(table, field, numbers, slice(None), notes)
                notes += _other_mark(table, field, feature, numbers)
            values = numbers.values
        else:
            values = match_labels(table, field, feature)
            if len(unseen := np.flatnonzero(np.isnan(values) & ~table.gaps(field))):
                texts = first_few(field.take(unseen).texts().unique()[:6].to_pylist())
                notes.append(Note("note.unseen", {"column": field.name, "texts": texts}))
        columns.append(replace(feature, values=values))
    return tuple(columns)


def _all_numbers(table: Table, field: Field) -> bool:
    """Whether the cells can be taken as they are."""
    usual_markers = table.markers <= GAPS
    return (
        usual_markers
        and isinstance(field.cells, np.ndarray)
        and bool(np.isfinite(field.cells).all())
    )


def _changed_mark(
    table: Table, features: Sequence[Column], found: Sequence[Field | None]
) -> str | None:
    """The table's decimal mark, if it was chosen, or if a column shows another than in training."""
    if table.spelling.decimal:
        return table.decimal
    for feature, field in zip(features, found, strict=True):
        if field and feature.format.decimal and not isinstance(field.cells, np.ndarray):
            shown = shown_mark((field,), doubting=True)
            if shown and shown != feature.format.decimal:
                return shown
    return None


def _other_mark(table: Table, field: Field, feature: Column, numbers: Numbers) -> Iterator[Note]:
    """If a number such as 1,250 now means another than it would have in training."""
    marks = feature.format.decimal, numbers.format.decimal
    if None in marks or marks[0] == marks[1] or table.spelling.decimal:
        return
    if len(either := np.flatnonzero(matches(field.texts(), rf"\D*{EITHER}\D*"))):
        text, value = field.texts()[either[0]].as_py(), f"{numbers.values[either[0]]:g}"
        yield Note("note.other_mark", {"column": field.name, "text": text, "value": value})


def encode_target(table: Table, data: Dataset, notes: list[Note] | None = None) -> Column | None:
    """Every row's target, with a gap for an unseen class. None if no row has one that is known."""
    target, field = data.target, table.find(data.target.name)
    if field is None or (gaps := table.gaps(field)).all():
        return None
    own: list[Note] = []
    has_numbers = not np.isnan(read_numbers(table, field, target.format).values).all()
    if data.class_threshold is not None and has_numbers:
        (numbers,) = encode(table, [replace(target, labels=None)], own)
        column = replace(target, values=classes_at(numbers.values, data.class_threshold))
    elif target.labels or has_numbers:
        (column,) = encode(table, [target], own)
    else:
        column = replace(target, values=np.full(len(table), np.nan))
    if unknown := np.isnan(column.values).all():
        found = first_few(field.texts().filter(~gaps).unique()[:6].to_pylist())
        facts = {"column": field.name, "found": found, "known": first_few(list(data.classes))}
        own = [Note("labels.unknown" if data.classes else "labels.not_numbers", facts)]
    if notes is not None:
        notes += own
    return None if unknown else column


def why_unlabelled(notes: Sequence[Note]) -> Note | None:
    """What `encode_target` noted, if the rows have labels but none that the tree knows."""
    return next((note for note in notes if note.key.startswith("labels.")), None)


def id_field(table: Table, data: Dataset) -> Field | None:
    """The column that names a table's rows: the one that did in training, or one that looks it."""
    if data.ids and (field := table.find(data.ids.name)):
        return field
    learned = {table.find(column.name) for column in (*data.features, data.target)}
    others = [field for field in table.fields if field not in learned]
    others.sort(key=lambda field: not ID_NAME.search(field.name))
    for field in others:
        if ID_NAME.search(field.name):
            return field
        if read_column(table, field, np.arange(len(table)), None).off == "id":
            return field
    return table.row_names
