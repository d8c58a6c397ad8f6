"""Learning a tree from start to end: growth, then each pruning pass, as one run of steps."""

from collections import deque
from collections.abc import Hashable, Iterator
from dataclasses import replace
from typing import NamedTuple

from dtree_core.data.dataset import Dataset
from dtree_core.data.notes import Refusal
from dtree_core.evaluation.cross_validation import FoldLosses, alpha_curve
from dtree_core.evaluation.holdout import split_rows, with_class_weights
from dtree_core.trees.algorithm import Algorithm, Pruning
from dtree_core.trees.cancellation import Progress
from dtree_core.trees.driver import TreeBuilder
from dtree_core.trees.nodes import collector_paused
from dtree_core.trees.pruning.cost_complexity import Stage, cost_complexity, stages, weakest_links
from dtree_core.trees.pruning.passes import own_passes
from dtree_core.trees.pruning.pessimistic import pessimistic
from dtree_core.trees.pruning.pruned_tree import PrunedTree
from dtree_core.trees.pruning.reduced_error import pre_pruning, reduced_error
from dtree_core.trees.scoreboard import Scoreboards
from dtree_core.trees.steps import Detail, StepKind, TreeStep, Verdict
from dtree_core.trees.tree import Tree


class GrownTree:
    """A tree grown once on its training rows, which can then be pruned in any number of ways."""

    def __init__(self, data: Dataset, algorithm: Algorithm) -> None:
        self.train, *held = split_rows(data, algorithm.holdout)
        self.validation, self.test = (
            rows and with_class_weights(rows, self.train, algorithm) for rows in held
        )
        self.builder = TreeBuilder.of(self.train, replace(algorithm, pruning=Pruning()))
        self.boards = Scoreboards(self.builder.tree, self.builder.table)
        self.paths: dict[Hashable, AlphaPath] = {}
        self._steps: list[TreeStep] = []

    @property
    def roles(self) -> dict[str, Dataset]:
        roles = {
            "training": self.builder.tree.data,
            "validation": self.validation,
            "test": self.test,
        }
        return {role: rows for role, rows in roles.items() if rows}

    @property
    def steps(self) -> list[TreeStep]:
        return self.grown()._steps

    def grown(self) -> "GrownTree":
        """Grow it whole, and keep every step but the candidates'."""
        # Not a cached_property, whose one lock in Python 3.11 would hold up every other visitor.
        if not self._steps:
            self.builder.finish()
            with collector_paused():
                self._steps = list(self.builder.steps(Detail.NODE))
        return self


class AlphaPath(NamedTuple):
    stages: list[Stage]
    curve: FoldLosses | None  # unless there is only one stage


class Training:
    def __init__(
        self, grown: GrownTree, algorithm: Algorithm, progress: Progress | None = None
    ) -> None:
        self.grown, self.builder, self.algorithm = grown, grown.builder, algorithm
        self.pruned, self._progress = PrunedTree(self.builder.tree), progress
        method = algorithm.pruning.method
        self.passes = own_passes(self.pruned) | (
            {} if method == "none" else {method: self._prune()}
        )
        self.begun = 0  # the first step of the method that was asked for
        self.chosen: int | None = None  # the stage, if cross-validation chose one

    def steps(self, detail: Detail = Detail.CANDIDATE) -> Iterator[TreeStep]:
        yield from self.builder.steps(detail)
        yield from self.pruning_steps()

    def pruning_steps(self) -> Iterator[TreeStep]:
        """All that follows growth."""
        number = self.builder.n_steps
        if self.passes:
            yield TreeStep(number, StepKind.GROWN, self.pruned.root)
            number += 1
        for name, verdicts in self.passes.items():
            self.begun = number
            for verdict in verdicts:
                self.pruned.apply(verdict, number)
                yield TreeStep(number, verdict.kind, verdict.node, verdict=verdict)
                number += 1
            if name == "cost-complexity" and self.chosen is not None:
                n_cuts = sum(len(stage.cuts) for stage in self.path.stages[: self.chosen + 1])
                self.pruned.go_back(self.begun + n_cuts, number)
        yield TreeStep(number, StepKind.DONE, self.pruned.root)

    @property
    def path(self) -> AlphaPath:
        """The cost-complexity path, cross-validated."""
        cost, paths = self.algorithm.pruning.cost, self.grown.paths
        if cost not in paths:
            path = stages(self.pruned.before(self.begun), cost)
            train, progress = self.grown.train, self._progress
            curve = alpha_curve(train, self.algorithm, path, progress) if path[1:] else None
            paths[cost] = AlphaPath(path, curve)
        return paths[cost]

    def check_forces(self) -> None:
        """Refuse a forced split that the grown tree had no place for."""
        if self.algorithm.forces:
            met = {node.address() for node in self.builder.tree.root.walk() if node.forced}
            for force in self.algorithm.forces:
                if force.path not in met:
                    column = self.pruned.data.features[force.column].name
                    path = ".".join(map(str, force.path)) or "root"
                    raise Refusal("option.force_unmet", column=column, path=path)

    def _prune(self) -> Iterator[Verdict]:
        pruning, pruned, held = self.algorithm.pruning, self.pruned, self.grown.validation
        if pruning.method == "pessimistic":
            yield from pessimistic(pruned, pruning.confidence, pruning.raising)
        elif held and pruning.method == "reduced-error":
            yield from reduced_error(pruned, held, pruning.strict)
        elif held:
            yield from pre_pruning(pruned, held)
        elif pruning.alpha:
            yield from cost_complexity(pruned, pruning.cost, pruning.alpha)
        elif pruning.alpha is None and (curve := self.path.curve):
            self.chosen = curve.choose(pruning.rule)
            yield from weakest_links(pruned, pruning.cost)

    def finish(self) -> Tree:
        """The finished tree, with nobody watching."""
        grown = self.builder.finish()
        if not self.passes:
            return grown
        with collector_paused():
            deque(self.pruning_steps(), maxlen=0)
            return self.pruned.tree()
