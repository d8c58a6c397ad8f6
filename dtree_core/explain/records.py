"""Steps as plain values, for JSON."""

import math
from typing import Any

from dtree_core.explain.names import Names
from dtree_core.explain.steps import StepExplainer
from dtree_core.trees.nodes import Node
from dtree_core.trees.splits import ByMembership, BySubset, ByThreshold, Split, line_of
from dtree_core.trees.steps import StepKind, TreeStep


def split_record(split: Split | None, names: Names) -> dict[str, Any]:
    fields: dict[str, Any] = {
        "column": names.column(split) if split else None,
        "threshold": None,
    }
    if isinstance(split, ByThreshold) and math.isfinite(split.threshold):
        fields["threshold"] = split.threshold
        if levels := names.levels(split):
            fields["level"] = levels[int(split.limit)]
    if line := line_of(split):
        fields["weights"] = {names.data.features[i].name: w for i, w in zip(*line, strict=True)}
    if isinstance(split, ByMembership):
        fields["corners"] = list(split.corners)
    if split and split.fallback:
        fields["gaps_branch"] = split.fallback.branch
    if isinstance(split, BySubset):
        labels = names.data.features[split.column].labels or ()
        fields["subsets"] = [[labels[code] for code in group] for group in split.groups]
    return fields


def _node_record(node: Node, names: Names) -> dict[str, Any]:
    fields: dict[str, Any] = {
        "parent": node.parent.id if node.parent else None,
        "branch": names.node(node, most=None) if node.parent else None,
        "depth": node.depth,
        "rows": node.size,
        "weight": node.weight,
    }
    if classes := names.data.classes:
        return fields | {"counts": dict(zip(classes, node.tally.tolist(), strict=True))}
    return fields | {"mean": node.prediction_node.mean}


def record(step: TreeStep, explainer: StepExplainer) -> dict[str, Any]:
    node, boards, names = step.node, explainer.boards, explainer.names
    fields: dict[str, Any] = {"step": step.number, "kind": str(step.kind), "node": node.id}
    if step.candidate is not None:
        board = boards.at(node)
        candidate = board.candidates[step.candidate]
        if step.part is not None:
            candidate = board.alternatives(step.candidate)[step.part]
        fields |= {"part": step.part, **split_record(candidate.split, names)}
        fields |= {
            **candidate.measures,
            "allowed": candidate.allowed
            and bool(board.feature_scores.allowed[candidate.split.column]),
        }
    elif step.kind is StepKind.SPLIT:
        ties = boards.at(node).ties
        fields |= split_record(node.split, names)
        fields["ties"] = [split_record(tie.split, names) for tie in ties] if len(ties) > 1 else []
        fields["forced"] = node.forced
    elif step.pruner and (verdict := step.verdict):
        fields |= {"method": step.pruner.name, "as_leaf": verdict.as_leaf}
        fields |= {"as_subtree": verdict.as_subtree, "leaves": verdict.leaves}
        fields |= verdict.further_fields()
    elif step.is_whole_tree:
        tree = explainer.training.tree_at(step)
        fields["leaves"] = tree.n_leaves
    else:
        fields |= _node_record(node, names)
    if step.kind is StepKind.LEAF:
        prediction = names.prediction(node) if names.data.classes else node.prediction_node.mean
        fields |= {"prediction": prediction, "reason": str(node.reason)}
    return fields
