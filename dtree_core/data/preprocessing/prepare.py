"""A table to the arrays that a tree learns from."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from dtree_core.data.cells import fold
from dtree_core.data.dataset import Column, Dataset, Floats, Ints, Preprocessor
from dtree_core.data.declarations import takes
from dtree_core.data.limits import HEAVIEST, LIGHTEST
from dtree_core.data.notes import Note, Refusal
from dtree_core.data.options import TableOptions
from dtree_core.data.preprocessing.categorical import in_order
from dtree_core.data.preprocessing.column_types import Reading, read_column
from dtree_core.data.preprocessing.identifiers import ID_NAME
from dtree_core.data.preprocessing.leakage import gives_away
from dtree_core.data.preprocessing.numeric import read_numbers
from dtree_core.data.preprocessing.preprocessors import Bins, Ordered, TargetEncoded
from dtree_core.data.preprocessing.target import name_classes, read_target
from dtree_core.data.table import ColumnKind, Field, Table, first_few

TASKS: dict[str | None, ColumnKind | None] = {
    None: None,
    "classification": "categorical",
    "regression": "numeric",
}


@dataclass(frozen=True)
class _Arguments(TableOptions):
    table: Table
    all_on: bool = False


@takes(_Arguments)
def prepare(table: Table, all_on: bool = False, **given: Any) -> Dataset:
    """Type every column, on the rows that have a target. The options replace guesses.

    IDs, free text and dates start switched off, unless `all_on`.
    """
    options = TableOptions(**given)
    target, task, class_threshold = options.target, options.task, options.class_threshold
    if task not in TASKS:
        raise Refusal("refusal.unknown_task", task=task)
    goal = _field(table, (table.target or table.names[-1]) if target is None else target)
    orders = {_field(table, name).name: order for name, order in (options.ordinal or {}).items()}
    rules = {_field(table, name).name: rule for name, rule in (options.bins or {}).items()}
    encoded = {_field(table, name).name for name in _listed(options.target_encode)}
    _check_one_recipe([goal.name, *orders, *rules, *encoded])
    chosen = _choices(
        table,
        {
            "numeric": [*_listed(options.numeric), *rules],
            "categorical": [*_listed(options.categorical), *orders, *encoded],
            "ignore": _listed(options.ignore),
        },
    )
    kind = chosen.get(goal.name)
    if kind == "ignore":
        raise Refusal("refusal.target_ignored", column=goal.name)
    if (kind and task and kind != TASKS[task]) or (
        class_threshold is not None and task == "regression"
    ):
        raise Refusal("refusal.two_kinds", column=goal.name)
    notes = list(table.notes)
    declared = None if goal.declared == "numeric" else goal.declared  # 0 and 1 are still classes
    outcome = read_target(table, goal, kind or TASKS[task] or declared, class_threshold, notes)
    if options.class_names:
        outcome = name_classes(outcome, options.class_names)
    rows = _labelled_rows(table, outcome, notes)
    unlabelled, weights, weight_column = len(table) - len(rows), None, None
    if options.weight is not None:
        weight_column = _field(table, options.weight).name
        if weight_column == goal.name:
            raise Refusal("refusal.weight_is_target", column=goal.name)
        weights = read_weights(table, weight_column, rows, notes)
        rows, weights = rows[weights > 0], weights[weights > 0]
        chosen[weight_column] = "ignore"
    outcome = outcome.take(rows)

    readings = _read_features(table, goal, rows, chosen, all_on)
    off = {name: reading.off for name, reading in readings.items() if reading.off}
    notes += _off_notes(off)
    notes += [note for reading in readings.values() for note in reading.notes]
    if markers := _markers(table):
        notes.append(Note("note.markers", {"markers": markers}))
    columns = [reading.column for reading in readings.values() if reading.column]
    features = tuple(_ordered(column, orders.get(column.name)) for column in columns)
    if leaks := [column.name for column in features if gives_away(column, outcome)]:
        notes.append(Note("note.leakage", {"n": len(leaks), "columns": first_few(leaks)}))
    preprocessors: dict[str, Preprocessor] = {name: Ordered() for name in orders}
    preprocessors |= {name: TargetEncoded() for name in encoded}
    preprocessors |= {c.name: Bins.read(rules[c.name], c) for c in features if c.name in rules}
    named = sorted((name for name in off if off[name] == "id"), key=lambda x: not ID_NAME.search(x))
    ids = (read_ids(table, name, rows) for name in named)
    return Dataset(
        features,
        outcome,
        rows + 1,
        next(filter(None, ids), None),
        tuple(notes),
        weights,
        weight_column,
        unlabelled,
        off,
        class_threshold,
        spelling=(table.keep_case, table.markers),
        decimal=table.spelling.decimal,
        preprocessors=tuple(preprocessors.get(column.name) for column in features)
        if preprocessors
        else (),
    )


def _read_features(
    table: Table, goal: Field, rows: Ints, chosen: Mapping[str, ColumnKind], all_on: bool
) -> dict[str, Reading]:
    """Each column but the target and those that the user leaves out."""
    readings = {}
    for field in table.fields:
        kind = chosen.get(field.name, field.declared)
        if field is not goal and chosen.get(field.name) != "ignore":
            declared_off = Reading(None, "declared")
            readings[field.name] = (
                declared_off if kind == "ignore" else read_column(table, field, rows, kind, all_on)
            )
    if not any(reading.column for reading in readings.values()):
        for name, reading in readings.items():  # the only features are never switched off
            if reading.off not in ("empty", "declared"):
                readings[name] = read_column(table, _field(table, name), rows, None, keep_on=True)
                readings[name].notes.append(Note("note.only_feature", {"column": name}))
    if not any(reading.column for reading in readings.values()):
        raise Refusal("refusal.no_features", column=goal.name)
    return readings


def _off_notes(off: Mapping[str, str]) -> Iterator[Note]:
    """One for each reason. What a file declares already has its note."""
    for reason in dict.fromkeys(off.values()):
        names = [name for name, why in off.items() if why == reason]
        if reason != "declared":
            yield Note(f"note.off_{reason}", {"n": len(names), "columns": first_few(names, 20)})


def describe(table: Table, dataset: Dataset) -> dict[str, object]:
    """How the table was read: its rows, columns, numeric features, gaps and classes."""
    used = {column.name: column for column in (*dataset.features, dataset.target)}
    rows = dataset.row_numbers - 1
    gaps = {
        f.name: np.isnan(used[f.name].values) if f.name in used else table.gaps(f)[rows]
        for f in table.fields
    }
    codes = dataset.target.values.astype(np.intp) if dataset.classes else np.array([], np.intp)
    counts = np.bincount(codes, minlength=len(dataset.classes)).tolist()
    return {
        "rows": len(dataset),
        "columns": list(table.names),
        "numeric": [column.name for column in dataset.features if column.numeric],
        "missing": {name: int(mask.sum()) for name, mask in gaps.items() if mask.any()},
        "classes": {label: n for label, n in zip(dataset.classes, counts, strict=True) if n},
        "off": list(dataset.off),
    }


def read_ids(table: Table, name: str, rows: Ints) -> Column | None:
    """A column as the names of some rows, if it gives each its own."""
    field = _field(table, name).take(rows)
    distinct, codes = field.coded
    if len(distinct) < len(rows) or table.gaps(field).any():
        return None
    return Column(field.name, codes.astype(np.float64), tuple(distinct.to_pylist()))


def _field(table: Table, name: str) -> Field:
    if (field := table.find(str(name))) is None:
        raise Refusal("refusal.no_column", column=name, names=first_few(list(table.names), 20))
    return field


def _listed(names: Sequence[str]) -> Sequence[str]:
    return [names] if isinstance(names, str) else names


def _check_one_recipe(names: Iterable[str]) -> None:
    seen = set()
    for name in names:
        if name in seen:
            raise Refusal("refusal.two_recipes", column=name)
        seen.add(name)


def _ordered(column: Column, order: Sequence[str] | None) -> Column:
    if order is None:
        return column
    labels = column.labels or ()
    shown = {fold(label): label for label in labels} | {label: label for label in labels}
    order = [shown.get(name, shown.get(fold(name), name)) for name in map(str, order)]
    if lacking := [label for label in labels if label not in order]:
        raise Refusal("refusal.unordered", column=column.name, values=first_few(lacking))
    return in_order(column, order)


def _choices(table: Table, options: dict[ColumnKind, Sequence[str]]) -> dict[str, ColumnKind]:
    chosen: dict[str, ColumnKind] = {}
    for kind, names in options.items():
        for name in names:
            column = _field(table, name).name
            if chosen.setdefault(column, kind) != kind and kind != "ignore":
                raise Refusal("refusal.two_kinds", column=column)
            chosen[column] = kind
    return chosen


def _labelled_rows(table: Table, target: Column, notes: list[Note]) -> Ints:
    lacking = np.isnan(target.values)
    if lacking.any():
        lines = first_few([str(line) for line in table.lines[lacking][:6]])
        facts = {"n": int(lacking.sum()), "lines": lines, "column": target.name}
        notes.append(Note("note.left_out", facts))
    return np.flatnonzero(~lacking)


def read_weights(table: Table, name: str, rows: Ints, notes: list[Note]) -> Floats:
    field = _field(table, name)
    weights = read_numbers(table, field).values[rows]
    bad = ~((weights == 0) | ((weights >= LIGHTEST) & (weights <= HEAVIEST)))
    if bad.any() or not weights.any():
        raise Refusal("refusal.bad_weight", column=field.name, line=table.lines[rows[bad.argmax()]])
    if n := len(rows) - np.count_nonzero(weights):
        notes.append(Note("note.weightless", {"column": field.name, "n": n}))
    return weights


def _markers(table: Table) -> list[str]:
    """The words and signs that were read as gaps."""
    found: set[str] = set()
    for field in table.fields:
        if len(rows := np.flatnonzero(table.gaps(field))):
            found.update(field.take(rows).texts().unique().to_pylist())
    return sorted(found - {""})
