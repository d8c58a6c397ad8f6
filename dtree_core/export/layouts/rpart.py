"""A tree as R prints it with `print` and `printcp`. Levels are sorted, as `factor` sorts them."""

from collections.abc import Iterator

from dtree_core.evaluation.cp_table import CpRow, cp_table
from dtree_core.export.layouts.r_printing import format_numbers, matrix_lines, signif, vector_lines
from dtree_core.trees.nodes import Node
from dtree_core.trees.pruning.rpart_order import RpartOrder, collation, levels
from dtree_core.trees.splits import BySubset, ByThreshold
from dtree_core.trees.tree import Tree

TREE_DIGITS, TABLE_DIGITS = 7, 5  # the defaults of `print` and of `printcp`
MANY_CLASSES = 5  # from so many, probabilities have two digits


def _test(tree: Tree, node: Node) -> str:
    if not node.parent:
        return "root"
    split = node.parent.split
    assert isinstance(split, ByThreshold | BySubset)
    column = tree.data.features[split.column]
    if isinstance(split, BySubset):
        assert column.labels
        group = set(split.groups[node.branch])
        values = [column.labels[code] for code in levels(column) if code in group]
    elif column.levels:  # an ordered factor
        values = [x for i, x in enumerate(column.levels) if (i > split.limit) == node.branch]
    else:
        return f"{column.name}{'>=' if node.branch else '< '}{split.threshold:.{TREE_DIGITS}g}"
    return f"{column.name}={','.join(values)}"


def _numbered(tree: Tree, order: RpartOrder) -> dict[Node, int]:
    """The nodes as they are listed. The children of node i are 2i and 2i + 1."""
    numbers, stack = {}, [(tree.root, 1)]
    while stack:
        node, number = stack.pop()
        numbers[node] = number
        if node.children:
            left, right = order.children(node)
            stack += [(right, 2 * number + 1), (left, 2 * number)]
    return numbers


def _rounded(values: list[float]) -> list[str]:
    return format_numbers([signif(x, TREE_DIGITS) for x in values], TREE_DIGITS)


def _predictions(tree: Tree, nodes: list[Node], order: RpartOrder) -> list[str]:
    classes = tree.data.classes
    if not classes:
        return _rounded([node.mean for node in nodes])
    shares = [float(x) for node in nodes for x in tree.value(node)[order.classes]]
    if len(classes) < MANY_CLASSES:
        texts = format_numbers(shares, TREE_DIGITS, least_decimals=TREE_DIGITS)
    else:
        texts = [f"{share:.2g}" for share in shares]
    predictions = []
    for i, node in enumerate(nodes):
        # A leaf shows what this tree predicts, even where R would break a tie the other way.
        label = order.label(node) if node.children else tree.label(node)
        own = texts[i * len(classes) : (i + 1) * len(classes)]
        predictions.append(f"{classes[label]} ({' '.join(own)})")
    return predictions


def _rows_line(tree: Tree) -> str:
    n, deleted = round(tree.root.size), tree.data.unlabelled + tree.data.dropped
    if not deleted:
        return f"n= {n} "
    return f"n={n} ({deleted} observation{'s' if deleted > 1 else ''} deleted due to missingness)"


def _tree_lines(tree: Tree) -> Iterator[str]:
    """`print(fit)`."""
    columns = "loss, yval, (yprob)" if tree.data.classes else "deviance, yval"
    yield from (_rows_line(tree), "", f"node), split, n, {columns}")
    yield from ("      * denotes terminal node", "")
    order = RpartOrder(tree)
    numbers = _numbered(tree, order)
    nodes, width = list(numbers), len(str(max(numbers.values())))
    risks = _rounded([max(tree.risk(node), 0.0) for node in nodes])
    for node, risk, prediction in zip(nodes, risks, _predictions(tree, nodes, order), strict=True):
        start = f"{'  ' * node.depth}{numbers[node]:{width}}) {_test(tree, node)}"
        yield f"{start} {round(node.size)} {risk} {prediction} {' ' if node.children else '*'}"


def cp_table_lines(rows: list[CpRow]) -> Iterator[str]:
    names = ("CP", "nsplit", "rel error", "xerror", "xstd")
    columns = dict(zip(names, zip(*rows, strict=True), strict=True))
    return matrix_lines({name: x for name, x in columns.items() if None not in x}, TABLE_DIGITS)


def _printcp_lines(tree: Tree, rows: list[CpRow]) -> Iterator[str]:
    """`printcp(fit)`, without the line that repeats the call."""
    yield from ("", "Classification tree:" if tree.data.classes else "Regression tree:", "")
    used = {tree.data.features[column].name for column in tree.split_columns(False)}
    yield "Variables actually used in tree construction:"
    yield from vector_lines(sorted(used, key=collation))
    risk, n = tree.risk(tree.root), round(tree.root.size)
    total, mean = (format_numbers([x], TABLE_DIGITS)[0] for x in (risk, risk / n))
    yield from ("", f"Root node error: {total}/{n} = {mean}", "", _rows_line(tree), "")
    yield from cp_table_lines(rows)


def rpart_lines(tree: Tree) -> Iterator[str]:
    yield from _tree_lines(tree)
    if table := cp_table(tree):
        yield from _printcp_lines(table.tree, table.rows)
