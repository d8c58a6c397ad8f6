"""Learning a tree from start to end: growth, then each pruning pass, as one run of steps."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

from dtree_core.data.dataset import Dataset
from dtree_core.data.notes import Refusal
from dtree_core.trees.algorithm import Algorithm
from dtree_core.trees.builder import Growth
from dtree_core.trees.pruning.cost_complexity import cost_complexity
from dtree_core.trees.pruning.draft import Draft
from dtree_core.trees.pruning.pessimistic import pessimistic
from dtree_core.trees.pruning.training_errors import collapse, complexity
from dtree_core.trees.steps import Detail, Kind, Step, Verdict
from dtree_core.trees.tree import Tree


class Learning:
    def __init__(self, data: Dataset, algorithm: Algorithm, look_ahead: bool = False) -> None:
        self.growth = Growth(data, algorithm, look_ahead)
        self.algorithm, self.draft = algorithm, Draft(self.growth.tree)
        pruning = algorithm.pruning
        self.passes = ["collapse"] * algorithm.rules.collapse + ["cp"] * (
            algorithm.limits.cp is not None
        )
        self.passes += [pruning.method] * (pruning.method != "none")

    def steps(self, detail: Detail = Detail.CANDIDATE) -> Iterator[Step]:
        yield from self.growth.steps(detail)
        number = self.growth.n_steps
        if self.passes:
            yield Step(number, Kind.GROWN, self.draft.root)
            number += 1
        for name in self.passes:
            for verdict in self._verdicts(name):
                self.draft.apply(verdict, number)
                yield Step(number, verdict.kind, verdict.node, verdict=verdict)
                number += 1
        yield Step(number, Kind.DONE, self.draft.root)

    def check_forces(self) -> None:
        """Refuse a forced split that the grown tree had no place for."""
        if self.algorithm.forces:
            met = {node.address() for node in self.growth.tree.root.walk() if node.forced}
            for force in self.algorithm.forces:
                if force.path not in met:
                    column = self.draft.data.features[force.column].name
                    path = ".".join(map(str, force.path)) or "root"
                    raise Refusal("option.force_unmet", column=column, path=path)

    def _verdicts(self, name: str) -> Iterator[Verdict]:
        pruning, draft = self.algorithm.pruning, self.draft
        if name == "collapse":
            return collapse(draft)
        if name == "cp":
            return complexity(draft, self.algorithm.limits.cp or 0.0)
        if name == "pessimistic":
            return pessimistic(draft, pruning.confidence, pruning.raising)
        return cost_complexity(draft, pruning.alpha) if pruning.alpha else iter(())


def learn(data: Dataset, algorithm: Algorithm) -> Tree:
    """The finished tree."""
    with collector_paused():
        learning = Learning(data, algorithm, look_ahead=True)
        for _ in learning.steps(Detail.NONE):
            pass
        learning.check_forces()
        return learning.draft.tree()


@contextmanager
def collector_paused() -> Iterator[None]:
    """Nodes are made to be kept, and searching them for garbage takes a third of the time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
