"""The tree as an SQL CASE expression. A gap is NULL."""

import math
from collections.abc import Sequence

from dtree_core.data.notes import Refusal
from dtree_core.export.decisions import Among, Decision, Test, decision
from dtree_core.trees.tree import Node, Tree

MOST_TESTS = 100_000  # summed over all paths
GROUP = 40  # terms in one pair of brackets, as databases limit how deep an expression goes


def _quoted(text: str, mark: str = "'") -> str:
    return mark + text.replace("\0", "").replace(mark, 2 * mark) + mark


def _test(test: Test) -> str:
    cell = _quoted(test.column.name, '"')
    if isinstance(test, Among):
        labels = ", ".join(map(_quoted, test.labels))
        if test.negated:
            return f"({cell} IS NULL OR {cell} NOT IN ({labels}))"
        return f"{cell} IN ({labels})" if test.labels[1:] else f"{cell} = {labels}"
    if test.terms:
        cells = ((w, _quoted(name, '"'), fill) for w, name, fill in test.terms)
        cell = " + ".join(
            f"{w!r} * {x if fill is None else f'COALESCE({x}, {fill!r})'}" for w, x, fill in cells
        )
    if math.isnan(test.low):
        return f"{cell} IS NULL"
    bounds = [f"{cell} {sign} {x!r}" for sign, x in test.bounds()]
    return " AND ".join(bounds) or f"{cell} IS NOT NULL"


def _joined(terms: Sequence[str], sign: str, empty: str) -> str:
    while len(terms) > GROUP:
        terms = [f"({sign.join(terms[i : i + GROUP])})" for i in range(0, len(terms), GROUP)]
    return sign.join(terms) or empty


def _share(choice: Decision, child: Node | None) -> str:
    """How much of a row goes to a child."""
    cases = " ".join(f"WHEN {_test(test)} THEN {int(to is child)}" for test, to in choice.tests)
    rest = next((share for share, to in choice.otherwise if to is child), 0)
    return f"(CASE {cases} ELSE {rest!r} END)"


def sql_source(tree: Tree) -> str:
    """A WHEN for each leaf. A row that meets none has a gap, and is summed over the leaves."""
    classes, leaves = tree.data.classes, tree.leaves()
    if (n := sum(leaf.depth for leaf in leaves)) > MOST_TESTS:
        raise Refusal("export.too_large", n=n, most=MOST_TESTS, format="sql")

    def result(node: Node) -> str:
        return _quoted(classes[tree.label(node)]) if classes else repr(node.voters.mean)

    if not tree.root.children:
        return f"CASE WHEN 1 = 1 THEN {result(tree.root)} END\n"
    choices = {node: decision(tree, node) for node in tree.root.walk() if node.children}
    plain, shares = {}, {}
    for node, choice in choices.items():
        for child in node.children:
            own = [_test(test) for test, to in choice.tests[: choice.n_own] if to is child]
            plain[child] = f"({' OR '.join(own)})" if own[1:] else own[0] if own else "1 = 0"
            shares[child] = _share(choice, child)

    lines = ["CASE"]
    for leaf in leaves:
        rule = _joined([plain[node] for node in leaf.path()[1:]], " AND ", "")
        lines.append(f"  WHEN {rule} THEN {result(leaf)}")
    ends = [(leaf, [shares[n] for n in leaf.path()[1:]]) for leaf in leaves]
    ends += [
        (node, [*(shares[n] for n in node.path()[1:]), _share(choice, None)])
        for node, choice in choices.items()
        if choice.otherwise[0][1] is None
    ]

    def total(output: int) -> str:
        values = ((float(tree.value(node)[output]), factors) for node, factors in ends)
        terms = [_joined([repr(value), *factors], " * ", "") for value, factors in values if value]
        return _joined(terms, "\n      + ", "0")

    lines.append("  -- A gap, or a value with no branch: the leaves, weighted by the row's shares.")
    if not classes:
        return "\n".join([*lines, f"  ELSE {total(0)}", "END", ""])
    places = round(-math.log10(tree.algorithm.rules.tolerance)) - 1
    options = "\n    UNION ALL\n".join(
        f"    SELECT {_quoted(classes[label])} AS dtree_class, {place} AS dtree_place,\n"
        f"      {total(label)} AS dtree_share"
        for place, label in enumerate(tree.class_order.tolist())
    )
    order = f"ORDER BY ROUND(dtree_share, {places}) DESC, dtree_place LIMIT 1"
    return "\n".join(
        [
            *lines,
            "  ELSE (SELECT dtree_class FROM (",
            options,
            f"  ) AS dtree_classes {order})",
            "END",
            "",
        ]
    )
