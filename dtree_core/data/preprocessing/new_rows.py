"""Another table's rows, read as the training table's were."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from dtree_core.data.dataset import Column, Dataset
from dtree_core.data.digits import exact_text
from dtree_core.data.limits import LISTED_NAMES
from dtree_core.data.notes import Note, Refusal
from dtree_core.data.preprocessing.categorical import match_labels
from dtree_core.data.preprocessing.column_types import numeric_column, read_column
from dtree_core.data.preprocessing.identifiers import ID_NAME
from dtree_core.data.preprocessing.numeric import AMBIGUOUS, Numbers, read_numbers, shown_mark
from dtree_core.data.preprocessing.target import classes_at
from dtree_core.data.table import MISSING_MARKERS, Field, Table, examples, first_few, matches


def likely_language(data: Dataset, lang: str) -> str:
    """The language of new rows: Chinese if the tree's words are, or else the user's."""
    columns = (*data.features, data.target)
    text = "".join(word for column in columns for word in (column.name, *(column.labels or ())))
    return "zh" if re.search("[一-鿿]", text) else lang


def encode(
    table: Table,
    features: Sequence[Column],
    notes: list[Note] | None = None,
    needed: Collection[int] | None = None,
) -> tuple[Column, ...]:
    """Read a table's rows as the given features. Only those at the indices `needed` must exist.

    Unseen categories and cells that are not numbers become missing values; `notes` lists them.
    """
    notes = [] if notes is None else notes
    needed = range(len(features)) if needed is None else needed
    found = [table.find(feature.name) for feature in features]
    if lacking := [features[i].name for i in needed if found[i] is None]:
        names = first_few(table.names, LISTED_NAMES)
        raise Refusal("refusal.lacks_columns", n=len(lacking), columns=lacking, names=names)
    pairs = list(zip(features, found, strict=True))
    mark = _changed_mark(table, pairs)
    columns = []
    for i, (feature, field) in enumerate(pairs):
        if field is None:
            values = np.full(len(table), np.nan)
        elif feature.numeric and _all_numbers(table, field):
            values = field.cells
        elif feature.numeric:
            format = replace(feature.format, decimal=mark or feature.format.decimal)
            numbers = read_numbers(table, field, format)
            if i in needed:
                numeric_column(table, field, numbers, slice(None), notes)
                notes += _other_mark_notes(table, field, feature, numbers)
            values = numbers.values
        else:
            values = match_labels(table, field, feature)
            unseen = np.flatnonzero(np.isnan(values) & ~table.is_missing(field))
            if len(unseen):
                texts = examples(field.take(unseen).texts())
                notes.append(Note("note.unseen", {"column": field.name, "texts": texts}))
        columns.append(replace(feature, values=values))
    return tuple(columns)


def _all_numbers(table: Table, field: Field) -> bool:
    """Whether the cells can be taken as they are."""
    if not isinstance(field.cells, np.ndarray):
        return False
    return table.markers <= MISSING_MARKERS and bool(np.isfinite(field.cells).all())


def _changed_mark(table: Table, pairs: Iterable[tuple[Column, Field | None]]) -> str | None:
    """The table's decimal mark, if it was chosen, or if a column shows another than in training."""
    if table.spelling.decimal:
        return table.decimal
    for feature, field in pairs:
        if field and feature.format.decimal and not isinstance(field.cells, np.ndarray):
            shown = shown_mark((field,), strict=True)
            if shown and shown != feature.format.decimal:
                return shown
    return None


def _other_mark_notes(
    table: Table, field: Field, feature: Column, numbers: Numbers
) -> Iterator[Note]:
    """A note if a number such as 1,250 is read differently than it would be in training."""
    marks = feature.format.decimal, numbers.format.decimal
    if None in marks or marks[0] == marks[1] or table.spelling.decimal:
        return
    ambiguous = np.flatnonzero(matches(field.texts(), rf"\D*{AMBIGUOUS}\D*"))
    if len(ambiguous):
        text, value = field.texts()[ambiguous[0]].as_py(), exact_text(numbers.values[ambiguous[0]])
        yield Note("note.other_mark", {"column": field.name, "text": text, "value": value})


def encode_target(table: Table, data: Dataset, notes: list[Note] | None = None) -> Column | None:
    """Each row's target, with NaN for an unseen class. None if no row has a known one."""
    target, field = data.target, table.find(data.target.name)
    if field is None or (missing := table.is_missing(field)).all():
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
        found = examples(field.texts().filter(~missing))
        facts = {"column": field.name, "found": found, "known": first_few(data.classes)}
        own = [Note("labels.unknown" if data.classes else "labels.not_numbers", facts)]
    if notes is not None:
        notes += own
    return None if unknown else column


def why_unlabelled(notes: Sequence[Note]) -> Note | None:
    """What `encode_target` noted, if the rows have labels but none that the tree knows."""
    return next((note for note in notes if note.key.startswith("labels.")), None)


def id_field(table: Table, data: Dataset) -> Field | None:
    """The column that names a table's rows: the one used in training, or one like an ID."""
    if data.ids and (field := table.find(data.ids.name)):
        return field
    learned = {table.find(column.name) for column in (*data.features, data.target)}
    others = [field for field in table.fields if field not in learned]
    for field in others:
        if ID_NAME.search(field.name):
            return field
    for field in others:
        if read_column(table, field, np.arange(len(table)), None).off == "id":
            return field
    return table.row_names
