"""Steps as plain values, for JSON."""

from typing import Any

from dtree_core.explain.names import Names
from dtree_core.trees.builder import Kind, Step
from dtree_core.trees.scoreboard import Scoreboards
from dtree_core.trees.splits import BySubset, ByThreshold, Split
from dtree_core.trees.tree import Node


def split_record(split: Split | None, names: Names) -> dict[str, Any]:
    fields: dict[str, Any] = {
        "column": names.column(split) if split else None,
        "threshold": split.threshold if isinstance(split, ByThreshold) else None,
    }
    if isinstance(split, BySubset):
        labels = names.data.features[split.column].labels or ()
        fields["subsets"] = [[labels[code] for code in group] for group in split.groups]
    return fields


def _node_record(node: Node, names: Names) -> dict[str, Any]:
    fields: dict[str, Any] = {
        "parent": node.parent.id if node.parent else None,
        "branch": names.node(node, most=None) if node.parent else None,
        "depth": node.depth,
        "rows": node.weight,
    }
    if classes := names.data.classes:
        return fields | {"counts": dict(zip(classes, node.tally.tolist(), strict=True))}
    return fields | {"mean": node.voters.mean}


def record(step: Step, boards: Scoreboards, names: Names) -> dict[str, Any]:
    node = step.node
    fields: dict[str, Any] = {"step": step.number, "kind": str(step.kind), "node": node.id}
    if step.candidate is not None:
        board = boards.at(node)
        candidate = board.candidates[step.candidate]
        if step.part is not None:
            candidate = board.alternatives(step.candidate)[step.part]
        fields |= {"part": step.part, **split_record(candidate.split, names)}
        fields |= {**candidate.measures, "allowed": candidate.allowed}
    elif step.kind is Kind.SPLIT:
        ties = boards.at(node).ties
        fields |= split_record(node.split, names)
        fields["ties"] = [split_record(tie.split, names) for tie in ties] if ties[1:] else []
    elif step.kind is Kind.DONE:
        fields["leaves"] = len(names.tree.leaves())
    else:
        fields |= _node_record(node, names)
    if step.kind is Kind.LEAF:
        prediction = names.prediction(node) if names.data.classes else node.voters.mean
        fields |= {"prediction": prediction, "reason": str(node.reason)}
    return fields
