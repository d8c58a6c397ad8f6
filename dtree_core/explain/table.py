"""Describes how a table was read."""

from collections.abc import Iterator
from itertools import zip_longest

import numpy as np

from dtree_core.data.dataset import Column, Dataset, Preprocessor
from dtree_core.data.preprocessing.preprocessors import Bins, Ordered
from dtree_core.data.table import Table
from dtree_core.explain import numbers
from dtree_core.explain.names import class_count_key
from dtree_core.explain.translator import Translator


def _first(labels: tuple[str, ...], n: int = 8) -> list[str]:
    return [*labels[:n], "…"] if len(labels) > n else list(labels)


def _facts(
    column: Column, preprocessor: Preprocessor | None, data: Dataset, tr: Translator
) -> list[str]:
    """A column's type, its values, and how many are missing."""
    known, labels = column.known_values, column.labels
    if labels is not None:
        kind = tr("reading.categories", n=len(labels))
        values = tr.join(_first(labels))
    else:
        kind = tr("reading.numbers")
        ends = [numbers.value(end(known)) for end in (np.min, np.max) if len(known)]
        values = " … ".join(ends)
    if isinstance(preprocessor, Ordered):
        kind, values = tr("use.ordinal"), " < ".join(_first(labels or (), 20))
    elif isinstance(preprocessor, Bins):
        bins = preprocessor.fit_transform(column, data)[0][0].labels or ()
        kind, values = tr("reading.bins", n=len(bins)), " ".join(bins)
    elif preprocessor:
        kind = tr("use.encoded")
    n_missing = len(column.values) - len(known)
    return [kind, values, tr("reading.gaps", n=n_missing) if n_missing else tr("reading.no_gaps")]


def target_summary(data: Dataset, tr: Translator) -> str:
    if not data.classes:
        return _facts(data.target, None, data, tr)[1]
    counts = data.class_counts().astype(int).tolist()
    return tr.join(
        tr(class_count_key(data.classes), n=n, label=label)
        for n, label in zip(counts, data.classes, strict=True)
    )


def column_facts(table: Table, data: Dataset, tr: Translator) -> dict[str, list[str]]:
    preprocessors = zip_longest(data.features, data.preprocessors)
    used = {
        column.name: _facts(column, preprocessor, data, tr)
        for column, preprocessor in preprocessors
    }
    kind = tr("reading.classes", n=len(data.classes)) if data.classes else tr("reading.quantity")
    used[data.target.name] = [kind, target_summary(data, tr)]
    used |= {name: [tr("reading.off"), tr(f"off.{why}")] for name, why in data.off.items()}
    if data.count_column:
        used[data.count_column] = [tr("counts.role")]
    return {name: used.get(name, [tr("reading.off")]) for name in table.names}


def reading_lines(table: Table, data: Dataset, tr: Translator) -> Iterator[str]:
    yield tr("reading.size", n=len(data), columns=len(table.names))
    for name, facts in column_facts(table, data, tr).items():
        yield "  " + tr("list.labelled", label=name, text=" · ".join(facts))
