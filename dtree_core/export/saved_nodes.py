"""The nodes of a saved file: a flat list, parents first. Reading raises on any that do not fit."""

import math
from typing import Any

import numpy as np

from dtree_core.data.dataset import Dataset
from dtree_core.trees.splits import BySubset, ByThreshold, ByValue, Fallback, Split, Surrogate
from dtree_core.trees.tree import Node, Reason

Json = dict[str, Any]
_BOUNDS = ("threshold", "limit", "below", "above")


def _write_split(split: Split) -> Json:
    fields: Json = {"column": split.column, "kind": "value"}
    if isinstance(split, ByThreshold):
        fields |= {"kind": "threshold"} | {
            k: x if math.isfinite(x := getattr(split, k)) else None for k in _BOUNDS
        }
    elif isinstance(split, BySubset):
        fields |= {"kind": "subset", "groups": split.groups, "rest": split.rest}
    if gaps := split.fallback:
        others = [
            {"split": _write_split(s.split), "flipped": s.flipped, "agreement": s.agreement}
            for s in gaps.surrogates
        ]
        fields["gaps"] = {"branch": gaps.branch, "larger": gaps.larger, "surrogates": others}
    return fields


def write_nodes(root: Node) -> list[Json]:
    places = {node: place for place, node in enumerate(root.walk())}
    return [
        {
            "parent": places[node.parent] if node.parent else None,
            "rows": node.size,
            "tally": node.tally.tolist(),
            "mean": node.mean,
        }
        | (
            {"split": _write_split(node.split), "forced": node.forced}
            if node.split
            else {"reason": node.reason}
        )
        for node in places
    ]


def _check(holds: object) -> None:
    if not holds:
        raise ValueError


def _place(x: object, n: int) -> int:
    _check(isinstance(x, int))
    return range(n).index(x)  # type: ignore[arg-type]


def _read_split(fields: Json, data: Dataset) -> Split:
    column = _place(fields["column"], len(data.features))
    n_values, fallback = len(data.features[column].labels or ()), None
    _check((fields["kind"] == "threshold") == data.features[column].numeric)
    if gaps := fields.get("gaps"):
        others = tuple(
            Surrogate(
                _read_split(s["split"] | {"gaps": None}, data),
                bool(s["flipped"]),
                float(s["agreement"]),
            )
            for s in gaps["surrogates"]
        )
        _check(fields["kind"] != "value" and all(other.split.n_branches == 2 for other in others))
        fallback = Fallback(
            None if gaps["branch"] is None else _place(gaps["branch"], 2),
            others,
            bool(gaps["larger"]),
        )
    if fields["kind"] == "threshold":
        threshold, limit, below, above = (
            math.inf if fields[k] is None else float(fields[k]) for k in _BOUNDS
        )
        _check(below <= limit and threshold <= above + abs(above) * 1e-6)
        return ByThreshold(column, threshold, limit, below, above, fallback)
    if fields["kind"] == "value":
        return ByValue(column, n_values)
    left, right = (tuple(_place(code, n_values) for code in group) for group in fields["groups"])
    _check(fields["kind"] == "subset" and left)
    return BySubset(column, (left, right), bool(fields["rest"]), fallback)


def read_nodes(saved: list[Json], data: Dataset) -> Node:
    nodes: list[Node] = []
    children: list[list[Node]] = []
    for fields in saved:
        place = _place(fields["parent"], len(nodes)) if nodes else None
        parent, siblings = (None, []) if place is None else (nodes[place], children[place])
        tally = np.array(fields["tally"], np.float64).reshape(len(data.classes) or 3)
        size, mean = float(fields["rows"]), float(fields["mean"])
        _check(np.isfinite([*tally, size, mean]).all() and min(*tally, size) >= 0)
        weight = float(tally.sum() if data.classes else tally[0])
        node = Node(
            parent, len(siblings), parent.depth + 1 if parent else 0, tally, weight, size, mean
        )
        own: list[Node] = []
        node.id, node.children = len(nodes), own
        if "split" in fields:
            node.split, node.forced = _read_split(fields["split"], data), bool(fields["forced"])
        else:
            node.reason = Reason(fields["reason"])
        siblings.append(node)
        nodes.append(node)
        children.append(own)
    for node in nodes:
        _check(len(node.children) == (node.split.n_branches if node.split else 0))
        _check(not node.split or any(child.weight for child in node.children))
    _check(nodes[0].weight and nodes[0].size)
    return nodes[0]
