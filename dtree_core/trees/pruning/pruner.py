"""The base classes of every pruning method, and of its decisions."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from dtree_core.data.dataset import Dataset

if TYPE_CHECKING:  # a tree holds its algorithm, which holds a pruner
    from dtree_core.trees.nodes import Node
    from dtree_core.trees.pruning.pruned_tree import PrunedTree
    from dtree_core.trees.steps import StepKind


@dataclass(slots=True)
class Verdict:
    """A pruner's decision on the subtree under one node. Costs are in the pruner's own units."""

    kind: "StepKind"  # KEEP, CUT or RAISE
    node: "Node"
    as_leaf: float  # the cost if the subtree is replaced by a leaf
    as_subtree: float  # the cost if it is kept
    leaves: int  # of the subtree

    @property
    def raised(self) -> "Node | None":
        """If the kind is RAISE, the subtree that takes the node's place."""
        return None

    def further_fields(self) -> dict[str, Any]:
        """What `dtree steps --json` prints besides the fields above."""
        return {}


@dataclass(frozen=True)
class Pruner(ABC):
    """A pruning method with its settings. Each field is filled from the option of the same name."""

    name: ClassVar[str]  # as in `--prune`, and in the catalogues
    needs_validation: ClassVar[bool] = False  # rows are held out for it
    needs_classes: ClassVar[bool] = False  # it cannot prune a regression tree
    top_down: ClassVar[bool] = False  # it starts from one leaf, and KEEP makes a split

    @abstractmethod
    def verdicts(self, pruned: "PrunedTree", validation: Dataset | None) -> Iterator[Verdict]:
        """Decide on one subtree at a time.

        The caller applies each verdict to `pruned` before it asks for the next.
        """


@dataclass(frozen=True)
class NoPruning(Pruner):
    name = "none"

    def verdicts(self, pruned: "PrunedTree", validation: Dataset | None) -> Iterator[Verdict]:
        return iter(())
