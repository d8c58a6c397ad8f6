"""The rules that make a node a leaf before any feature is tried."""

from dtree_core.trees.compilation.compilable import compilable, inlined
from dtree_core.trees.criteria import per_row, risk, total_impurity
from dtree_core.trees.reasons import GO_ON, LeafReason, reason_code
from dtree_core.trees.search.rules import ROW_SLACK
from dtree_core.trees.search.state import BuildState
from dtree_core.trees.search.tallies import shared_part

SLIVER = 0.2  # of a row; the lightest that Zhou's figure 4.9 splits off

EMPTY = reason_code(LeafReason.EMPTY)
PURE = reason_code(LeafReason.PURE)
MAX_DEPTH = reason_code(LeafReason.MAX_DEPTH)
MIN_SAMPLES_SPLIT = reason_code(LeafReason.MIN_SAMPLES_SPLIT)
FRAGMENT = reason_code(LeafReason.FRAGMENT)
SLIVERS = reason_code(LeafReason.SLIVERS)
PURITY = reason_code(LeafReason.PURITY)
CP = reason_code(LeafReason.CP)
MAX_LEAF_NODES = reason_code(LeafReason.MAX_LEAF_NODES)


@compilable
def stopping_rule(build: BuildState, index: int) -> int:
    """The first reason not to search a node, or GO_ON."""
    rules, node, tally = build.rules, build.tree.nodes[index], build.tree.tallies[index]
    weight, classes = node["weight"], rules.n_classes > 0
    if weight == 0:
        return EMPTY
    if build.waiting[index]["pure"]:
        return PURE
    if rules.pure_within:
        impurity = per_row(total_impurity(rules.formula, tally), weight)
        if impurity <= rules.pure_within:
            return PURE
    if node["depth"] >= rules.max_depth:
        return MAX_DEPTH
    size, slack = (weight, rules.tolerance) if rules.j48_min_rows else (node["size"], ROW_SLACK)
    if size < rules.min_samples_split - slack:
        return MIN_SAMPLES_SPLIT
    if rules.needs_a_whole_row and node["size"] < 1 - ROW_SLACK:
        return FRAGMENT
    if rules.needs_a_whole_row and _only_slivers_differ(build, index):
        return SLIVERS
    if rules.purity and 1 - risk(classes, tally) / weight >= rules.purity - rules.tolerance:
        return PURITY
    if rules.cp and risk(classes, tally) <= rules.cp * risk(classes, build.tree.tallies[0]):
        return CP
    n_leaves = build.counts[0]["n_leaves"] + build.waiting[index]["more_leaves"]
    if rules.max_leaf_nodes and n_leaves > rules.max_leaf_nodes:
        return MAX_LEAF_NODES
    return GO_ON


@inlined
def _only_slivers_differ(build: BuildState, node: int) -> bool:
    """Whether the node has at most one target value, leaving out tiny fractions of rows."""
    waiting, lists = build.waiting[node], build.lists
    n_own = waiting["end"] - waiting["start"]
    seen, first = False, 0.0
    for i in range(n_own + waiting["shared_end"] - waiting["shared_start"]):
        place = waiting["start"] + i if i < n_own else waiting["shared_start"] + i - n_own
        row, share = lists.rows[place], lists.shares[place]
        if i >= n_own:
            share *= shared_part(build, node, row)
        if share >= SLIVER - ROW_SLACK:
            if seen and build.table.targets[row] != first:
                return False
            seen, first = True, build.table.targets[row]
    return True
