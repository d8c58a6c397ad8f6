"""A node's split as tests on the table's own columns, which Python and SQL then only spell."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from dtree_core.data.dataset import Column
from dtree_core.data.notes import Refusal
from dtree_core.data.replays import Edges, Same
from dtree_core.trees.rows import Rows
from dtree_core.trees.splits import ByMembership, ByThreshold, Split
from dtree_core.trees.tree import Node, Tree


class Among(NamedTuple):
    """The cell is one of these labels or, if `negated`, anything else, a gap too."""

    column: Column
    labels: list[str]
    negated: bool = False


class Between(NamedTuple):
    """The cell is a number above `low`, and up to `high`. With NaN for both, it is a gap."""

    column: Column
    low: float
    high: float
    terms: tuple[tuple[float, str, float | None], ...] = ()  # a line's: weight, column and fill

    def bounds(self) -> Iterator[tuple[str, float]]:
        """Each finite end with its sign: `< 2.45`, rather than `<= 2.4499999999999997`."""
        for x, signs in ((self.low, (">", ">=")), (self.high, ("<=", "<"))):
            if math.isfinite(x):
                after = math.nextafter(x, math.inf)
                shorter = len(repr(after)) + 2 < len(repr(x))
                yield signs[shorter], after if shorter else x


Test = Among | Between


class Decision(NamedTuple):
    """The first test that holds gives the branch. If none does, the row is shared out."""

    tests: list[tuple[Test, Node]]
    otherwise: list[tuple[float, Node | None]]  # None is the node itself, where a row may stay
    n_own: int  # the tests before the surrogates


def _tests(tree: Tree, split: Split) -> Iterator[tuple[Test, int]]:
    data = tree.data
    if isinstance(split, ByMembership):
        raise Refusal("no_view.code_fuzzy")
    if isinstance(split, ByThreshold) and (line := split.line):
        if data.replays and not all(
            isinstance(data.replays[data.sources[i][0]][1], Same) for i in line.columns
        ):
            raise Refusal("no_view.code_encoded")
        terms = tuple(
            (w, data.features[i].name, data.fills[i] if data.fills else None)
            for i, w in zip(*line, strict=True)
        )
        yield Between(data.target, -math.inf, split.limit, terms), 0
        yield Between(data.target, split.limit, math.inf, terms), 1
        return
    source, i = data.sources[split.column]
    raw, replay = data.replays[source] if data.replays else (data.features[source], Same())
    gap: Test = Between(raw, math.nan, math.nan)
    if raw.labels is not None:
        gap = Among(raw, list(raw.labels), negated=True)
        branches = split.route(replay(replace(raw, values=raw.codes().astype(float)))[i].values)
        for branch in np.unique(branches).tolist():
            yield (
                Among(raw, [raw.labels[code] for code in np.flatnonzero(branches == branch)]),
                branch,
            )
    elif isinstance(replay, Edges):
        bins = list(pairwise([-math.inf, *replay.edges, math.inf]))
        for ends, branch in zip(
            bins, split.route(np.arange(len(bins), dtype=float)).tolist(), strict=True
        ):
            yield Between(raw, *ends), branch
    elif isinstance(split, ByThreshold):
        yield Between(raw, -math.inf, split.limit), 0
        if split.limit < math.inf:
            yield Between(raw, split.limit, math.inf), 1
    if data.fills:
        yield gap, int(split.route(np.array([data.fills[split.column]]))[0])


def decision(tree: Tree, node: Node) -> Decision:
    split = node.split
    assert split
    tests = [(test, node.children[b]) for test, b in _tests(tree, split) if b < split.n_branches]
    n_own = len(tests)
    for other, flipped, _ in split.fallback.surrogates if split.fallback else ():
        tests += [(test, node.children[b ^ flipped]) for test, b in _tests(tree, other) if b < 2]
    blank = [Column("", np.array([np.nan]))] * len(tree.data.features)
    division = tree.divide([node], blank, [Rows(np.arange(1))])
    places = [[*node.children, None][slot] for slot in division.slot.tolist()]
    return Decision(tests, list(zip(division.rows.shares.tolist(), places, strict=True)), n_own)
