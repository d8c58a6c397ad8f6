"""The tree as one SQL expression over the table's columns."""

import math
from collections.abc import Sequence

from dtree_core.data.notes import Refusal
from dtree_core.export.decisions import Among, Feature, Test, decision, raw_columns, used_features
from dtree_core.export.dialects import Dialect, NamedExpression
from dtree_core.export.sql_cells import case, reading_stages
from dtree_core.trees.nodes import Node
from dtree_core.trees.splits import ByMembership
from dtree_core.trees.tree import Tree

MAX_TESTS = 100_000  # summed over all paths
GROUP = 40  # terms in one pair of brackets, as databases limit how deep an expression goes
LONGEST_NAME = 63  # bytes, in PostgreSQL
_PREAMBLE = """/* One expression: use it as SELECT ... FROM your_table.
   Its stages read each cell as DTree Lab does. A cell that they cannot read stops the query. */
"""


def _joined(terms: Sequence[str], sign: str, empty: str) -> str:
    while len(terms) > GROUP:
        terms = [f"({sign.join(terms[i : i + GROUP])})" for i in range(0, len(terms), GROUP)]
    return sign.join(terms) or empty


class _Expression:
    """A WHEN for each leaf. A row that meets none is divided, and summed over the leaves."""

    def __init__(self, tree: Tree, sql: Dialect) -> None:
        self.tree, self.sql = tree, sql
        self.features = used_features(tree)
        self.decisions = {node: decision(tree, node) for node in tree.root.walk() if node.children}
        taken = [feature.name.lower() for feature in self.features.values()]
        self.names = {}
        for place, feature in self.features.items():
            name = feature.name
            usable = taken.count(name.lower()) == 1 and len(name.encode()) <= LONGEST_NAME
            self.names[place] = name if usable else f"dtree_feature_{place + 1}"

    def stages(self) -> list[list[NamedExpression]]:
        """From the cells to their values, and from those to the tree's features."""
        columns = raw_columns(self.features)
        stages = reading_stages(list(columns.values()), *self.tree.data.case_and_markers, self.sql)
        values = {name: self.sql.name(x.name) for name, x in zip(columns, stages[-1], strict=True)}
        prepared = []
        for place, feature in self.features.items():
            value = self._prepared(feature, values[feature.column.name])
            prepared.append(NamedExpression(self.names[place], value, feature.numeric))
        return [*stages, prepared]

    def _prepared(self, feature: Feature, value: str) -> str:
        sql = self.sql
        if feature.numbers is not None:
            pairs = feature.numbers.items()
            branches = [(f"{value} = {sql.string(label)}", sql.number(x)) for label, x in pairs]
            value = sql.to_number(case(branches))
        if feature.bins is not None:
            value = case((self._compare(value, "<=", x), sql.string(y)) for x, y in feature.bins)
        fill = feature.fill
        if fill is None:
            return value
        literal = sql.string(fill) if isinstance(fill, str) else sql.number(fill)
        return f"COALESCE({value}, {literal})"

    def _compare(self, value: str, sign: str, bound: float) -> str:
        if bound == math.inf:
            return f"{value} IS NOT NULL"
        return f"{value} {sign} {self.sql.number(bound)}"

    def test(self, test: Test) -> str:
        sql = self.sql
        if isinstance(test, Among):
            value = sql.name(self.names[test.feature])
            if len(test.labels) == 1:
                return f"{value} {'<>' if test.negated else '='} {sql.string(test.labels[0])}"
            return f"{value} {'NOT IN' if test.negated else 'IN'} {sql.strings(test.labels)}"
        total = test.left_side(lambda place: sql.name(self.names[place]), sql.number)
        return self._compare(total, test.sign, test.bound)

    def share(self, node: Node, child: Node | None) -> str:
        """How much of a row at a node goes to a child or, with None, stays."""
        tests, otherwise, _ = self.decisions[node]
        rest = self.sql.number(next((share for share, to in otherwise if to is child), 0))
        if isinstance(node.split, ByMembership) and child:
            return f"COALESCE({self._membership(node.split, child.branch)}, {rest})"
        whens = " ".join(f"WHEN {self.test(test)} THEN {int(to is child)}" for test, to in tests)
        return f"(CASE {whens} ELSE {rest} END)"

    def _membership(self, split: ByMembership, branch: int) -> str:
        """How far a value is past the set's first slope, less how far it is past its second."""
        x = self.sql.name(self.names[split.column])
        number = self.sql.number

        def past(start: float, end: float) -> str:
            slope = f"ROUND(({x} - {number(start)}) / {number(end - start or 1)} * 1e12) / 1e12"
            ends = f"WHEN {x} <= {number(start)} THEN 0 WHEN {x} >= {number(end)} THEN 1"
            return f"CASE {ends} ELSE {slope} END"

        slopes = ["1", *map(past, split.corners[::2], split.corners[1::2]), "0"]
        return f"{slopes[branch]} - {slopes[branch + 1]}"

    def result(self, node: Node) -> str:
        if classes := self.tree.data.classes:
            return self.sql.string(classes[self.tree.label(node)])
        return self.sql.to_number(self.sql.number(node.prediction_node.mean))

    def rules(self) -> list[str]:
        """For each leaf, the conditions under which the whole row reaches it."""
        conditions = {
            child: self.test(test)
            for choice in self.decisions.values()
            for test, child in choice.tests[: choice.n_own]
        }
        rules = []
        for leaf in self.tree.leaves():
            path = leaf.path()[1:]
            if all(node in conditions for node in path):
                condition = _joined([conditions[node] for node in path], " AND ", "")
                rules.append(f"  WHEN {condition} THEN {self.result(leaf)}")
        return rules

    def blend(self) -> str:
        """The prediction for any row: the leaves, weighted by its share in each."""
        tree, sql = self.tree, self.sql
        shares = {to: self.share(node, to) for node in self.decisions for to in node.children}
        ends = [(leaf, [shares[node] for node in leaf.path()[1:]]) for leaf in tree.leaves()]
        ends += [
            (node, [*(shares[above] for above in node.path()[1:]), self.share(node, None)])
            for node, choice in self.decisions.items()
            if choice.otherwise[0][1] is None
        ]

        def total(output: int) -> str:
            values = ((float(tree.value(node)[output]), factors) for node, factors in ends)
            terms = [_joined([sql.number(x), *factors], " * ", "") for x, factors in values if x]
            return _joined(terms, "\n    + ", "0")

        if not tree.data.classes:
            return total(0)
        order = tree.class_order.tolist()
        scores = [NamedExpression(f"dtree_share_{k + 1}", total(k), numeric=True) for k in order]
        names = [sql.name(score.name) for score in scores]
        least = f"{sql.greatest([*names, '0'])} - {sql.number(tree.algorithm.convention.tolerance)}"
        likeliest = [
            (f"{name} >= {least}", sql.string(tree.data.classes[k]))
            for k, name in zip(order, names, strict=True)
        ]
        return sql.let([scores], case(likeliest))


def sql_source(tree: Tree, sql: Dialect) -> str:
    n = sum(leaf.depth for leaf in tree.leaves())
    if n > MAX_TESTS:
        raise Refusal("export.too_large", n=n, most=MAX_TESTS, format="sql")
    expression = _Expression(tree, sql)
    if not tree.root.children:
        return f"CASE WHEN 1 = 1 THEN {expression.result(tree.root)} END\n"
    prediction = expression.blend()
    if rules := expression.rules():
        remark = "  -- A row that is divided: the leaves, weighted by its share in each."
        prediction = "\n".join(["CASE", *rules, remark, f"  ELSE {prediction}", "END"])
    return _PREAMBLE + sql.let(expression.stages(), prediction) + "\n"
