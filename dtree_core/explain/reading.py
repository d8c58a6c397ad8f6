"""How a table was read, in words."""

from collections.abc import Iterator
from itertools import zip_longest

import numpy as np

from dtree_core.data.dataset import Column, Dataset, Recipe
from dtree_core.data.recipes import Bins, Ordered
from dtree_core.data.table import Table
from dtree_core.explain import numbers
from dtree_core.explain.words import Words


def _first(labels: tuple[str, ...], n: int = 8) -> list[str]:
    return [*labels[:n], *["…"] * (len(labels) > n)]


def _facts(column: Column, recipe: Recipe | None, data: Dataset, words: Words) -> list[str]:
    """Its type, its values, and its gaps."""
    known, labels = column.values[~np.isnan(column.values)], column.labels
    if labels is not None:
        kind = words("reading.categories", n=len(labels))
        values = words.join(_first(labels))
    else:
        kind = words("reading.numbers")
        ends = [numbers.value(end(known)) for end in (np.min, np.max) if len(known)]
        values = " … ".join(ends)
    if isinstance(recipe, Ordered):
        kind, values = words("use.ordinal"), " < ".join(_first(labels or (), 20))
    elif isinstance(recipe, Bins):
        bins = recipe.learn(column, data)[0][0].labels or ()
        kind, values = words("reading.bins", n=len(bins)), " ".join(bins)
    elif recipe:
        kind = words("use.encoded")
    gaps = len(column.values) - len(known)
    return [kind, values, words("reading.gaps", n=gaps) if gaps else words("reading.no_gaps")]


def target_summary(data: Dataset, words: Words) -> str:
    if not data.classes:
        return _facts(data.target, None, data, words)[1]
    counts = np.bincount(data.target.values.astype(np.intp), minlength=len(data.classes)).tolist()
    digits = any(label[:1].isdigit() for label in data.classes)  # "2 1, 2 0" would be unreadable
    return words.join(
        words("data.class_count" if digits else "node.class_count", n=n, label=label)
        for n, label in zip(counts, data.classes, strict=True)
    )


def column_facts(table: Table, data: Dataset, words: Words) -> dict[str, list[str]]:
    recipes = zip_longest(data.features, data.recipes)
    used = {column.name: _facts(column, recipe, data, words) for column, recipe in recipes}
    kind = (
        words("reading.classes", n=len(data.classes)) if data.classes else words("reading.quantity")
    )
    used[data.target.name] = [kind, target_summary(data, words)]
    used |= {name: [words("reading.off"), words(f"off.{why}")] for name, why in data.off.items()}
    return {name: used.get(name, [words("reading.off")]) for name in table.names}


def reading_lines(table: Table, data: Dataset, words: Words) -> Iterator[str]:
    yield words("reading.size", n=len(data), columns=len(table.names))
    for name, facts in column_facts(table, data, words).items():
        yield "  " + words("list.labelled", label=name, text=" · ".join(facts))
