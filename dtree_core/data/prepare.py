"""A table to arrays: for learning, and for predicting with what was learned."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from dtree_core.data.dataset import Column, Dataset, Floats, Ints, Recipe
from dtree_core.data.kinds import is_numeric, numeric_column, read_column
from dtree_core.data.labels import fold, in_order, match_labels, read_labels
from dtree_core.data.leakage import gives_away
from dtree_core.data.limits import MAX_CLASSES
from dtree_core.data.notes import Note, Refusal
from dtree_core.data.numbers import read_numbers
from dtree_core.data.recipes import Bins, Ordered, TargetEncoded
from dtree_core.data.table import Field, Kind, Table, first_few

TASKS: dict[str | None, Kind | None] = {
    None: None,
    "classification": "categorical",
    "regression": "numeric",
}
FEW = 10  # a target of at most this many whole numbers is classes


def prepare(
    table: Table,
    *,
    target: str | None = None,
    numeric: Sequence[str] = (),
    categorical: Sequence[str] = (),
    ignore: Sequence[str] = (),
    task: str | None = None,
    weight: str | None = None,
    ordinal: Mapping[str, Sequence[str]] | None = None,
    bins: Mapping[str, str | Sequence[float]] | None = None,
    target_encode: Sequence[str] = (),
) -> Dataset:
    """Type every column, on the rows that have a target. The options replace guesses."""
    if task not in TASKS:
        raise Refusal("refusal.unknown_task", task=task)
    goal = _field(table, (table.target or table.names[-1]) if target is None else target)
    orders = {_field(table, name).name: order for name, order in (ordinal or {}).items()}
    recipes = _recipes(table, goal, orders, bins or {}, _listed(target_encode))
    binned = [name for name, recipe in recipes.items() if isinstance(recipe, Bins)]
    chosen = _choices(
        table,
        {
            "numeric": [*_listed(numeric), *binned],
            "categorical": [*_listed(categorical), *(recipes.keys() - binned)],
            "ignore": _listed(ignore),
        },
    )
    kind = chosen.get(goal.name)
    if kind == "ignore":
        raise Refusal("refusal.target_ignored", column=goal.name)
    if kind and task and kind != TASKS[task]:
        raise Refusal("refusal.two_kinds", column=goal.name)
    notes = list(table.notes)
    declared = None if goal.declared == "numeric" else goal.declared  # 0 and 1 are still classes
    outcome, rows = _target(table, goal, kind or TASKS[task] or declared, notes)
    unlabelled, weights = len(table) - len(rows), None
    if weight is not None:
        scale = _field(table, weight)
        if scale is goal:
            raise Refusal("refusal.weight_is_target", column=goal.name)
        weights = _weights(table, scale, rows, notes)
        kept = np.flatnonzero(weights)
        outcome, rows, weights = outcome.take(kept), rows[kept], weights[kept]
        chosen[scale.name] = "ignore"

    kinds = {f: chosen.get(f.name, f.declared) for f in table.fields if f is not goal}
    readings = [read_column(table, f, rows, kind) for f, kind in kinds.items() if kind != "ignore"]
    used = [r for r in readings if not r.off]
    if not used:  # the only feature is never switched off
        used = [r for r in readings if r.off != "empty"]
    if not used:
        raise Refusal("refusal.no_features", column=goal.name)
    for reading in readings:
        notes += reading.notes
        if reading not in used:
            notes.append(Note(f"note.off_{reading.off}", {"column": reading.column.name}))
    if markers := _markers(table):
        notes.append(Note("note.markers", {"markers": markers}))
    ids = (r.column for r in readings if r.off == "id" and not np.isnan(r.column.values).any())
    features = tuple(_ordered(r.column, orders.get(r.column.name)) for r in used)
    if leaks := [column.name for column in features if gives_away(column, outcome)]:
        notes.append(Note("note.leakage", {"n": len(leaks), "columns": first_few(leaks)}))
    data = Dataset(
        features,
        outcome,
        rows + 1,
        next(ids, None),
        tuple(notes),
        weights,
        weight and _field(table, weight).name,
        unlabelled,
    )
    own = tuple(recipes.get(column.name) for column in features) if recipes else ()
    decimal = table.decimal if table.decimal_chosen else None
    return replace(data, recipes=own, spelling=(table.keep_case, table.markers), decimal=decimal)


def describe(table: Table, dataset: Dataset) -> dict[str, object]:
    """How the table was read: its rows, columns, numeric features, gaps and classes."""
    kept = ~np.isnan(encode(table, [dataset.target])[0].values)
    used = {column.name: column for column in dataset.features}
    gaps = {
        f.name: np.isnan(used[f.name].values) if f.name in used else table.gaps(f)[kept]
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
    }


def encode(
    table: Table, features: Sequence[Column], notes: list[Note] | None = None
) -> tuple[Column, ...]:
    """Every row of a table, read as the given columns were.

    Unseen categories and cells that are not numbers become gaps; `notes` is told of them.
    """
    notes = [] if notes is None else notes
    found = [_find(table, feature.name) for feature in features]
    if lacking := [c.name for c, field in zip(features, found, strict=True) if field is None]:
        names = first_few(list(table.names), 20)
        raise Refusal("refusal.lacks_columns", n=len(lacking), columns=lacking, names=names)
    columns = []
    for feature, field in zip(features, filter(None, found), strict=True):
        if feature.labels is None:
            numbers = read_numbers(table, field)
            values = numeric_column(table, field, numbers, slice(None), notes).values
        else:
            values = match_labels(table, field, feature.labels)
            if len(unseen := np.flatnonzero(np.isnan(values) & ~table.gaps(field))):
                texts = first_few(field.take(unseen).texts().unique()[:6].to_pylist())
                notes.append(Note("note.unseen", {"column": field.name, "texts": texts}))
        columns.append(Column(feature.name, values, feature.labels))
    return tuple(columns)


def _find(table: Table, name: str) -> Field | None:
    """The column of that name, or else the only one that differs in case or spacing."""
    found = [field for field in table.fields if field.name == name] or [
        field for field in table.fields if fold(field.name) == fold(name)
    ]
    return found[0] if len(found) == 1 else None


def _field(table: Table, name: str) -> Field:
    if (field := _find(table, str(name))) is None:
        raise Refusal("refusal.no_column", column=name, names=first_few(list(table.names), 20))
    return field


def _listed(names: Sequence[str]) -> Sequence[str]:
    return [names] if isinstance(names, str) else names


def _recipes(
    table: Table,
    goal: Field,
    ordered: Iterable[str],
    bins: Mapping[str, str | Sequence[float]],
    encoded: Sequence[str],
) -> dict[str, Recipe]:
    asked: list[tuple[str, Recipe]] = [(name, Bins.read(rule, name)) for name, rule in bins.items()]
    asked += [(name, Ordered()) for name in ordered] + [(name, TargetEncoded()) for name in encoded]
    recipes: dict[str, Recipe] = {}
    for name, recipe in asked:
        field = _field(table, name)
        if field is goal or recipes.setdefault(field.name, recipe) != recipe:
            raise Refusal("refusal.two_recipes", column=field.name)
    return recipes


def _ordered(column: Column, order: Sequence[str] | None) -> Column:
    if order is None:
        return column
    labels = column.labels or ()
    shown = {fold(label): label for label in labels} | {label: label for label in labels}
    order = [shown.get(name, shown.get(fold(name), name)) for name in map(str, order)]
    if lacking := [label for label in labels if label not in order]:
        raise Refusal("refusal.unordered", column=column.name, values=first_few(lacking))
    return in_order(column, order)


def _choices(table: Table, options: dict[Kind, Sequence[str]]) -> dict[str, Kind]:
    chosen: dict[str, Kind] = {}
    for kind, names in options.items():
        for name in names:
            column = _field(table, name).name
            if chosen.setdefault(column, kind) != kind and kind != "ignore":
                raise Refusal("refusal.two_kinds", column=column)
            chosen[column] = kind
    return chosen


def _target(
    table: Table, field: Field, kind: Kind | None, notes: list[Note]
) -> tuple[Column, Ints]:
    """The target on the rows that have one, and those rows."""
    name = {"column": field.name}
    numbers = read_numbers(table, field)
    if numbers.gaps.all():
        raise Refusal("refusal.no_target", **name)
    if kind is None and is_numeric(field, numbers.gaps, numbers.words):
        distinct = pd.unique(numbers.values[~np.isnan(numbers.values)])
        kind = "numeric" if len(distinct) > FEW or (distinct % 1).any() else "categorical"
        notes.append(Note("note.as_regression" if kind == "numeric" else "note.as_classes", name))
    if kind == "numeric":
        column = numeric_column(table, field, numbers, slice(None), notes)
    else:
        column = read_labels(table, field, notes)
        if (n := len(column.labels or ())) > MAX_CLASSES:
            raise Refusal("refusal.too_many_classes", n=n, limit=MAX_CLASSES, **name)
        if n == 1:
            notes.append(Note("note.one_class", name))
        elif n > 3 and n == np.count_nonzero(~np.isnan(column.values)):
            notes.append(Note("note.target_id", name))
    lacking = np.isnan(column.values)
    if lacking.any():
        lines = first_few([str(line) for line in table.lines[lacking][:6]])
        notes.append(Note("note.left_out", {"n": int(lacking.sum()), "lines": lines, **name}))
    rows = np.flatnonzero(~lacking)
    return column.take(rows), rows


def _weights(table: Table, field: Field, rows: Ints, notes: list[Note]) -> Floats:
    weights = read_numbers(table, field).values[rows]
    if (bad := ~(weights >= 0)).any() or not weights.any():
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
