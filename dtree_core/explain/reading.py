"""How a table was read, in words."""

from collections.abc import Iterator

import numpy as np

from dtree_core.data.dataset import Column, Dataset
from dtree_core.data.table import Table
from dtree_core.explain import numbers
from dtree_core.explain.words import Words


def column_summary(column: Column, words: Words) -> str:
    known = column.values[~np.isnan(column.values)]
    if column.labels is not None:
        labels = list(column.labels[:5]) + ["…"] * (len(column.labels) > 5)
        parts = [words("reading.categories", n=len(column.labels), labels=labels)]
    elif len(known):
        low, high = numbers.value(known.min()), numbers.value(known.max())
        parts = [words("reading.numbers", low=low, high=high)]
    else:
        parts = []
    if gaps := len(column.values) - len(known):
        parts.append(words("reading.gaps", n=gaps))
    return " · ".join(parts)


def target_summary(data: Dataset, words: Words) -> str:
    if not data.classes:
        return column_summary(data.target, words)
    counts = np.bincount(data.target.values.astype(np.intp), minlength=len(data.classes)).tolist()
    return words.join(
        words("node.class_count", n=n, label=label)
        for n, label in zip(counts, data.classes, strict=True)
    )


def column_summaries(table: Table, data: Dataset, words: Words) -> dict[str, str]:
    used = {column.name: column_summary(column, words) for column in data.features}
    used[data.target.name] = words("reading.target", summary=target_summary(data, words))
    return {name: used.get(name, words("reading.off")) for name in table.names}


def reading_lines(table: Table, data: Dataset, words: Words) -> Iterator[str]:
    yield words("reading.size", n=len(data), columns=len(table.names))
    for name, summary in column_summaries(table, data, words).items():
        yield "  " + words("list.labelled", label=name, text=summary)
