"""Converts splits between objects and their records in a tree's arrays."""

from collections.abc import Mapping, Sequence

import numpy as np

from dtree_core.data.dataset import Column
from dtree_core.trees.arrays import (
    DIVIDED,
    EACH_VALUE,
    ENTRY,
    FUZZY,
    NODE,
    NONE,
    SOME_VALUES,
    SPLIT,
    STAYS,
    SUBSETS,
    THRESHOLD,
    Records,
    TreeArrays,
)
from dtree_core.trees.splits import (
    ByMembership,
    BySubset,
    ByThreshold,
    ByValue,
    Fallback,
    ObliqueLine,
    Split,
    Surrogate,
)

_NO_NODES, _NO_TALLIES = np.zeros(0, NODE), np.zeros((0, 0))


class Packer:
    """Collects splits' records. `columns` renumbers the columns that they ask about."""

    def __init__(self, columns: Mapping[int, int] | None = None) -> None:
        self._columns = columns or {}
        self._splits: list[tuple[float, ...]] = []
        self._entries: list[tuple[int, float]] = []

    def add(self, split: Split, flipped: bool = False, agreement: float = 0.0) -> int:
        """Add a split's record, and those of its surrogates. Returns its index."""
        bounds, other, kind = (0.0, 0.0, 0.0, 0.0), NONE, EACH_VALUE
        entries: list[tuple[int, float]] = []
        if isinstance(split, ByThreshold):
            kind, bounds = THRESHOLD, (split.limit, split.threshold, split.below, split.above)
            if split.line:
                entries = [(self._columns.get(c, c), w) for c, w in zip(*split.line, strict=True)]
        elif isinstance(split, ByMembership):
            kind, entries = FUZZY, list(enumerate(split.corners))
        elif isinstance(split, BySubset):
            kind, other = SUBSETS, 1 if split.rest else NONE
            entries = sorted((code, side) for side in (0, 1) for code in split.groups[side])
        elif split.listed:
            kind, other = SOME_VALUES, len(split.listed)
            entries = [(code, branch) for branch, code in enumerate(split.listed)]
        branch, surrogates, larger = split.fallback or Fallback(DIVIDED)
        index, column = len(self._splits), self._columns.get(split.column, split.column)
        # The fields are in the order of `arrays.SPLIT`.
        question = column, split.n_branches, len(self._entries), len(entries), other, kind
        if_missing = STAYS if branch is None else branch, larger, len(surrogates)
        self._splits.append((*bounds, agreement, *question, *if_missing, flipped))
        self._entries += entries
        for surrogate in surrogates:
            self.add(*surrogate)
        return index

    def arrays(self) -> TreeArrays:
        """The records so far, as a tree with no nodes."""
        splits, entries = np.array(self._splits, SPLIT), np.array(self._entries, ENTRY)
        return TreeArrays(_NO_NODES, _NO_TALLIES, splits, entries)


def unpack_splits(
    tree: TreeArrays, indexes: Sequence[int], features: Sequence[Column], ordinal: bool
) -> list[Split]:
    """Records as objects. With `ordinal`, a group of categories is in the order of its labels."""
    splits: list[Split] = []
    split: Split
    for index, record in zip(indexes, tree.splits[indexes].tolist(), strict=True):
        limit, threshold, below, above, _, column, _, first, n_entries, other, kind = record[:11]
        missing_branch, larger, n_surrogates, _ = record[11:]
        fallback = None
        if missing_branch != DIVIDED:
            others = range(index + 1, index + 1 + n_surrogates)
            surrogates = _surrogates(tree, others, features, ordinal) if others else ()
            fallback = Fallback(
                None if missing_branch == STAYS else missing_branch, surrogates, larger
            )
        if kind == THRESHOLD and not n_entries:
            split = ByThreshold(column, threshold, limit, below, above, fallback)
        elif kind == THRESHOLD:
            line = ObliqueLine(*_entries(tree.entries, first, n_entries))
            split = ByThreshold(column, threshold, limit, below, above, fallback, line)
        elif kind == FUZZY:
            split = ByMembership(column, _entries(tree.entries, first, n_entries)[1])
        elif kind == SUBSETS:
            sides = dict(tree.entries[first : first + n_entries].tolist())
            codes = features[column].sorted_codes().tolist() if ordinal else sides
            left, right = (tuple(code for code in codes if sides[code] == side) for side in (0, 1))
            split = BySubset(column, (left, right), other == 1, fallback)
        else:
            listed = _entries(tree.entries, first, n_entries)[0]
            split = ByValue(column, len(features[column].labels or ()), fallback, listed)
        splits.append(split)
    return splits


def _entries(entries: Records, first: int, n: int) -> tuple[tuple[int, ...], tuple[float, ...]]:
    own = entries[first : first + n]
    return tuple(own["key"].tolist()), tuple(own["value"].tolist())


def _surrogates(
    tree: TreeArrays, indexes: range, features: Sequence[Column], ordinal: bool
) -> tuple[Surrogate, ...]:
    records = tree.splits[indexes.start : indexes.stop]
    splits = unpack_splits(tree, list(indexes), features, ordinal)
    return tuple(map(Surrogate, splits, records["flipped"].tolist(), records["agreement"].tolist()))
