"""Learning a tree from start to end: growth, then each pruning pass, as one run of steps."""

from collections import deque
from collections.abc import Hashable, Iterator
from dataclasses import replace
from typing import NamedTuple

from dtree_core.analysis.cross_validation import Curve, alpha_curve
from dtree_core.analysis.holdout import split_rows, weighed_like
from dtree_core.analysis.validation import pre_pruning, reduced_error
from dtree_core.data.dataset import Dataset
from dtree_core.data.notes import Refusal
from dtree_core.trees.algorithm import Algorithm, Pruning
from dtree_core.trees.growth import Growth
from dtree_core.trees.nodes import collector_paused
from dtree_core.trees.pacing import Progress
from dtree_core.trees.pruning.cost_complexity import Stage, cost_complexity, stages, weakest_links
from dtree_core.trees.pruning.draft import Draft
from dtree_core.trees.pruning.passes import own_passes
from dtree_core.trees.pruning.pessimistic import pessimistic
from dtree_core.trees.scoreboard import Scoreboards
from dtree_core.trees.steps import Detail, Kind, Step, Verdict
from dtree_core.trees.tree import Tree


class Study:
    """A tree grown once on its training rows, which can then be pruned in any number of ways."""

    def __init__(self, data: Dataset, algorithm: Algorithm) -> None:
        self.training, *held = split_rows(data, algorithm.holdout)
        self.validation, self.test = (
            rows and weighed_like(rows, self.training, algorithm) for rows in held
        )
        self.growth = Growth.of(self.training, replace(algorithm, pruning=Pruning()))
        self.boards = Scoreboards(self.growth.tree, self.growth.table)
        self.paths: dict[Hashable, AlphaPath] = {}
        self._steps: list[Step] = []

    @property
    def roles(self) -> dict[str, Dataset]:
        roles = {
            "training": self.growth.tree.data,
            "validation": self.validation,
            "test": self.test,
        }
        return {role: rows for role, rows in roles.items() if rows}

    @property
    def steps(self) -> list[Step]:
        return self.grown()._steps

    def grown(self) -> "Study":
        """Grow it whole, and keep every step but the candidates'."""
        # Not a cached_property, whose one lock in Python 3.11 would hold up every other visitor.
        if not self._steps:
            self.growth.finish()
            with collector_paused():
                self._steps = list(self.growth.steps(Detail.NODE))
        return self


class AlphaPath(NamedTuple):
    stages: list[Stage]
    curve: Curve | None  # unless there is only one stage


class Learning:
    def __init__(
        self, study: Study, algorithm: Algorithm, progress: Progress | None = None
    ) -> None:
        self.study, self.growth, self.algorithm = study, study.growth, algorithm
        self.draft, self._progress = Draft(self.growth.tree), progress
        method = algorithm.pruning.method
        self.passes = own_passes(self.draft) | ({} if method == "none" else {method: self._prune()})
        self.begun = 0  # the first step of the method that was asked for
        self.chosen: int | None = None  # the stage, if cross-validation chose one

    def steps(self, detail: Detail = Detail.CANDIDATE) -> Iterator[Step]:
        yield from self.growth.steps(detail)
        yield from self.pruning_steps()

    def pruning_steps(self) -> Iterator[Step]:
        """All that follows growth."""
        number = self.growth.n_steps
        if self.passes:
            yield Step(number, Kind.GROWN, self.draft.root)
            number += 1
        for name, verdicts in self.passes.items():
            self.begun = number
            for verdict in verdicts:
                self.draft.apply(verdict, number)
                yield Step(number, verdict.kind, verdict.node, verdict=verdict)
                number += 1
            if name == "cost-complexity" and self.chosen is not None:
                n_cuts = sum(len(stage.cuts) for stage in self.path.stages[: self.chosen + 1])
                self.draft.go_back(self.begun + n_cuts, number)
        yield Step(number, Kind.DONE, self.draft.root)

    @property
    def path(self) -> AlphaPath:
        """The cost-complexity path, cross-validated."""
        cost, paths = self.algorithm.pruning.cost, self.study.paths
        if cost not in paths:
            path = stages(self.draft.before(self.begun), cost)
            training, progress = self.study.training, self._progress
            curve = alpha_curve(training, self.algorithm, path, progress) if path[1:] else None
            paths[cost] = AlphaPath(path, curve)
        return paths[cost]

    def check_forces(self) -> None:
        """Refuse a forced split that the grown tree had no place for."""
        if self.algorithm.forces:
            met = {node.address() for node in self.growth.tree.root.walk() if node.forced}
            for force in self.algorithm.forces:
                if force.path not in met:
                    column = self.draft.data.features[force.column].name
                    path = ".".join(map(str, force.path)) or "root"
                    raise Refusal("option.force_unmet", column=column, path=path)

    def _prune(self) -> Iterator[Verdict]:
        pruning, draft, held = self.algorithm.pruning, self.draft, self.study.validation
        if pruning.method == "pessimistic":
            yield from pessimistic(draft, pruning.confidence, pruning.raising)
        elif held and pruning.method == "reduced-error":
            yield from reduced_error(draft, held, pruning.strict)
        elif held:
            yield from pre_pruning(draft, held)
        elif pruning.alpha:
            yield from cost_complexity(draft, pruning.cost, pruning.alpha)
        elif pruning.alpha is None and (curve := self.path.curve):
            self.chosen = curve.choose(pruning.rule)
            yield from weakest_links(draft, pruning.cost)

    def finish(self) -> Tree:
        """The finished tree, with nobody watching."""
        grown = self.growth.finish()
        if not self.passes:
            return grown
        with collector_paused():
            deque(self.pruning_steps(), maxlen=0)
            return self.draft.tree()
