"""Turns a table into the arrays that a tree learns from."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, get_args

import numpy as np

from dtree_core.data.cells import lowered
from dtree_core.data.dataset import Column, Dataset, Floats, Ints, Preprocessor
from dtree_core.data.declarations import with_signature
from dtree_core.data.limits import LISTED, LISTED_NAMES, MAX_WEIGHT, MIN_WEIGHT
from dtree_core.data.notes import Note, Refusal
from dtree_core.data.options import TableOptions
from dtree_core.data.preprocessing.categorical import in_order
from dtree_core.data.preprocessing.column_types import Reading, read_column
from dtree_core.data.preprocessing.counts import likely_count_column, read_counts
from dtree_core.data.preprocessing.identifiers import ID_NAME
from dtree_core.data.preprocessing.leakage import gives_away
from dtree_core.data.preprocessing.numeric import read_numbers
from dtree_core.data.preprocessing.preprocessors import Bins, Ordered, TargetEncoded
from dtree_core.data.preprocessing.target import last_column, name_classes, read_target
from dtree_core.data.table import ColumnKind, Field, Table, first_few

TARGET_KINDS: dict[str, ColumnKind] = {"classification": "categorical", "regression": "numeric"}


@dataclass(frozen=True)
class _Arguments(TableOptions):
    table: Table
    all_on: bool = False


@with_signature(_Arguments)
def prepare(table: Table, all_on: bool = False, **given: Any) -> Dataset:
    """Type every column, on the rows that have a target. The options replace guesses.

    IDs, free text and dates start switched off, unless `all_on`.
    """
    options = TableOptions(**given)
    task, class_threshold = options.task, options.class_threshold
    if task is not None and task not in TARGET_KINDS:
        raise Refusal("refusal.unknown_task", task=task)
    task_kind = TARGET_KINDS[task] if task else None
    count_field = None if options.count is None else _field(table, options.count)
    default_target = table.target or last_column(table, options.count)
    target_field = _field(table, default_target if options.target is None else options.target)
    orders = {_field(table, name).name: order for name, order in (options.ordinal or {}).items()}
    rules = {_field(table, name).name: rule for name, rule in (options.bins or {}).items()}
    encoded = {_field(table, name).name for name in _listed(options.target_encode)}
    named = [target_field.name, *orders, *rules, *encoded]
    for i, name in enumerate(named):
        if name in named[:i]:  # a feature has at most one preprocessor, and the target none
            raise Refusal("refusal.two_recipes", column=name)
    chosen = _chosen_kinds(
        table,
        numeric=[*_listed(options.numeric), *rules],
        categorical=[*_listed(options.categorical), *orders, *encoded],
        ignore=_listed(options.ignore),
    )
    kind = chosen.get(target_field.name)
    if kind == "ignore":
        raise Refusal("refusal.target_ignored", column=target_field.name)
    threshold_in_regression = class_threshold is not None and task == "regression"
    if (kind and task and kind != task_kind) or threshold_in_regression:
        raise Refusal("refusal.two_kinds", column=target_field.name)
    notes = list(table.notes)
    # A target that is declared numeric may still be classes, such as 0 and 1.
    declared = None if target_field.declared == "numeric" else target_field.declared
    y = read_target(table, target_field, kind or task_kind or declared, class_threshold, notes)
    if options.class_names:
        y = name_classes(y, options.class_names)
    rows = _labelled_rows(table, y, notes)
    unlabelled = len(table) - len(rows)
    weights = weight_column = None
    if options.weight is not None:
        weight_column = _field(table, options.weight).name
        if weight_column == target_field.name:
            raise Refusal("refusal.weight_is_target", column=target_field.name)
        weights = read_weights(table, weight_column, rows, notes)
        rows, weights = rows[weights > 0], weights[weights > 0]
        chosen[weight_column] = "ignore"
    counts = None
    if count_field:
        if count_field is target_field or count_field.name == weight_column:
            raise Refusal("counts.two_roles", column=count_field.name)
        counts = read_counts(table, count_field, rows)
        weights = None if weights is None else weights[counts > 0]
        rows, counts = rows[counts > 0], counts[counts > 0]
        chosen[count_field.name] = "ignore"
        notes.append(Note("counts.used", {"column": count_field.name, "n": int(counts.sum())}))
    elif (likely := likely_count_column(table)) and likely not in (weight_column, *chosen):
        notes.append(Note("counts.offered", {"column": likely}))
    y = y.take(rows)

    readings = _read_features(table, target_field, rows, chosen, all_on)
    off = {name: reading.off for name, reading in readings.items() if reading.off}
    notes += _off_notes(off)
    notes += [note for reading in readings.values() for note in reading.notes]
    if markers := _markers(table):
        notes.append(Note("note.markers", {"markers": markers}))
    columns = [reading.column for reading in readings.values() if reading.column]
    features = tuple(_ordered(column, orders.get(column.name)) for column in columns)
    if leaks := [column.name for column in features if gives_away(column, y)]:
        notes.append(Note("note.leakage", {"n": len(leaks), "columns": first_few(leaks)}))
    preprocessors: dict[str, Preprocessor] = {name: Ordered() for name in orders}
    preprocessors |= {name: TargetEncoded() for name in encoded}
    preprocessors |= {c.name: Bins.read(rules[c.name], c) for c in features if c.name in rules}
    per_feature = tuple(preprocessors.get(column.name) for column in features)
    id_names = [name for name, why in off.items() if why == "id"]
    id_names.sort(key=lambda name: not ID_NAME.search(name))  # those named like an ID come first
    ids = (read_ids(table, name, rows) for name in id_names)
    data = Dataset(
        features,
        y,
        rows + 1,
        next(filter(None, ids), None),
        tuple(notes),
        weights,
        weight_column,
        unlabelled,
        off,
        class_threshold,
        case_and_markers=(table.keep_case, table.markers),
        decimal=table.spelling.decimal,
        preprocessors=per_feature if preprocessors else (),
        title=table.title,
        notation=table.notation,
        count_column=count_field.name if count_field else None,
    )
    return data if counts is None else data.repeated(counts)


def _read_features(
    table: Table, target_field: Field, rows: Ints, chosen: Mapping[str, ColumnKind], all_on: bool
) -> dict[str, Reading]:
    """Each column but the target and those that the user leaves out."""
    readings = {}
    for field in table.fields:
        kind = chosen.get(field.name, field.declared)
        if field is target_field or chosen.get(field.name) == "ignore":
            continue
        if kind == "ignore":
            readings[field.name] = Reading(None, "declared")
        else:
            readings[field.name] = read_column(table, field, rows, kind, all_on)
    if not any(reading.column for reading in readings.values()):
        for name, reading in readings.items():  # the only features are never switched off
            if reading.off not in ("empty", "declared"):
                readings[name] = read_column(table, _field(table, name), rows, None, keep_on=True)
                readings[name].notes.append(Note("note.only_feature", {"column": name}))
    if not any(reading.column for reading in readings.values()):
        raise Refusal("refusal.no_features", column=target_field.name)
    return readings


def _off_notes(off: Mapping[str, str]) -> Iterator[Note]:
    """A note for each reason why columns are off. What a file declares already has its note."""
    for reason in dict.fromkeys(off.values()):
        names = [name for name, why in off.items() if why == reason]
        if reason != "declared":
            columns = first_few(names, LISTED_NAMES)
            yield Note(f"note.off_{reason}", {"n": len(names), "columns": columns})


def describe(table: Table, dataset: Dataset) -> dict[str, object]:
    """How the table was read: its rows, columns, numeric features, missing values and classes."""
    used = {column.name: column for column in (*dataset.features, dataset.target)}
    rows = dataset.row_numbers - 1
    missing = {
        f.name: np.isnan(used[f.name].values) if f.name in used else table.is_missing(f)[rows]
        for f in table.fields
    }
    codes = dataset.class_codes if dataset.classes else np.array([], np.intp)
    counts = np.bincount(codes, minlength=len(dataset.classes)).tolist()
    return {
        "rows": len(dataset),
        "columns": list(table.names),
        "numeric": [column.name for column in dataset.features if column.numeric],
        "missing": {name: int(mask.sum()) for name, mask in missing.items() if mask.any()},
        "classes": {label: n for label, n in zip(dataset.classes, counts, strict=True) if n},
        "off": list(dataset.off),
    }


def read_ids(table: Table, name: str, rows: Ints) -> Column | None:
    """A column as the IDs of some rows. None unless each row has its own."""
    field = _field(table, name).take(rows)
    distinct, codes = field.coded
    if len(distinct) < len(rows) or table.is_missing(field).any():
        return None
    return Column(field.name, codes.astype(np.float64), tuple(distinct.to_pylist()))


def _field(table: Table, name: str) -> Field:
    if (field := table.find(str(name))) is None:
        raise Refusal("refusal.no_column", column=name, names=first_few(table.names, LISTED_NAMES))
    return field


def _listed(names: Sequence[str]) -> Sequence[str]:
    return [names] if isinstance(names, str) else names


def _ordered(column: Column, order: Sequence[str] | None) -> Column:
    if order is None:
        return column
    labels = column.labels or ()
    shown = {lowered(label): label for label in labels} | {label: label for label in labels}
    order = [shown.get(name, shown.get(lowered(name), name)) for name in map(str, order)]
    if lacking := [label for label in labels if label not in order]:
        raise Refusal("refusal.unordered", column=column.name, values=first_few(lacking))
    return in_order(column, order)


def _chosen_kinds(table: Table, **names: Sequence[str]) -> dict[str, ColumnKind]:
    """The kind that the user gave each column. Ignoring one overrides its other kind."""
    chosen: dict[str, ColumnKind] = {}
    for kind in get_args(ColumnKind):
        for name in names[kind]:
            column = _field(table, name).name
            if chosen.setdefault(column, kind) != kind and kind != "ignore":
                raise Refusal("refusal.two_kinds", column=column)
            chosen[column] = kind
    return chosen


def _labelled_rows(table: Table, target: Column, notes: list[Note]) -> Ints:
    lacking = np.isnan(target.values)
    if lacking.any():
        lines = first_few([str(line) for line in table.lines[lacking][: LISTED + 1]])
        facts = {"n": int(lacking.sum()), "lines": lines, "column": target.name}
        notes.append(Note("note.left_out", facts))
    return np.flatnonzero(~lacking)


def read_weights(table: Table, name: str, rows: Ints, notes: list[Note]) -> Floats:
    """Some rows' weights, from a column. Each must be 0 or within the limits, and not all 0."""
    field = _field(table, name)
    weights = read_numbers(table, field).values[rows]
    bad = ~((weights == 0) | ((weights >= MIN_WEIGHT) & (weights <= MAX_WEIGHT)))
    if bad.any() or not weights.any():
        raise Refusal("refusal.bad_weight", column=field.name, line=table.lines[rows[bad.argmax()]])
    if n := len(rows) - np.count_nonzero(weights):
        notes.append(Note("note.weightless", {"column": field.name, "n": n}))
    return weights


def _markers(table: Table) -> list[str]:
    """The words and signs that were read as missing values."""
    found: set[str] = set()
    for field in table.fields:
        if len(rows := np.flatnonzero(table.is_missing(field))):
            found.update(field.take(rows).texts().unique().to_pylist())
    return sorted(found - {""})
