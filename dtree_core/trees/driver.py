"""Runs the builder on a table: a node at a time to show its steps, or else in long stretches."""

from collections.abc import Iterable, Iterator

import numpy as np

from dtree_core.data.dataset import Dataset
from dtree_core.trees.algorithm import Algorithm, ForcedSplit
from dtree_core.trees.arrays import NONE, TreeArrays
from dtree_core.trees.bagging import node_seed
from dtree_core.trees.builder import advance
from dtree_core.trees.cancellation import checkpoint, make_room
from dtree_core.trees.compilation.compiler import fastest, is_loaded, prepare_for
from dtree_core.trees.imported import forces_for, imported_split
from dtree_core.trees.node_limit import check_node_limit
from dtree_core.trees.nodes import BATCH, GrownNodes, Node
from dtree_core.trees.oblique import fit_line, short_threshold
from dtree_core.trees.preparation import prepare_rows
from dtree_core.trees.reasons import LeafReason, reason_code
from dtree_core.trees.rows import Rows
from dtree_core.trees.scoreboard import Scoreboard
from dtree_core.trees.search.capacity import add_split, with_capacity
from dtree_core.trees.search.partition import gather_rows
from dtree_core.trees.search.rules import search_rules
from dtree_core.trees.search.state import new_build, root_lists
from dtree_core.trees.search.table import SortedTable, sort_table, sorted_rows
from dtree_core.trees.search.tallies import tally_root
from dtree_core.trees.splits import ByThreshold, Split
from dtree_core.trees.steps import Detail, StepKind, TreeStep
from dtree_core.trees.tree import Tree

# Cells that are searched between two checkpoints, which is about a hundredth of a second.
COMPILED_STRETCH, UNCOMPILED_STRETCH = 2_000_000, 2_000
WORKING_BYTES = 120  # for each row, besides its place in each column's list
FIRST_NODES = 1 << 16  # the most that there is room for at the start


def estimate_work(data: Dataset, algorithm: Algorithm) -> float:
    """About how many cells (one row of one column) are searched to grow one tree."""
    depth = min(float(np.log2(len(data) + 1)), algorithm.limits.max_depth or np.inf)
    return len(data) * len(data.features) * depth


class TreeBuilder:
    """Grows one tree on prepared rows. An ensemble's trees share one sorted `table`."""

    def __init__(self, data: Dataset, algorithm: Algorithm, table: SortedTable) -> None:
        prepare_for(estimate_work(data, algorithm))
        self.table, self._nodes = table, GrownNodes(data, algorithm)
        self.tree = Tree(data, algorithm, self._nodes)
        self._forces = {force.path: force for force in forces_for(data, algorithm)}
        rules = search_rules(algorithm, data)
        if any(force.imported for force in self._forces.values()):
            rules = rules._replace(pure_within=0.0)  # the imported tree says what is pure enough
        capacity = min(2 * len(data), 2 ** min(rules.max_depth + 1, 32), FIRST_NODES)
        tally_bytes = 2 * 8 * rules.n_classes if rules.chi_square else 0  # for both sides of a cut
        make_room(table.order.nbytes + len(data) * (WORKING_BYTES + tally_bytes))
        self._build = new_build(table, rules, root_lists(table), capacity)
        if algorithm.bag:
            self._build.waiting[0]["seed"] = node_seed(algorithm.bag)
        fastest(tally_root)(self._build)
        self._counts = self._build.counts[0]
        self._nodes.update(self._arrays(), 0)

        self._paths_to_forced = _with_prefixes(self._forces)
        self._imported_leaves: set[int] = set()
        self._above_forced: set[int] = set()  # waiting nodes with a forced split at or under them
        if self._needs_python or self._forces:
            self._prepare_node(0)

    @classmethod
    def of(
        cls, data: Dataset, algorithm: Algorithm, pruning_set: Dataset | None = None
    ) -> "TreeBuilder":
        """From rows that are not yet prepared or sorted."""
        rows = prepare_rows(data, algorithm)
        return cls(rows, algorithm, sort_table(rows, algorithm, pruning_set))

    @property
    def done(self) -> bool:
        return bool(self._counts["n_opened"] == self._counts["n_nodes"])

    @property
    def n_steps(self) -> int:
        """The number of steps so far."""
        candidates = self._nodes.arrays.nodes["n_candidates"]
        return int(self._counts["n_opened"] + candidates.sum() + np.count_nonzero(candidates))

    def finish(self) -> Tree:
        """Grow the rest of the tree, without making its steps."""
        while not self.done:
            prepare_for(self._counts["n_cells"])  # a very deep tree far exceeds the estimate
            self._advance(COMPILED_STRETCH if is_loaded() else UNCOMPILED_STRETCH)
        return self.tree

    def steps(self, detail: Detail = Detail.CANDIDATE) -> Iterator[TreeStep]:
        """The builder's steps, numbered. Those that the detail leaves out keep their numbers."""
        opened = [node for node in self._nodes.objects if node.id != NONE]
        for node in sorted(opened, key=lambda node: node.id):
            if node.id % BATCH == 0:
                checkpoint()
            yield from _steps_of(node, detail)
        while not self.done:
            self._advance(1)
            yield from _steps_of(self._nodes.objects[self._counts["node"]], detail)

    @property
    def _needs_python(self) -> bool:
        """Whether Python must give each new node its oblique line or its forced split."""
        return bool(self._above_forced) or self.tree.algorithm.splits == "oblique"

    def _advance(self, most_cells: int) -> None:
        """Run the builder for about so much work, and bring `tree` up to date."""
        checkpoint()
        one_node, n_before = self._needs_python, int(self._counts["n_nodes"])
        self._build = with_capacity(self._build)
        fastest(advance)(self._build, 1 if one_node else most_cells)
        index = int(self._counts["node"])
        if one_node:
            self._shorten_threshold(index)
        if index in self._imported_leaves:
            self._build.tree.nodes[index]["reason"] = reason_code(LeafReason.IMPORTED)
        self._nodes.update(self._arrays(), int(self._counts["n_opened"]), index)
        check_node_limit(self.tree)
        if one_node:
            if index in self._above_forced or self.tree.algorithm.splits == "oblique":
                for child in range(n_before, self._counts["n_nodes"]):
                    self._prepare_node(child)
            self._above_forced.discard(index)
        if self.done:
            arrays = self._arrays().copy()  # with no spare room
            self._nodes.update(arrays, int(self._counts["n_opened"]), index)
            del self._build

    def _arrays(self) -> TreeArrays:
        """The part of the build's arrays that is in use."""
        counts, (nodes, tallies, splits, entries) = self._counts, self._build.tree
        n_nodes, n_splits, n_entries = counts["n_nodes"], counts["n_splits"], counts["n_entries"]
        return TreeArrays(
            nodes[:n_nodes], tallies[:n_nodes], splits[:n_splits], entries[:n_entries]
        )

    def _prepare_node(self, index: int) -> None:
        """Give a waiting node its oblique line, and any split that is forced."""
        force = None
        if self._forces:
            address = self._nodes.objects[index].address()
            force = self._forces.get(address)
            if address in self._paths_to_forced:
                self._above_forced.add(index)
        if force and force.imported:
            self._follow_import(index, force)
            return
        if self._build.tree.nodes[index]["reason"]:
            return
        data, algorithm = self.tree.data, self.tree.algorithm
        if algorithm.splits == "oblique" and (line := fit_line(data, self._rows(index))):
            holder = ByThreshold(len(data.features), 0, 0, 0, 0, line=line)
            self._build, split = add_split(self._build, holder)
            self._build.waiting[index]["line"] = split
        if force:
            board = Scoreboard(self.tree, self.table, self._nodes.objects[index], self._rows(index))
            if candidate := board.find(force):
                self._force(index, candidate.split)

    def _force(self, index: int, split: Split) -> None:
        self._build, place = add_split(self._build, split)
        self._build.waiting[index]["forced_split"] = place

    def _follow_import(self, index: int, force: ForcedSplit) -> None:
        """Make a waiting node the leaf, or give it the split, that scikit-learn's tree has."""
        if force.cut is None:
            if not self._build.tree.nodes[index]["reason"]:
                # The builder stops at a pure node. `_advance` then writes the true reason.
                self._build.waiting[index]["pure"] = True
                self._imported_leaves.add(index)
            return
        rows = self._rows(index)
        if split := imported_split(force, self.tree.data, rows):
            self._force(index, split)
            if self._build.waiting[index]["pure"]:
                self._reopen(index, rows)

    def _reopen(self, index: int, rows: Rows) -> None:
        """Let a pure node be split, as scikit-learn's rounding may. Its rows need sorting."""
        waiting = self._build.waiting[index]
        waiting["pure"] = False
        for keys, listed in zip(self.table.keys, self._build.lists.by_column, strict=True):
            order = sorted_rows(keys[rows.indices])
            listed[waiting["start"] : waiting["end"]] = rows.indices[order]

    def _rows(self, index: int) -> Rows:
        build = self._build = with_capacity(self._build)
        fastest(gather_rows)(build, index)
        here = slice(self._counts["start"], self._counts["start"] + self._counts["n_here"])
        at = build.lists.rows[here].astype(np.intp)
        return Rows(at, build.lists.shares[here] * self.table.copies[at])

    def _shorten_threshold(self, index: int) -> None:
        """Round an oblique split's threshold, without changing how it divides the rows."""
        tree = self._build.tree
        node = tree.nodes[index]
        if node["split"] != NONE and not node["forced"]:
            split = tree.splits[node["split"]]
            if split["column"] == len(self.tree.data.features):
                short = short_threshold(split["threshold"], split["below"], split["above"])
                split["threshold"] = split["limit"] = short


def _with_prefixes(paths: Iterable[tuple[int, ...]]) -> set[tuple[int, ...]]:
    """The addresses of some nodes, and of all above them."""
    found: set[tuple[int, ...]] = set()
    for path in paths:
        while path not in found:
            found.add(path)
            path = path[:-1]
    return found


def _steps_of(node: Node, detail: Detail) -> Iterator[TreeStep]:
    """The steps that `builder.grow` yields for a node, made again from its record.

    Compiled code cannot yield to Python. A node that no feature divides is not shown opening.
    """
    if node.n_candidates:
        yield TreeStep(node.first_step, StepKind.OPEN, node)
    if detail is Detail.CANDIDATE:
        for place in range(node.n_candidates):
            yield TreeStep(node.first_step + 1 + place, StepKind.CANDIDATE, node, place)
    yield TreeStep(node.last_step, StepKind.SPLIT if node.split else StepKind.LEAF, node)
