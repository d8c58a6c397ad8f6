"""Predictions as a table: a row for each row given, in order."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dtree_core.data.editing import to_csv
from dtree_core.data.notes import Note
from dtree_core.data.preprocessing.new_rows import id_field
from dtree_core.data.table import Field, Table
from dtree_core.training.fitted import Fitted

DECIMALS = 12  # of a probability, which hides the noise of binary fractions


def _predicted(fitted: Fitted, table: Table, notes: list[Note] | None) -> list[Field]:
    """The prediction, and then each class's probability."""
    tree, classes = fitted.tree, fitted.tree.data.classes
    values = fitted.predict(fitted.features(table, notes))
    if not classes:
        return [Field("prediction", values[:, 0])]
    shares = [Field(f"P({classes[k]})", np.round(values[:, k], DECIMALS)) for k in tree.class_order]
    return [Field("prediction", pa.array(classes).take(tree.majority(values))), *shares]


def _ids(fitted: Fitted, table: Table) -> list[Field]:
    field = id_field(table, fitted.template)
    return [replace(field, name=field.name or "id")] if field else []


def with_probabilities(fitted: Fitted, table: Table, notes: list[Note] | None = None) -> Table:
    """Each row's ID if it has one, its prediction, and each class's probability."""
    return Table((*_ids(fitted, table), *_predicted(fitted, table, notes)), table.lines)


def two_columns(fitted: Fitted, table: Table, notes: list[Note] | None = None) -> Table:
    """Each row's ID, or else its number, and its prediction under the target's name."""
    ids = _ids(fitted, table) or [Field("row", np.arange(1.0, len(table) + 1))]
    prediction = replace(_predicted(fitted, table, notes)[0], name=fitted.template.target.name)
    return Table((*ids, prediction), table.lines)


def with_input_columns(fitted: Fitted, table: Table) -> Table:
    """The whole table, with the prediction and the probabilities after its last column."""
    names = [table.row_names] if table.row_names else []
    fields = (*names, *table.fields, *_predicted(fitted, table, None))
    if table.decimal == ",":  # so that the file has one decimal mark
        fields = tuple(map(_with_comma, fields))
    return replace(table, fields=fields)


def _with_comma(field: Field) -> Field:
    if not isinstance(field.cells, np.ndarray):
        return field
    return replace(field, cells=pc.replace_substring(field.texts(), ".", ","))


def predictions_csv(
    layout: Callable[[Fitted, Table], Table], fitted: Fitted, table: Table
) -> bytes:
    return to_csv(layout(fitted, table))
