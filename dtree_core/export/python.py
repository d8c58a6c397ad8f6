"""The tree as a Python module that needs nothing else."""

import inspect
import math
from collections.abc import Iterator

from dtree_core.data import cells
from dtree_core.data.dataset import Column
from dtree_core.export.decisions import Among, Feature, Test, decision, raw_columns, used_features
from dtree_core.trees.nodes import Node
from dtree_core.trees.splits import ByMembership
from dtree_core.trees.tree import Tree

_HEAD = '''"""A decision tree. Call predict(row), with a dict from column names to cells.

A cell may be text, just as the table has it, or a number, a boolean or None. The tree comes first,
and then the rules by which cells are read. Each node says where a row goes, and with what share.
"""
'''
_READ = '''

def read(row, name):
    """A cell's value. The column's name may differ in case or spacing."""
    keys = [name]
    if name not in row:
        keys = [key for key in row.keys() if lowered(cell_text(key)) == lowered(name)]
    if len(keys) != 1:
        raise KeyError(f"The tree needs the column {name!r}")
    try:
        return COLUMNS[name].read(row[keys[0]])
    except ValueError as error:
        raise ValueError(f"In the column {name!r}, {error}") from None


def or_else(value, fill):
    return fill if value is None else value
'''
_BINS = '''

def binned(number, bins):
    """The label of the first bin whose upper edge is not below the number."""
    return None if number is None else next(label for edge, label in bins if number <= edge)
'''
_FUZZY = '''

def memberships(number, corners):
    """How much a number belongs to each set. Between two corners, one gives way to the next."""
    beyond = [
        0 if number <= low else 1 if number >= high else round((number - low) / (high - low), 12)
        for low, high in zip(corners[::2], corners[1::2])
    ]
    return [a - b for a, b in zip([1, *beyond], [*beyond, 0])]
'''
_WALK = '''

def weigh(row):
    """The values of the leaves that a row reaches, weighted by its share in each."""
    x, total, stack = features(row), [0.0] * {width}, [(1.0, {root})]
    while stack:
        share, node = stack.pop()
        if callable(node):
            stack += [(share * weight, child) for weight, child in node(x) if weight]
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


def _number(x: float) -> str:
    return "math.inf" if x == math.inf else repr(float(x))


def _reader(column: Column, keep_case: bool) -> str:
    format = column.format
    if column.labels is None:
        return f"Numeric({format.decimal or '.'!r}, {list(format.units)!r}, MISSING)"
    return f"Categorical({list(column.labels)!r}, {dict(format.spellings)!r}, {keep_case}, MISSING)"


def _value(feature: Feature) -> str:
    """The code for a feature's value. A missing number is NaN, for which no comparison holds."""
    value = f"read(row, {feature.column.name!r})"
    if feature.numbers is not None:
        value = f"{feature.numbers!r}.get({value})"
    if feature.bins is not None:
        bins = ", ".join(f"({_number(edge)}, {label!r})" for edge, label in feature.bins)
        value = f"binned({value}, [{bins}])"
    if feature.fill is not None:
        return f"or_else({value}, {feature.fill!r})"
    return f"or_else({value}, math.nan)" if feature.numeric else value


class _Module:
    """Writes the parts of the module that depend on the tree."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.features = used_features(tree)
        names = [feature.name for feature in self.features.values()]
        self.keys = {
            place: repr(feature.name if names.count(feature.name) == 1 else place)
            for place, feature in self.features.items()
        }
        self.numbers = {node: number for number, node in enumerate(tree.root.walk())}
        self.leaves = tree.leaves()  # and the inner nodes at which a row may stay

    def leaf_name(self, node: Node) -> str:
        return f"LEAF_{self.numbers[node]}"

    def name(self, node: Node) -> str:
        return f"node_{self.numbers[node]}" if node.children else self.leaf_name(node)

    def test(self, test: Test) -> str:
        if isinstance(test, Among):
            value = f"x[{self.keys[test.feature]}]"
            if test.negated:
                return f"{value} not in {[*test.labels, None]!r}"
            if len(test.labels) == 1:
                return f"{value} == {test.labels[0]!r}"
            return f"{value} in {test.labels!r}"
        total = test.left_side(lambda place: f"x[{self.keys[place]}]", repr)
        return f"{total} {test.sign} {_number(test.bound)}"

    def function(self, node: Node) -> Iterator[str]:
        tests, otherwise, _ = decision(self.tree, node)
        yield f"\n\ndef {self.name(node)}(x):"
        split = node.split
        if isinstance(split, ByMembership):
            value = f"x[{self.keys[split.column]}]"
            children = ", ".join(map(self.name, node.children))
            yield f"    if not math.isnan({value}):"
            yield f"        return zip(memberships({value}, {split.corners!r}), [{children}])"
        for test, child in tests:
            yield f"    if {self.test(test)}:"
            yield f"        return [(1, {self.name(child)})]"
        parts = []
        for share, to in otherwise:
            if not to:
                self.leaves.append(node)
            parts.append(f"({share!r}, {self.name(to) if to else self.leaf_name(node)})")
        yield f"    return [{', '.join(parts)}]  # a missing value, or one that has no branch"

    def leaf(self, node: Node) -> str:
        tree, classes = self.tree, self.tree.data.classes
        if not classes:
            return f"{self.leaf_name(node)} = {tree.value(node).tolist()!r}"
        shares = tree.value(node)[tree.class_order].tolist()
        return f"{self.leaf_name(node)} = {shares!r}  # {classes[tree.label(node)]!r}"

    def duplicate_names(self) -> list[str]:
        """Names such as `x (2)` for the columns in use. A dict of the file holds these as `x`."""
        data = self.tree.data
        names = {column.name for column in [raw for raw, _ in data.transforms] or data.features}
        return sorted(names & {f"{name} (2)" for name in raw_columns(self.features)})

    def nodes(self) -> str:
        tree, classes = self.tree, self.tree.data.classes
        lines = [line for node in tree.root.walk() if node.children for line in self.function(node)]
        lines.append("\n")
        if classes:
            lines.append(f"CLASSES = {[classes[i] for i in tree.class_order]!r}")
        lines += map(self.leaf, self.leaves)
        lines.append("\n\ndef features(row):")
        for duplicate in self.duplicate_names():
            message = f"Two columns of the table share a name. Give the second as {duplicate!r}."
            lines.append(f"    if {duplicate!r} not in row:\n        raise KeyError({message!r})")
        lines.append("    return {")
        lines += [f"        {self.keys[i]}: {_value(each)}," for i, each in self.features.items()]
        return "\n".join([*lines, "    }", ""])

    def columns(self) -> str:
        keep_case, markers = self.tree.data.case_and_markers
        columns = raw_columns(self.features)
        readers = [f"    {name!r}: {_reader(each, keep_case)}," for name, each in columns.items()]
        return "\n".join(["\n", f"MISSING = {sorted(markers)!r}", "COLUMNS = {", *readers, "}", ""])


def python_source(tree: Tree) -> str:
    module = _Module(tree)
    classes = tree.data.classes
    code = inspect.getsource(cells).split('"""\n', 1)[1]  # without its docstring
    imports, _, rules = code.partition("\n\n#")
    parts = [_HEAD, imports + "\n", module.nodes()]
    parts.append(_WALK.format(width=len(classes) or 1, root=module.name(tree.root)))
    tolerance = tree.algorithm.convention.tolerance
    parts += [_CLASSES.format(tolerance=tolerance) if classes else _NUMBER, _READ]
    if any(feature.bins for feature in module.features.values()):
        parts.append(_BINS)
    if tree.algorithm.splits == "fuzzy":
        parts.append(_FUZZY)
    return "".join([*parts, "\n\n#" + rules, module.columns()])
