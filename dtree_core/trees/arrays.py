"""A tree as arrays of records, which compiled code can read and write."""

from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from dtree_core.data.dataset import Floats

Record = Any  # one item of an array of records, such as `nodes[0]`; `node["depth"]` is a field
Records = NDArray[np.void]
RowNumbers = NDArray[np.uint32]
Item = TypeVar("Item", bound=np.generic)
NONE = -1  # in place of an index


def record_type(**fields: type) -> np.dtype[np.void]:
    return np.dtype(list(fields.items()), align=True)


NODE = record_type(
    weight=np.float64,
    size=np.float64,  # its number of rows
    mean=np.float64,
    fraction=np.float64,  # how much comes here of a row whose value is missing at the parent
    parent=np.int32,
    depth=np.int32,
    split=np.int32,  # NONE for a leaf
    first_child=np.int32,  # its siblings follow it
    n_leaves=np.int32,  # 1; or, for "any other value", the empty leaves that it stands for
    id=np.int32,  # nodes are numbered as they are opened
    n_candidates=np.int32,
    reason=np.int8,
    forced=np.bool_,
    had_missing=np.bool_,  # some of its rows had no value for its split
)

# The kinds of split, and what their entries hold.
THRESHOLD = 0  # none; or, if it is oblique, each column and its weight
EACH_VALUE = 1  # none
SOME_VALUES = 2  # each code that has a branch of its own, and that branch
SUBSETS = 3  # each code, and its branch
FUZZY = 4  # each corner

# Where a row goes, if not down one branch.
DIVIDED = -1  # down every branch, by its fraction
STAYS = -2

SPLIT = record_type(
    limit=np.float64,  # these four are as in `splits.ByThreshold`
    threshold=np.float64,
    below=np.float64,
    above=np.float64,
    agreement=np.float64,  # of a surrogate
    column=np.int32,
    n_branches=np.int32,
    first_entry=np.int32,
    n_entries=np.int32,
    other_branch=np.int32,  # of a code that has no entry
    kind=np.int32,
    missing_branch=np.int32,  # or DIVIDED, or STAYS
    missing_to_larger=np.bool_,  # a new row with no value goes to the larger child
    n_surrogates=np.int32,  # their records follow this one
    flipped=np.bool_,  # of a surrogate
)
ENTRY = record_type(key=np.int64, value=np.float64)


class TreeArrays(NamedTuple):
    """Node 0 is the root, and a parent comes before its children."""

    nodes: Records
    tallies: Floats  # [node, class]
    splits: Records
    entries: Records

    def copy(self) -> "TreeArrays":
        nodes, tallies, splits, entries = self
        return TreeArrays(nodes.copy(), tallies.copy(), splits.copy(), entries.copy())


def at_least(array: NDArray[Item], length: int) -> NDArray[Item]:
    """The array; or, if it is too short, a copy with zeros added."""
    if len(array) >= length:
        return array
    longer = np.zeros((2 * length, *array.shape[1:]), array.dtype)
    longer.view(np.uint8)[: len(array.view(np.uint8))] = array.view(np.uint8)  # records copy slowly
    return longer
