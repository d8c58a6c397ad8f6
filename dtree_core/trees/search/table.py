"""The training rows as the search reads them: each column is sorted once, for all nodes."""

from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dtree_core.data.dataset import Dataset, Floats, Ints
from dtree_core.trees.algorithm import Algorithm, Categories
from dtree_core.trees.arrays import ENTRY, Records, RowNumbers, record_type
from dtree_core.trees.cancellation import make_room
from dtree_core.trees.criteria import BY_ENTROPY, term
from dtree_core.trees.fuzzy import fuzzy_splits
from dtree_core.trees.search.rules import search_rules

# The kinds of feature. ORDINAL is categories, cut by a threshold on their places in sorted order.
NUMBERS, ORDINAL, CATEGORIES, FUZZY_SETS, LINE = range(5)
SURELY_DISTINCT = 1e-6  # relative: single precision tells values this far apart from each other

FEATURE = record_type(
    kind=np.int64,
    n_labels=np.int64,
    n_known=np.int64,  # rows of the whole table that have a value
    first_entry=np.int64,  # of its fuzzy sets' corners, or its labels' places in sorted order
    n_entries=np.int64,
    no_ties=np.bool_,  # a threshold may stand between any two of its rows
    many_valued=np.bool_,  # J48 keeps it out of the average gain
)


class SortedTable(NamedTuple):
    values: Floats  # [column, row]
    keys: Floats  # what rows are sorted by: the values, but for ORDINAL columns
    order: RowNumbers  # [column, place]: rows from low to high, and then those with no value
    features: Records  # the columns, and then an oblique tree's line
    entries: Records
    targets: Floats
    labels: NDArray[np.uint16]  # the targets again, if they are classes: small, so quick to fetch
    weights: Floats  # of each row, with all its copies
    copies: Floats  # of each row in a forest's bootstrap sample; otherwise 1
    entropy_terms: Floats  # of 0, 1, 2 …, since a logarithm is slow
    subsets: Ints  # see `_subsets`
    pruning_values: Floats  # [column, place]: J48's pruning set, sorted, where thresholds may stand


def sorted_rows(keys: Floats) -> Ints:
    """The order of some keys, from low to high, with missing ones last."""
    missing = np.isnan(keys)
    if not missing.any():
        return keys.argsort()
    known = np.flatnonzero(~missing)  # NumPy sorts several times faster without NaN
    return np.concatenate([known[keys[known].argsort()], np.flatnonzero(missing)])


@cache
def _subsets(most: int) -> Ints:
    """The 2ⁿ⁻¹ − 1 ways to part n values, as bits, for n = 2, 3 … most. Small groups are first."""
    masks = [
        sum(1 << value for value in group)
        for n in range(2, most + 1)
        for size in range(1, n // 2 + 1)
        for group in combinations(range(n), size)
        if 2 * size < n or 0 in group
    ]
    return np.array(masks, np.intp)


def sort_table(
    data: Dataset, algorithm: Algorithm, pruning_set: Dataset | None = None
) -> SortedTable:
    """J48 counts its `pruning_set` as part of the table, though it does not grow on it."""
    rules, n_rows = search_rules(algorithm, data), len(data)
    sets = fuzzy_splits(data, algorithm) if algorithm.splits == "fuzzy" else {}
    ordinal = algorithm.categories is Categories.ORDINAL
    make_room(n_rows * len(data.features) * (20 if ordinal else 12))  # values, keys and order
    values = np.array([column.values for column in data.features], np.float64)
    keys = values.copy() if ordinal else values
    order = np.empty(values.shape, np.uint32)
    features: list[tuple[int, ...]] = []
    entries: list[tuple[int, float]] = []
    for i, column in enumerate(data.features):
        kind, own = (NUMBERS if column.numeric else CATEGORIES), []
        known = ~np.isnan(values[i])
        if i in sets:
            kind, own = FUZZY_SETS, list(sets[i].corners)
        elif ordinal and not column.numeric:
            places = column.sorted_codes().argsort()
            kind, own = ORDINAL, places.tolist()
            keys[i, known] = places[values[i, known].astype(np.intp)]
        order[i] = rows = sorted_rows(keys[i])
        n_known = int(np.count_nonzero(known))
        no_ties = kind == NUMBERS and _no_ties(keys[i].take(rows[:n_known]), rules.min_step)
        n_labels = len(column.labels or ())
        features.append((kind, n_labels, n_known, len(entries), len(own), no_ties, False))
        entries += enumerate(own)
    if algorithm.splits == "oblique":
        features.append((LINE, 0, 0, 0, 0, False, False))
    records = np.array(features, FEATURE)
    pruning_values = np.empty((len(values), 0))
    if pruning_set:
        pruning_values = np.sort([column.values for column in data.transform(pruning_set.features)])
    if share := algorithm.convention.many_valued:
        n_table_rows = n_rows + data.unlabelled + pruning_values.shape[1]
        many = records["n_labels"] >= share * n_table_rows - rules.tolerance
        records["many_valued"] = many & ~many[: len(values)].all()
    most_listed = min(rules.all_subsets, int(records["n_labels"].max())) if rules.subsets else 0
    n_terms = n_rows + 1 if rules.formula == BY_ENTROPY else 0
    return SortedTable(
        values,
        keys,
        order,
        records,
        np.array(entries, ENTRY),
        targets=np.array(data.target.values, np.float64),
        labels=data.target.values.astype(np.uint16) if data.classes else np.zeros(0, np.uint16),
        weights=np.ones(n_rows) if data.weights is None else np.array(data.weights, np.float64),
        copies=np.ones(n_rows),
        entropy_terms=term(BY_ENTROPY, np.arange(n_terms, dtype=np.float64)),
        subsets=_subsets(most_listed),
        pruning_values=pruning_values,
    )


def _no_ties(ascending: Floats, min_step: float) -> bool:
    low, high = ascending[:-1], ascending[1:]
    if min_step:
        low = low + 2 * min_step + SURELY_DISTINCT * np.abs(low)
    return bool((high > low).all())
