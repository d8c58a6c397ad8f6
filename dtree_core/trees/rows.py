"""Rows, and how splits divide them. All growing, pruning and predicting goes through `divide`."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from dtree_core.data.dataset import Column, Dataset, Floats, Ints
from dtree_core.trees.splits import (
    ByMembership,
    ByThreshold,
    Split,
    asked,
    beyond,
    columns_of,
    places,
)


class Rows(NamedTuple):
    """The rows at a node: their places in the table, and how much of each has come here."""

    at: Ints
    share: Floats | None = None  # None while every row is whole

    @property
    def shares(self) -> Floats:
        return np.ones(len(self.at)) if self.share is None else self.share

    def weights(self, of_table: Floats | None) -> Floats | None:
        """Each row's share times its weight in the table. None means that all are 1."""
        return self.share if of_table is None else self.shares * of_table.take(self.at)

    def pick(self, which: Ints | slice) -> "Rows":
        return Rows(self.at[which], None if self.share is None else self.share[which])


class Parts(NamedTuple):
    """Some nodes' rows end to end, and how many each has."""

    rows: Rows
    lengths: Ints

    def pick(self, nodes: Ints) -> "Parts":
        starts, lengths = (self.lengths.cumsum() - self.lengths)[nodes], self.lengths[nodes]
        picked = (starts - lengths.cumsum() + lengths).repeat(lengths)
        picked += np.arange(len(picked))
        return Parts(self.rows.pick(picked), lengths)

    def runs(self, ends: Ints) -> Iterator[tuple[slice, "Parts"]]:
        """Cut the nodes into runs, each of which stops before one of `ends`."""
        nodes, rows = [0, *ends.tolist()], [0, *self.lengths.cumsum()[ends - 1].tolist()]
        for run, own in zip(map(slice, nodes, nodes[1:]), map(slice, rows, rows[1:]), strict=True):
            yield run, Parts(self.rows.pick(own), self.lengths[run])

    def each(self) -> list[Rows]:
        return [part.rows for _, part in self.runs(np.arange(len(self.lengths)) + 1)]


def run_ends(keys: Ints) -> Ints:
    """Where each run of equal keys stops."""
    return np.concatenate([np.flatnonzero(keys[1:] != keys[:-1]) + 1, [len(keys)]])


def join(parts: Sequence[Rows]) -> Parts:
    ats, shares = zip(*parts, strict=True)
    whole = all(share is None for share in shares)
    share = None if whole else np.concatenate([part.shares for part in parts])
    return Parts(Rows(np.concatenate(ats), share), np.fromiter(map(len, ats), np.intp, len(ats)))


def route(split: Split, features: Sequence[Column], at: Ints) -> Ints:
    """Each row's branch by its own value or a surrogate's, before any rule for what is left."""
    branch = split.route(asked(split, features, at))
    for surrogate in split.fallback.surrogates if split.fallback else ():
        if not len(gaps := np.flatnonzero(branch == 2)):
            break
        said = route(surrogate.split, features, at[gaps])
        branch[gaps] = np.where(said == 2, 2, said ^ surrogate.flipped)
    return branch


def halve(split: Split, features: Sequence[Column], rows: Rows) -> list[Rows] | None:
    """What `divide` would give, without its sorting, if there are two branches and no gap."""
    if split.n_branches != 2 or rows.share is not None or type(split) is ByMembership:
        return None
    branch = route(split, features, rows.at).astype(np.uint8)
    return None if branch.max() == 2 else [Rows(rows.at.compress(branch == b)) for b in (0, 1)]


class Division(NamedTuple):
    """Rows in order of their slot: every split's branches, then a slot each for rows that stay."""

    rows: Rows
    slot: Ints
    edges: list[int]  # slot i has the rows from edges[i] up to edges[i + 1]
    fanout: Ints  # how many branches each split has

    def part(self, slot: int) -> Rows:
        return self.rows.pick(slice(self.edges[slot], self.edges[slot + 1]))


def divide(
    splits: Sequence[Split],
    features: Sequence[Column],
    parts: Parts | Sequence[Rows],
    weights: Floats | None = None,
    sizes: Floats | None = None,
) -> Division:
    """Send each node's rows down its split.

    Unless the split has a fallback, a row with a gap goes down every branch, in proportion to
    the branches' sizes. New rows use the trained `sizes`; without them, the sizes are the
    `weights` of the rows whose value is known.
    """
    rows, lengths = parts = parts if isinstance(parts, Parts) else join(parts)
    fanout = np.array([split.n_branches for split in splits])
    first, n = fanout.cumsum() - fanout, int(fanout.sum())
    branch = route_all(splits, features, parts)
    node = np.arange(len(splits)).repeat(lengths)
    if ByMembership in map(type, splits):
        rows, branch, node = _blend(splits, features, parts, branch, node)
    slot = first[node] + branch
    if len(gaps := np.flatnonzero(branch == fanout[node])):
        falls = [_fall(split, i, first[i], n, sizes) for i, split in enumerate(splits)]
        slot[gaps] = np.array(falls)[node[gaps]]
        if len(gaps := gaps[slot[gaps] < 0]):
            if sizes is None:
                sizes = np.bincount(slot + 1, rows.weights(weights), n + 1)[1 : n + 1].astype(float)
            rows, slot = _spread(rows, slot, gaps, node[gaps], sizes, fanout)
    order = slot.astype(np.min_scalar_type(n + len(splits))).argsort(kind="stable")
    edges = np.bincount(slot, minlength=n + len(splits)).cumsum().tolist()
    return Division(rows.pick(order), slot[order], [0, *edges], fanout)


def route_all(splits: Sequence[Split], features: Sequence[Column], parts: Parts) -> Ints:
    """Thresholds, the commonest kind, are compared for all the nodes in one call."""
    limits = [
        s.limit
        for s in splits
        if type(s) is ByThreshold and not (s.line or (s.fallback and s.fallback.surrogates))
    ]
    at, edges = parts.rows.at, [0, *parts.lengths.cumsum().tolist()]
    if len(limits) < len(splits):
        pairs = zip(splits, pairwise(edges), strict=True)
        return np.concatenate([route(split, features, at[a:b]) for split, (a, b) in pairs])
    runs = pairwise([0, *run_ends(np.array([split.column for split in splits])).tolist()])
    values = [features[splits[a].column].values[at[edges[a] : edges[b]]] for a, b in runs]
    return beyond(np.concatenate(values), np.array(limits).repeat(parts.lengths))


def meet_gaps(splits: Sequence[Split], data: Dataset, parts: Parts) -> list[bool]:
    """For each split: whether it cannot place some of its rows, or asks for a filled column."""
    if data.filled:
        return [not set(columns_of(split)).isdisjoint(data.filled) for split in splits]
    own = [s._replace(fallback=None) if s.fallback and s.fallback.surrogates else s for s in splits]
    node = np.arange(len(splits)).repeat(parts.lengths)
    fanout = np.array([split.n_branches for split in splits])
    unplaced = node[route_all(own, data.features, parts) == fanout[node]]
    return [n > 0 for n in np.bincount(unplaced, minlength=len(splits)).tolist()]


def _blend(
    splits: Sequence[Split], features: Sequence[Column], parts: Parts, branch: Ints, node: Ints
) -> tuple[Rows, Ints, Ints]:
    """A row between two fuzzy sets gives part of itself to the one that it belongs to less."""
    rows, lean = parts.rows, np.zeros(len(branch))
    for split, (a, b) in zip(splits, pairwise([0, *parts.lengths.cumsum().tolist()]), strict=True):
        if isinstance(split, ByMembership):
            values = asked(split, features, rows.at[a:b])
            place = places(values, np.array(split.corners))
            lean[a:b] = np.where(np.isnan(values), 0, place - branch[a:b])
    if not len(both := np.flatnonzero(lean)):
        return rows, branch, node
    share = np.r_[rows.shares * (1 - abs(lean)), (rows.shares * abs(lean))[both]]
    other = branch[both] + np.sign(lean[both]).astype(np.intp)
    return Rows(np.r_[rows.at, rows.at[both]], share), np.r_[branch, other], np.r_[node, node[both]]


def _fall(split: Split, node: int, first: int, n: int, sizes: Floats | None) -> int:
    """The slot of a node's gaps, or −1 if they are to be divided."""
    if not split.fallback:
        return -1
    branch = split.fallback.branch
    if split.fallback.larger and sizes is not None:
        branch = larger(sizes[first], sizes[first + 1])
    return n + node if branch is None else first + branch


def larger(left: float, right: float) -> int | None:
    return None if left == right else int(right > left)


def _spread(
    rows: Rows, slot: Ints, gaps: Ints, nodes: Ints, sizes: Floats, fanout: Ints
) -> tuple[Rows, Ints]:
    """Replace each gap by a fraction of it in every branch of its node that has any size."""
    owner = np.arange(len(fanout)).repeat(fanout)
    sizes = np.where(np.bincount(owner, sizes)[owner] > 0, sizes, 1.0)  # none known: equal shares
    fraction = sizes / np.bincount(owner, sizes)[owner]
    live = np.flatnonzero(sizes)
    n_live = np.bincount(owner[live])
    copies = n_live[nodes]
    nth = np.arange(copies.sum()) - (copies.cumsum() - copies).repeat(copies)
    to = live[(n_live.cumsum() - n_live)[nodes].repeat(copies) + nth]
    known = np.flatnonzero(slot >= 0)
    source = np.concatenate([known, gaps.repeat(copies)])
    share = rows.shares[source]
    share[len(known) :] *= fraction[to]
    return Rows(rows.at[source], share), np.concatenate([slot[known], to])
