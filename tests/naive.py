"""A slow, recursive tree learner in exact fractions: the reference for the engine.

It shares no code with the engine. A row is a tuple that ends with its target. A category or a
class is a `str`, a gap is `None`, and anything else is a number. Only logarithms are rounded.
"""

from dataclasses import dataclass, field
from fractions import Fraction
from itertools import combinations, pairwise
from math import log2

TIE = 1e-12
OWN_CRITERION = {"id3": "gain", "c45": "gain-ratio", "cart": "gini"}
GAIN = {
    "gain": "gain",
    "gain-ratio": "gain",
    "gini": "gini_gain",
    "error": "error_gain",
    "squared-error": "squared_error_gain",
}


def weight(rows):
    """`rows` are pairs of a row and its weight, here and below."""
    return sum((w for _, w in rows), Fraction(0))


def mean(rows):
    return sum(w * Fraction(row[-1]) for row, w in rows) / weight(rows)


def shares(rows):
    counts, total = {}, weight(rows)
    for row, w in rows:
        counts[row[-1]] = counts.get(row[-1], 0) + w
    return [count / total for count in counts.values()]


def entropy(ps):
    return -sum(p * log2(p) for p in ps)


def variance(rows):
    centre = mean(rows)
    return sum(w * (Fraction(row[-1]) - centre) ** 2 for row, w in rows) / weight(rows)


CLASS_IMPURITIES = {
    ("entropy", "gain"): lambda rows: entropy(shares(rows)),
    ("gini", "gini_gain"): lambda rows: 1 - sum(p * p for p in shares(rows)),
    ("error", "error_gain"): lambda rows: 1 - max(shares(rows)),
}
NUMBER_IMPURITIES = {("squared_error", "squared_error_gain"): variance}


def first_best(items, score):
    top = max(map(score, items))
    return next(item for item in items if score(item) >= top - TIE)


@dataclass
class Split:
    column: int
    threshold: Fraction | None = None
    groups: list | None = None  # the values of each branch
    measures: dict = field(default_factory=dict)
    allowed: bool = True

    def branch(self, row):
        """None for a gap, or for a value that no branch has."""
        value = row[self.column]
        if value is None:
            return None
        if self.groups is None:
            return int(value > self.threshold)
        return next((i for i, group in enumerate(self.groups) if value in group), None)

    def known(self, rows):
        branches = range(len(self.groups) if self.groups else 2)
        return [[(row, w) for row, w in rows if self.branch(row) == b] for b in branches]


@dataclass
class Node:
    rows: list
    value: list  # each class's share, or the mean alone
    reason: str | None = None
    candidates: list = field(default_factory=list)  # each column's best split
    split: Split | None = None
    children: list = field(default_factory=list)

    def walk(self):
        yield self
        for child in self.children:
            yield from child.walk()

    def predict(self, row):
        if not self.children:
            return self.value
        if (branch := self.split.branch(row)) is not None:
            return self.children[branch].predict(row)
        parts = [(weight(c.rows) / weight(self.rows), c.predict(row)) for c in self.children]
        return [sum(share * value[i] for share, value in parts) for i in range(len(self.value))]


@dataclass
class Learner:
    table: list
    algorithm: str = "cart"
    criterion: str | None = None
    max_depth: int | None = None
    min_samples_split: int = 0
    min_samples_leaf: int = 0

    def __post_init__(self):
        self.columns = range(len(self.table[0]) - 1)
        self.classes = [value for value in self.values(-1) if isinstance(value, str)]
        self.criterion = self.criterion or (
            OWN_CRITERION[self.algorithm] if self.classes else "squared-error"
        )

    def values(self, column):
        return list(dict.fromkeys(row[column] for row in self.table if row[column] is not None))

    def known(self, rows, column, of):
        """The values `of` one column, among the rows that have a value in another."""
        return {row[of] for row, _ in rows if row[column] is not None}

    def stop(self, rows, depth, used, splits):
        """Every stopping rule, in order of precedence. The first that holds is the reason."""
        rules = {
            "empty": not rows,
            "pure": len({row[-1] for row, _ in rows}) == 1,
            "max_depth": depth == self.max_depth,
            "min_samples_split": weight(rows) < self.min_samples_split,
            "fragment": weight(rows) < 1,
            "slivers": len({row[-1] for row, w in rows if w >= Fraction(1, 5)}) <= 1,
            "no_columns": used == set(self.columns),
            "identical": all(len(self.known(rows, c, c)) < 2 for c in self.columns),
            "known_pure": not splits,
            "min_samples_leaf": not any(split.allowed for split in splits),
        }
        return next((reason for reason, holds in rules.items() if holds), None)

    def splits(self, rows, column):
        """Every way to divide the rows on a column, scored, in the order that settles ties."""
        here = {row[column] for row, _ in rows}
        present = [value for value in self.values(column) if value in here]
        if len(present) < 2 or len(self.known(rows, column, -1)) < 2:
            return []
        if not isinstance(present[0], str):
            found = [
                Split(column, (a + b) / 2) for a, b in pairwise(sorted(map(Fraction, present)))
            ]
        elif self.algorithm != "cart":
            found = [Split(column, groups=[[value] for value in self.values(column)])]
        else:
            found = [
                Split(column, groups=[list(group), [v for v in present if v not in group]])
                for size in range(1, len(present) // 2 + 1)
                for group in combinations(present, size)
                if 2 * size < len(present) or present[0] in group
            ]
        return [self.measure(split, rows) for split in found]

    def measure(self, split, rows):
        parts = [part for part in split.known(rows) if part]
        known = [pair for part in parts for pair in part]
        sizes, rho = [weight(part) / weight(known) for part in parts], weight(known) / weight(rows)
        m = split.measures
        impurities = CLASS_IMPURITIES if self.classes else NUMBER_IMPURITIES
        for (after, gain), impurity in impurities.items():
            m[after] = sum(size * impurity(part) for size, part in zip(sizes, parts, strict=True))
            m[gain] = rho * (impurity(known) - m[after])
        if self.classes:
            m["split_info"] = entropy(sizes)
            m["gain_ratio"] = m["gain"] / m["split_info"]
        else:
            m["sse"] = m["squared_error"] * weight(known)
            m["sse_gain"] = m["squared_error_gain"] * weight(rows)
        split.allowed = all(weight(part) >= self.min_samples_leaf for part in parts)
        return split

    def gain(self, split):
        return split.measures[GAIN[self.criterion]]

    def choose(self, candidates):
        if self.criterion != "gain-ratio":
            return first_best(candidates, self.gain)
        if self.algorithm == "c45":
            average = sum(map(self.gain, candidates)) / len(candidates)
            candidates = [split for split in candidates if self.gain(split) >= average - TIE]
        return first_best(candidates, lambda split: split.measures["gain_ratio"])

    def counts(self, rows):
        return [weight([(row, w) for row, w in rows if row[-1] == c]) for c in self.classes]

    def grow(self, rows=None, depth=0, used=frozenset(), parent=None):
        rows = [(row, Fraction(1)) for row in self.table] if rows is None else rows
        prediction_node = rows or parent.rows
        value = [count / weight(prediction_node) for count in self.counts(prediction_node)] or [
            mean(prediction_node)
        ]
        splits = [split for column in self.columns for split in self.splits(rows, column)]
        node = Node(rows, value, self.stop(rows, depth, used, splits))
        if node.reason:
            return node
        for column in self.columns:
            if allowed := [s for s in splits if s.column == column and s.allowed]:
                node.candidates.append(first_best(allowed, self.gain))
        node.split = split = self.choose(node.candidates)
        if split.groups and self.algorithm != "cart":
            used |= {split.column}
        gaps, parts = [(r, w) for r, w in rows if r[split.column] is None], split.known(rows)
        for part in parts:
            share = weight(part) / sum(map(weight, parts))
            below = part + [(row, w * share) for row, w in gaps if share]
            node.children.append(self.grow(below, depth + 1, used, node))
        return node

    def label(self, value):
        """The likeliest class. The first in the table wins a tie."""
        return self.classes[first_best(range(len(value)), value.__getitem__)]
