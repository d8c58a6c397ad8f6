"""Trains one tree: holds rows out, grows it, and runs each pruner, as one run of steps."""

from collections.abc import Iterator

from dtree_core.data.dataset import Dataset
from dtree_core.data.notes import Refusal
from dtree_core.evaluation.alpha_selection import AlphaPath, alpha_path
from dtree_core.evaluation.holdout import weighted_split, without_test_rows
from dtree_core.trees.algorithm import Algorithm, Sampling
from dtree_core.trees.cancellation import Progress, no_progress
from dtree_core.trees.driver import TreeBuilder
from dtree_core.trees.nodes import collector_paused
from dtree_core.trees.pruning.cost_complexity import CostComplexity
from dtree_core.trees.pruning.methods import convention_pruners
from dtree_core.trees.pruning.pruned_tree import PrunedTree
from dtree_core.trees.pruning.pruner import NoPruning, Pruner
from dtree_core.trees.scoreboard import Scoreboards
from dtree_core.trees.steps import Detail, StepKind, TreeStep
from dtree_core.trees.tree import Tree


class GrownTree:
    """A tree grown once on its training rows, which can then be pruned in any number of ways."""

    def __init__(self, data: Dataset, algorithm: Algorithm) -> None:
        self.data, self.rows = data, weighted_split(data, algorithm)
        pruning_set = self.rows.validation if algorithm.holdout.sampling is Sampling.WEKA else None
        self.builder = TreeBuilder.of(self.rows.training, algorithm.without_pruning(), pruning_set)
        self.tree = self.builder.tree
        self.boards = Scoreboards(self.tree, self.builder.table)
        self.alpha_paths: dict[str, AlphaPath] = {}  # by cost, for every α that the user tries
        self._steps: list[TreeStep] = []

    @property
    def roles(self) -> dict[str, Dataset]:
        """The rows of each role. The training rows are as the tree prepared them."""
        return self.rows.by_role() | {"training": self.tree.data}

    def steps(self) -> list[TreeStep]:
        """Grow the whole tree, and return every step but the candidates'."""
        # Not a cached_property, whose one lock in Python 3.11 would hold up every other visitor.
        if not self._steps:
            self.builder.finish()
            with collector_paused():
                self._steps = list(self.builder.steps(Detail.NODE))
        return self._steps


class Training:
    """A grown tree, and its pruning by one algorithm. Nothing is done until steps are taken."""

    def __init__(
        self, grown: GrownTree, algorithm: Algorithm, progress: Progress = no_progress
    ) -> None:
        self.grown, self.algorithm, self._progress = grown, algorithm, progress
        self.pruned = PrunedTree(grown.tree)
        self.pruners = convention_pruners(algorithm)
        if not isinstance(algorithm.pruner, NoPruning):
            self.pruners.append(algorithm.pruner)
        self.last_pruner_from = 0  # the first step of the last pruner
        self.chosen_stage: int | None = None  # of `alpha_path`, if cross-validation chose α

    @classmethod
    def of(cls, data: Dataset, algorithm: Algorithm) -> "Training":
        return cls(GrownTree(data, algorithm), algorithm)

    def steps(self, detail: Detail = Detail.CANDIDATE) -> Iterator[TreeStep]:
        yield from self.grown.builder.steps(detail)
        yield from self.pruning_steps()

    def pruning_steps(self) -> Iterator[TreeStep]:
        """Every step that follows growth, down to the one that says that the tree is done."""
        number = self.grown.builder.n_steps
        if self.pruners:
            yield TreeStep(number, StepKind.GROWN, self.pruned.root)
            number += 1
        for pruner in self.pruners:
            self.last_pruner_from = number
            n_cuts = self._choose_alpha(pruner)
            for verdict in pruner.verdicts(self.pruned, self.grown.rows.validation):
                self.pruned.apply(verdict, number, pruner.top_down)
                yield TreeStep(number, verdict.kind, verdict.node, pruner=pruner, verdict=verdict)
                number += 1
            if n_cuts is not None:
                self.pruned.go_back(self.last_pruner_from + n_cuts, number)
        yield TreeStep(number, StepKind.DONE, self.pruned.root)

    def _choose_alpha(self, pruner: Pruner) -> int | None:
        """If α is left to cross-validation, how many cuts give the tree that it chooses."""
        if not isinstance(pruner, CostComplexity) or pruner.ccp_alpha is not None:
            return None
        path, curve = self.alpha_path
        if not curve:
            return None
        self.chosen_stage = curve.choose(pruner.rule)
        return sum(len(stage.cuts) for stage in path[: self.chosen_stage + 1])

    @property
    def alpha_path(self) -> AlphaPath:
        """Of cost-complexity pruning. It is cross-validated when first asked for."""
        pruner, paths = self.algorithm.pruner, self.grown.alpha_paths
        assert isinstance(pruner, CostComplexity)
        if pruner.cost not in paths:
            start = self.pruned.before(self.last_pruner_from)
            train = without_test_rows(self.grown.data, self.algorithm.holdout)
            paths[pruner.cost] = alpha_path(
                start, train, self.algorithm, pruner.cost, self._progress
            )
        return paths[pruner.cost]

    def tree_at(self, step: TreeStep) -> Tree:
        """The finished tree at the last step, and the grown one at any other."""
        return self.pruned.tree() if step.kind is StepKind.DONE else self.grown.tree

    def check_forced_splits(self) -> None:
        """Refuse a forced split that the grown tree had no place for."""
        if not self.algorithm.forces:
            return
        made = {node.address() for node in self.grown.tree.root.walk() if node.forced}
        for force in self.algorithm.forces:
            if force.path not in made and not force.imported:
                column = self.pruned.data.features[force.column].name
                path = ".".join(map(str, force.path)) or "root"
                raise Refusal("option.force_unmet", column=column, path=path)

    def finish(self) -> Tree:
        """Take all the steps, and return the finished tree."""
        tree = self.grown.builder.finish()
        if not self.pruners:
            return tree
        with collector_paused():
            for _ in self.pruning_steps():
                pass
            return self.pruned.tree()
