"""The chance in a forest's tree. It depends on the seed and a node's place, not on the order."""

import numpy as np
from numpy.typing import NDArray

from dtree_core.data.dataset import Ints
from dtree_core.trees.algorithm import Bag

Seeds = NDArray[np.uint64]


def bootstrap(n: int, bag: Bag) -> Ints:
    """How often each row is drawn, in n draws with replacement."""
    return np.bincount(np.random.default_rng([bag.seed, bag.member]).integers(0, n, n), minlength=n)


def _mixed(seeds: Seeds, numbers: Ints) -> Seeds:
    """The SplitMix64 generator's nth number from each seed (Steele, Lea and Flood, 2014)."""
    x = seeds + (numbers.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    x = (x ^ (x >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return x ^ (x >> np.uint64(31))


def child_seeds(seeds: Seeds, branches: Ints) -> Seeds:
    return _mixed(seeds, 2 * branches)


def node_seed(bag: Bag | None, address: tuple[int, ...] = ()) -> Seeds:
    seed = np.array([bag.seed << 32 | bag.member if bag else 0], np.uint64)
    for branch in (0, *address):
        seed = child_seeds(seed, np.array([branch]))
    return seed


def turns(seeds: Seeds, n_columns: int, offered: int) -> Ints:
    """[node, column]: 0 for the columns that are offered, 1 for the next few, and so on."""
    return _mixed(seeds[:, None], 2 * np.arange(n_columns) + 1).argsort(1).argsort(1) // offered
