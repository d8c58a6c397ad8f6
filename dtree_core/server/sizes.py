"""Estimates how much memory a value keeps alive, without visiting every node of a tree."""

import gc
import sys
from collections.abc import Iterable
from types import FunctionType, ModuleType

import numpy as np

from dtree_core.explain.translator import Translator
from dtree_core.trees.nodes import Node, Nodes
from dtree_core.trees.steps import TreeStep

MAX_VISITED = 2_000  # items of one list, tuple, set or dict; a longer one is judged by its first
# A tree's nodes and steps are counted all at once, and the others would stay in memory anyway.
_UNCOUNTED = (Node, TreeStep, type, ModuleType, FunctionType, Translator)


def size_in_bytes(value: object, counted: Iterable[object] = ()) -> int:
    """A value's bytes, with the `room` that it will grow into, and without those of `counted`."""
    size = getattr(value, "room", 0)
    seen = {id(each) for each in counted}
    unvisited = [value]
    while unvisited:
        part = unvisited.pop()
        if id(part) in seen or isinstance(part, _UNCOUNTED):
            continue
        seen.add(id(part))
        size += sys.getsizeof(part)
        if isinstance(part, Nodes):
            size += part.nbytes
        elif isinstance(part, np.ndarray):
            unvisited.append(part.base)
        elif isinstance(part, list | tuple | set | dict) and len(part) > MAX_VISITED:
            first = next(iter(part))
            size += 0 if isinstance(first, _UNCOUNTED) else len(part) * sys.getsizeof(first)
        else:
            unvisited += gc.get_referents(part)
    return int(size)
