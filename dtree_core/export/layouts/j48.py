"""A tree as Weka 3.6's J48 prints it."""

import math
from collections.abc import Iterator
from decimal import Decimal

from dtree_core.trees.algorithm import Categories
from dtree_core.trees.conventions import WEKA
from dtree_core.trees.nodes import Node
from dtree_core.trees.pruning.pruner import NoPruning
from dtree_core.trees.splits import BySubset, ByThreshold, ByValue
from dtree_core.trees.tree import Tree

THRESHOLD_DECIMALS = 6


def _java_number(x: float) -> str:
    """`Double.toString`: 3.0, 0.25, 1.0E-4 or 1.25E7."""
    if x == 0 or 1e-3 <= abs(x) < 1e7:
        return repr(x)
    mantissa, exponent = f"{Decimal(repr(x)).normalize():E}".split("E")
    return f"{mantissa if '.' in mantissa else mantissa + '.0'}E{int(exponent)}"


def _count(weight: float) -> str:
    return _java_number(math.floor(weight * 100 + 0.5) / 100)


def _threshold(tree: Tree, x: float) -> str:
    """With `-B` it is printed in full, and otherwise rounded, without zeros at its end."""
    scaled = abs(x) * 10**THRESHOLD_DECIMALS
    if tree.algorithm.categories is Categories.ONE_VS_REST or scaled >= 2**63:
        return _java_number(x)
    digits = Decimal(int(math.copysign(scaled + 0.5, x)))
    return f"{digits.scaleb(-THRESHOLD_DECIMALS).normalize():f}"


def _leaf(tree: Tree, node: Node) -> str:
    label = tree.label(node)
    wrong = node.weight - float(node.tally[label])
    errors = f"/{_count(wrong)}" if wrong > WEKA.tolerance else ""
    return f": {tree.data.classes[label]} ({_count(node.weight)}{errors})"


def _branches(tree: Tree, node: Node) -> list[tuple[str, Node]]:
    """Each test with its child. Every value has a line, even if several share an empty leaf."""
    split, children = node.split, node.children
    assert split
    column = tree.data.features[split.column]
    labels = column.labels or ()
    if isinstance(split, ByValue):
        own = {split.code(branch): child for branch, child in enumerate(children)}
        tests = [f"= {label}" for label in labels]
        children = [own.get(code, children[-1]) for code in range(len(labels))]
    elif isinstance(split, BySubset):
        value = labels[split.groups[0][0]]
        tests = [f"= {value}", f"!= {value}"]
    else:
        assert isinstance(split, ByThreshold)
        threshold = _threshold(tree, float(split.threshold))
        tests = [f"<= {threshold}", f"> {threshold}"]
    return [(f"{column.name} {test}", child) for test, child in zip(tests, children, strict=True)]


def j48_lines(tree: Tree) -> Iterator[str]:
    unpruned = isinstance(tree.algorithm.pruner, NoPruning)
    yield "J48 unpruned tree" if unpruned else "J48 pruned tree"
    yield "------------------"
    yield "" if tree.root.children else _leaf(tree, tree.root)
    stack = _branches(tree, tree.root)[::-1] if tree.root.children else []
    while stack:
        test, node = stack.pop()
        line = "|   " * (node.depth - 1) + test
        if node.children:
            yield line
            stack += _branches(tree, node)[::-1]
        else:
            yield line + _leaf(tree, node)
    yield from ("", f"Number of Leaves  : \t{tree.n_leaves}")
    yield from ("", f"Size of the tree : \t{tree.n_nodes}")
