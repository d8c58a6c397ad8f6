"""Bootstrap samples and random feature subsets. They depend on the seed and a node's place only."""

import numpy as np

from dtree_core.data.dataset import Ints
from dtree_core.trees.algorithm import Bag
from dtree_core.trees.compilation.compilable import allocating, inlined


def bootstrap(n: int, bag: Bag) -> Ints:
    """How often each row is drawn, in n draws with replacement."""
    return np.bincount(np.random.default_rng([bag.seed, bag.member]).integers(0, n, n), minlength=n)


@inlined
def _random(seed: np.uint64, nth: int) -> np.uint64:
    """The SplitMix64 generator's nth number from a seed (Steele, Lea and Flood, 2014)."""
    x = seed + np.uint64(nth + 1) * np.uint64(0x9E3779B97F4A7C15)
    x = (x ^ (x >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return x ^ (x >> np.uint64(31))


@inlined
def child_seed(seed: np.uint64, branch: int) -> np.uint64:
    return _random(seed, 2 * branch)


@allocating
def shuffle(seed: np.uint64, features: Ints) -> None:
    """Put the features in the order in which a node is offered them."""
    keys = np.empty(len(features))
    for feature in range(len(features)):
        keys[feature] = _random(seed, 2 * feature + 1)
    order = np.argsort(keys, kind="mergesort")
    for i in range(len(features)):
        features[i] = order[i]


@np.errstate(over="ignore")
def node_seed(bag: Bag, address: tuple[int, ...] = ()) -> np.uint64:
    """The seed of the node at an address."""
    seed = np.uint64(bag.seed << 32 | bag.member)
    for branch in (0, *address):
        seed = child_seed(seed, branch)
    return seed


@np.errstate(over="ignore")
def feature_order(bag: Bag, address: tuple[int, ...], n_features: int) -> Ints:
    """The order in which the node at an address is offered the features."""
    features = np.arange(n_features)
    shuffle(node_seed(bag, address), features)
    return features
