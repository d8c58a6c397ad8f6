"""The text of a tree's splits, branches, nodes and predictions."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Sequence
from copy import copy
from functools import cached_property

import numpy as np

from dtree_core.data.dataset import Column, Floats
from dtree_core.explain import numbers
from dtree_core.explain.translator import Translator
from dtree_core.inspection.rules import MergedPaths
from dtree_core.trees.conventions import Placement
from dtree_core.trees.nodes import Node
from dtree_core.trees.rows import memberships, split_values
from dtree_core.trees.splits import (
    ByMembership,
    BySubset,
    ByThreshold,
    ByValue,
    Split,
    Surrogate,
    columns_of,
    exhausts_column,
    line_of,
)
from dtree_core.trees.tree import Tree

MAX_NAMED = 6  # a longer list names this many and counts the rest
MAX_COUNTS = 4


def splits_on_missing(split: Split) -> bool:
    """Whether a split only separates the rows that have a value from those that have none."""
    if isinstance(split, BySubset):
        return not split.groups[1] and not split.rest
    return isinstance(split, ByThreshold) and split.threshold == math.inf


def class_count_key(classes: Sequence[str]) -> str:
    """The catalogue's way to write "5 No". Classes that are numbers need more, as in "538 0"."""
    has_digits = any(label[:1].isdigit() or label[:1] in "≤>-+−" for label in classes)
    return "data.class_count" if has_digits else "node.class_count"


class Names:
    """Names the parts of one tree, in one language.

    Thresholds are rounded as far as the training rows allow, unless it is `for_new_rows`.
    """

    def __init__(self, tree: Tree, tr: Translator) -> None:
        self.tree, self.data, self.tr = tree, tree.data, tr
        self.paths = MergedPaths(tree)
        self._row: Sequence[Column] | None = None

    def for_new_rows(self, row: Sequence[Column] = ()) -> "Names":
        """A copy whose thresholds are true of new rows, and to the last digit of one raw `row`."""
        names = copy(self)
        names._row = row and self.tree.prepared(row)
        return names

    def for_outline(self) -> "Names":
        """For an outline, which keeps the signs that scikit-learn or J48 would print."""
        rounds = self.tree.algorithm.convention.placement in (
            Placement.FLOAT32,
            Placement.TABLE_VALUE,
        )
        return self if rounds else self.for_new_rows()

    def threshold(self, split: ByThreshold) -> tuple[str, bool]:
        """A threshold as printed, and whether a value equal to it takes the second branch."""
        placement = self.tree.algorithm.convention.placement
        if self._row is None:
            open_ = placement is Placement.OPEN_MIDPOINT
            return numbers.threshold(split, open_), open_
        x = float(split_values(split, self._row, np.arange(1))[0]) if self._row else math.nan
        return numbers.boundary(split, placement, x)

    def cell(self, column: int, x: float) -> str:
        """A computed value of a column: rounded, but on its own side of every threshold."""
        feature = self.data.features[column]
        if labels := feature.labels or feature.levels:
            return labels[int(x)]
        limits = self._limits.get(column, [])
        place = bisect_left(limits, x)
        low = math.nextafter(limits[place - 1], math.inf) if place else -math.inf
        high = limits[place] if place < len(limits) else math.inf
        return numbers.between(low, x, high, numbers.significant(x))

    @cached_property
    def _limits(self) -> dict[int, list[float]]:
        """Each column's thresholds, in order."""
        limits = defaultdict(list)
        for split in self.tree.splits():
            if isinstance(split, ByThreshold):
                limits[split.column].append(split.limit)
        return {column: sorted(own) for column, own in limits.items()}

    def some(self, items: list[str], most: int | None = MAX_NAMED, n: int | None = None) -> str:
        """A list, cut short if it is long. `n` is its length, if `items` is only its start."""
        n = n or len(items)
        if most is None or n <= most:
            return self.tr.join(items)
        return self.tr("list.more", items=items[: most - 1], n=n - most + 1)

    def column(self, split: Split, most: int | None = None) -> str:
        """A split's column; or an oblique sum, as `x1 − 0.98·x2`, with at `most` so many terms."""
        if not (line := line_of(split)):
            return self.data.features[split.column].name
        terms = sorted(zip(*line, strict=True), key=lambda term: term[1] != 1)
        texts = []
        for i, w in terms[:most]:
            factor = "" if abs(w) == 1 else f"{numbers.value(abs(w))}·"
            texts.append(f"{'−' if w < 0 else '+'} {factor}{self.data.features[i].name}")
        if len(texts) < len(terms):
            texts.append("+ …")
        return " ".join(texts).removeprefix("+ ")

    def title(self, split: Split) -> str:
        """The column; or, for a long oblique sum, how many terms it has."""
        n_terms = len(columns_of(split))
        return self.tr("oblique.sum", n=n_terms) if n_terms > 2 else self.column(split)

    def levels(self, split: Split) -> tuple[str, ...] | None:
        """The names of its column's values, if those are categories in order."""
        return None if line_of(split) else self.data.features[split.column].levels

    def fuzzy_set(self, split: ByMembership, branch: int) -> str:
        if branch == split.n_branches - 1:
            return self.tr("fuzzy.high")
        return self.tr("fuzzy.middle" if branch else "fuzzy.low")

    def sets(self, split: ByMembership) -> str:
        """`low → middle from 25 to 35, middle → high from 45 to 55`."""
        texts = []
        for i in range(split.n_branches - 1):
            start, end = map(numbers.value, split.corners[2 * i : 2 * i + 2])
            old, new = self.fuzzy_set(split, i), self.fuzzy_set(split, i + 1)
            key = "fuzzy.turns_at" if start == end else "fuzzy.turns"
            texts.append(self.tr(key, old=old, new=new, start=start, end=end))
        return self.tr.join(texts)

    def memberships(self, split: ByMembership, x: float) -> str:
        """`0.7 low, 0.3 middle`."""
        shares = memberships(split, np.array([x]))[:, 0].tolist()
        return self.tr.join(
            f"{numbers.count(share)} {self.fuzzy_set(split, i)}"
            for i, share in enumerate(shares)
            if share
        )

    def _labels(self, split: Split, codes: Sequence[int], most: int | None) -> str:
        labels = self.data.features[split.column].labels or ()
        return self.some([labels[code] for code in codes[:most]], most, len(codes))

    def _parts(self, split: Split, branch: int, most: int | None) -> tuple[str, str]:
        """A condition's sign, and what follows it."""
        if splits_on_missing(split):
            return "", self.tr("node.missing" if branch else "node.known")
        if isinstance(split, ByThreshold) and (levels := self.levels(split)):
            return ">" if branch else "≤", levels[int(split.limit)]
        if isinstance(split, ByThreshold):
            text, strict = self.threshold(split)
            low, high = ("<", "≥") if strict else ("≤", ">")
            return high if branch else low, text
        if isinstance(split, ByMembership):
            return "=", self.fuzzy_set(split, branch)
        if isinstance(split, ByValue) and split.is_other(branch):
            return "=", self.tr("node.other_value", n=split.n_values - branch)
        if isinstance(split, ByValue):
            return "=", self._labels(split, [split.code(branch)], most)
        if split.rest and branch:
            return "≠", self._labels(split, split.groups[0], most)
        group = split.groups[branch]
        return "∈" if len(group) > 1 else "=", self._labels(split, group, most)

    def branch(self, split: Split, branch: int, most: int | None = MAX_NAMED) -> str:
        """An edge's label: `Sunny`, `≠ Sunny`, `≤ 2.45` or `Sunny, Rain`."""
        sign, text = self._parts(split, branch, most)
        return text if sign in "=∈" else f"{sign} {text}"

    def condition(self, split: Split, branch: int, most: int | None = MAX_NAMED) -> str:
        """`Outlook = Sunny`, `petal_length ≤ 2.45` or `Outlook ∈ {Sunny, Rain}`."""
        sign, text = self._parts(split, branch, most)
        column = self.column(split) if most is None else self.title(split)
        return " ".join(filter(None, [column, sign, f"{{{text}}}" if sign == "∈" else text]))

    def surrogate(self, surrogate: Surrogate, branch: int, most: int | None = MAX_NAMED) -> str:
        """A surrogate's condition for a branch. It must hold for rows that it was not fitted on."""
        names = self.for_new_rows() if self._row is None else self
        return names.condition(surrogate.split, branch ^ surrogate.flipped, most)

    def split(self, split: Split) -> str:
        """The column, with its first branch's condition if it could have been cut another way."""
        has_two_values = isinstance(split, BySubset) and list(map(len, split.groups)) == [1, 1]
        if exhausts_column(split) or has_two_values:
            return self.column(split)
        return self.condition(split, 0)

    def node(self, node: Node, most: int | None = MAX_NAMED) -> str:
        """The condition that leads to a node."""
        if not (node.parent and (split := node.parent.split)):
            return self.tr("node.root")
        if most and line_of(split):  # its first terms tell it from other sums on the way
            return f"{self.column(split, 2)} {self.branch(split, node.branch)}"
        return self.condition(split, node.branch, most)

    def where(self, node: Node, most: int) -> str:
        """The last few conditions on the path to a node."""
        path = node.path()[1:] or [node]
        texts = [self.node(below) for below in path[-most:]]
        return " › ".join(["…", *texts] if len(path) > most else texts)

    @cached_property
    def digits(self) -> int:
        """The decimals of a probability, or those that suit the spread of a numeric target."""
        if self.data.classes:
            return numbers.DIGITS
        root = self.tree.root
        return numbers.decimals(float(root.tally[2] / root.weight) ** 0.5)

    def mean(self, mean: float) -> str:
        return numbers.fixed(mean, self.digits)

    def predicted(self, value: Floats) -> str:
        """The class or the number that a prediction gives."""
        if self.data.classes:
            return self.data.classes[self.tree.majority(value)]
        return self.mean(value[0])

    def prediction(self, node: Node) -> str:
        return self.predicted(self.tree.value(node))

    def reason(self, leaf: Node) -> str:
        """Why a node is a leaf, in a word or two."""
        if leaf.counts_as > 1:
            return self.tr("reason.empty_values", n=leaf.counts_as)
        return self.tr(f"reason.{leaf.reason or 'pruned'}")

    def rows(self, weight: float) -> str:
        return self.tr("node.rows", n=numbers.count(weight))

    def weighed_rows(self, n: int, weight: float) -> str:
        if numbers.count(weight) == str(n):
            return self.rows(n)
        return self.tr("node.weighing", rows=self.rows(n), weight=numbers.count(weight))

    def counts(self, tally: Floats, write: Callable[[float], str] = numbers.count) -> str:
        """`5 : 9`. With many classes, or none, only how many rows."""
        if 0 < len(self.data.classes) <= MAX_COUNTS:
            return " : ".join(map(write, tally.tolist()))
        weight = float(self.tree.algorithm.criterion.impurity.weight(tally))
        key = "node.rows" if self.data.weights is None else "node.weight"
        return self.tr(key, n=write(weight))

    def short_counts(self, tally: Floats) -> str:
        """With fractions of rows rounded. Weights can be of any size, so they keep their digits."""
        return self.counts(
            tally, numbers.short_count if self.data.weights is None else numbers.count
        )

    def mix(self, tally: Floats, key: str = "") -> str:
        """`5 No, 9 Yes`."""
        counts = zip(self.data.classes, tally.tolist(), strict=True)
        key = key or class_count_key(self.data.classes)
        texts = [self.tr(key, n=numbers.count(n), label=label) for label, n in counts if n]
        return self.some(texts, MAX_COUNTS)
