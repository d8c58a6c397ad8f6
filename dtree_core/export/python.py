"""The tree as a Python module that needs nothing else."""

import math
from collections.abc import Iterator

from dtree_core.data.labels import fold, tidy
from dtree_core.export.decisions import Among, Test, decision
from dtree_core.trees.tree import Node, Tree

_HEAD = '''"""A decision tree. Call predict(row), with a dict from column names to values.

A gap is None, NaN or an empty string. Each node says which way a row goes on, and with what weight.
"""

import re
import unicodedata


def number(row, column, gap=float("nan")):
    """NaN for a gap, which no comparison holds for."""
    try:
        x = float(row[column])
    except (TypeError, ValueError):
        return gap
    return x if abs(x) < float("inf") else gap


def text(row, column):
    """One spelling, whatever the spacing, the width of the letters or any final zeros."""
    value = row[column]
    if value is None or (isinstance(value, float) and value != value):
        return ""
    value = unicodedata.normalize("NFC", str(value))
    value = " ".join(value.translate({c: c - 0xFEE0 for c in range(0xFF01, 0xFF5F)}).split())
    return value.rstrip("0").rstrip(".") if re.fullmatch(r"[+-]?\\d+\\.\\d*", value) else value
'''
_WALK = '''

def weigh(row):
    """The values of the leaves that a row reaches, weighted by its share in each."""
    total, stack = [0.0] * {width}, [(1.0, {root})]
    while stack:
        share, node = stack.pop()
        if callable(node):
            stack += [(share * weight, child) for weight, child in node(row)]
        else:
            total = [so_far + share * value for so_far, value in zip(total, node)]
    return total
'''
_CLASSES = """

def predict_proba(row):
    return dict(zip(CLASSES, weigh(row)))


def predict(row):
    shares = weigh(row)
    return next(c for c, share in zip(CLASSES, shares) if share >= max(shares) - {tolerance!r})
"""
_NUMBER = """

def predict(row):
    return weigh(row)[0]
"""


def _test(test: Test, keep_case: bool) -> str:
    name = test.column.name
    if isinstance(test, Among):
        cell, labels = f"text(row, {name!r})", list(map(tidy, test.labels))
        known = test.column.labels or ()
        if not keep_case and len(set(map(fold, known))) == len(known):
            cell, labels = f"{cell}.lower()", [label.lower() for label in labels]
        if test.negated:
            return f"{cell} not in {labels!r}"
        return f"{cell} in {labels!r}" if labels[1:] else f"{cell} == {labels[0]!r}"
    terms = (
        f"{w!r} * number(row, {x!r}{'' if fill is None else f', {fill!r}'})"
        for w, x, fill in test.terms
    )
    cell = " + ".join(terms) or f"number(row, {name!r})"
    if math.isnan(test.low) or (test.low, test.high) == (-math.inf, math.inf):
        return f"{cell} {'!=' if math.isnan(test.low) else '=='} {cell}"
    return " and ".join(f"{cell} {sign} {x!r}" for sign, x in test.bounds())


def python_source(tree: Tree) -> str:
    classes = tree.data.classes

    def name(node: Node, stays: bool = False) -> str:
        return f"node_{node.id}" if node.children and not stays else f"LEAF_{node.id}"

    def leaf(node: Node) -> str:
        values = tree.value(node)[tree.class_order if classes else slice(None)].tolist()
        return f"LEAF_{node.id} = {values!r}" + (
            f"  # {classes[tree.label(node)]!r}" if classes else ""
        )

    leaves = tree.leaves()

    def function(node: Node) -> Iterator[str]:
        tests, otherwise, _ = decision(tree, node)
        yield f"\n\ndef {name(node)}(row):"
        for test, child in tests:
            yield f"    if {_test(test, tree.data.spelling[0])}:"
            yield f"        return [(1, {name(child)})]"
        leaves.extend(node for _, child in otherwise if not child)
        parts = (f"({share!r}, {name(child or node, not child)})" for share, child in otherwise)
        yield f"    return [{', '.join(parts)}]  # a gap, or a value that has no branch"

    functions = [line for node in tree.root.walk() if node.children for line in function(node)]
    constants = [f"CLASSES = {[classes[i] for i in tree.class_order]!r}"] * bool(classes)
    body = "\n".join([_HEAD.rstrip("\n"), *functions, "\n", *constants, *map(leaf, leaves), ""])
    ending = _CLASSES.format(tolerance=tree.algorithm.rules.tolerance) if classes else _NUMBER
    return body + _WALK.format(width=len(classes) or 1, root=name(tree.root)) + ending
