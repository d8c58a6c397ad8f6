"""Rows, and how splits divide them. All growing, pruning and predicting goes through `divide`."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dtree_core.data.dataset import Column, Floats, Ints
from dtree_core.trees.splits import ByThreshold, Split, beyond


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


def join(parts: Sequence[Rows]) -> tuple[Rows, Ints]:
    """Some nodes' rows end to end, and how many each has."""
    ats, shares = zip(*parts, strict=True)
    whole = all(share is None for share in shares)
    share = None if whole else np.concatenate([part.shares for part in parts])
    return Rows(np.concatenate(ats), share), np.fromiter(map(len, ats), np.intp, len(ats))


def route(split: Split, features: Sequence[Column], at: Ints) -> Ints:
    """Each row's branch by its own value or a surrogate's, before any rule for what is left."""
    branch = split.route(features[split.column].values.take(at))
    for surrogate in split.fallback.surrogates if split.fallback else ():
        if not len(gaps := np.flatnonzero(branch == 2)):
            break
        said = route(surrogate.split, features, at[gaps])
        branch[gaps] = np.where(said == 2, 2, said ^ surrogate.flipped)
    return branch


class Division(NamedTuple):
    """Rows in order of their slot: every split's branches, then a slot each for rows that stay."""

    rows: Rows
    slot: Ints
    edges: list[int]  # slot i has the rows from edges[i] up to edges[i + 1]
    fanout: Ints  # how many branches each split has

    def parts(self, slots: Sequence[int]) -> list[Rows]:
        (at, share), edges = self.rows, self.edges
        if share is None:
            return [Rows(at[edges[i] : edges[i + 1]]) for i in slots]
        return [self.part(i) for i in slots]

    def part(self, slot: int) -> Rows:
        return self.rows.pick(slice(self.edges[slot], self.edges[slot + 1]))


def divide(
    splits: Sequence[Split],
    features: Sequence[Column],
    parts: Sequence[Rows],
    weights: Floats | None = None,
    sizes: Floats | None = None,
) -> Division:
    """Send each node's rows down its split.

    Unless the split has a fallback, a row with a gap goes down every branch, in proportion to
    the branches' sizes. New rows use the trained `sizes`; without them, the sizes are the
    `weights` of the rows whose value is known.
    """
    rows, lengths = join(parts)
    fanout = np.array([split.n_branches for split in splits])
    first, n = fanout.cumsum() - fanout, int(fanout.sum())
    branch = _route_all(splits, features, parts, lengths)
    node = np.arange(len(splits)).repeat(lengths)
    slot = first[node] + branch
    if len(gaps := np.flatnonzero(branch == fanout[node])):
        if splits[0].fallback:
            places = [_fall(split, i, first[i], n, sizes) for i, split in enumerate(splits)]
            slot[gaps] = np.array(places)[node[gaps]]
        else:
            slot[gaps] = n
            if sizes is None:
                sizes = np.bincount(slot, rows.weights(weights), n + 1)[:n].astype(np.float64)
            rows, slot = _spread(rows, slot, gaps, node[gaps], sizes, fanout)
    order = slot.astype(np.min_scalar_type(n + len(splits))).argsort(kind="stable")
    edges = np.bincount(slot, minlength=n + len(splits)).cumsum().tolist()
    return Division(rows.pick(order), slot[order], [0, *edges], fanout)


def _route_all(
    splits: Sequence[Split], features: Sequence[Column], parts: Sequence[Rows], lengths: Ints
) -> Ints:
    """Thresholds, the commonest kind, are compared for all the nodes in one call."""
    limits = [
        s.limit
        for s in splits
        if type(s) is ByThreshold and not (s.fallback and s.fallback.surrogates)
    ]
    pairs = zip(splits, parts, strict=True)
    if len(limits) < len(splits):
        return np.concatenate([route(split, features, part.at) for split, part in pairs])
    values = np.concatenate([features[split.column].values.take(part.at) for split, part in pairs])
    return beyond(values, np.array(limits).repeat(lengths))


def _fall(split: Split, node: int, first: int, n: int, sizes: Floats | None) -> int:
    """The slot of a node's gaps."""
    assert split.fallback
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
    known = np.flatnonzero(slot < len(sizes))
    source = np.concatenate([known, gaps.repeat(copies)])
    share = rows.shares[source]
    share[len(known) :] *= fraction[to]
    return Rows(rows.at[source], share), np.concatenate([slot[known], to])
