"""The nodes of a saved file: a flat list, parents first. Reading raises on any that do not fit."""

import math
from typing import Any

import numpy as np

from dtree_core.data.dataset import Dataset
from dtree_core.trees.nodes import Node
from dtree_core.trees.reasons import LeafReason
from dtree_core.trees.splits import (
    ByMembership,
    BySubset,
    ByThreshold,
    ByValue,
    Fallback,
    ObliqueLine,
    Split,
    Surrogate,
)

Json = dict[str, Any]
ROUNDING = 1e-6  # relative: more than sums, or single precision, can be off by
_BOUNDS = ("threshold", "limit", "below", "above")


def _write_split(split: Split) -> Json:
    fields: Json = {"column": split.column, "kind": "value"}
    if isinstance(split, ByThreshold):
        fields |= {"kind": "threshold"} | {
            k: x if math.isfinite(x := getattr(split, k)) else None for k in _BOUNDS
        }
        fields |= {"kind": "oblique", **split.line._asdict()} if split.line else {}
    elif isinstance(split, ByMembership):
        fields |= {"kind": "fuzzy", "corners": split.corners}
    elif isinstance(split, BySubset):
        fields |= {"kind": "subset", "groups": split.groups, "rest": split.rest}
    elif split.listed:
        fields["values"] = split.listed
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
            "rows": float(node.size),
            "weight": float(node.weight),
            "tally": node.tally.astype(float).tolist(),
            "mean": float(node.mean),
        }
        | (
            {"split": _write_split(node.split), "forced": node.forced}
            if node.split
            else {"reason": node.reason}
        )
        | ({"no_gaps": True} if node.split and not node.had_missing else {})
        for node in places
    ]


def check(holds: object) -> None:
    if not holds:
        raise ValueError


def place_in(x: object, n: int) -> int:
    check(isinstance(x, int))
    return range(n).index(x)  # type: ignore[arg-type]


def _read_line(fields: Json, data: Dataset) -> ObliqueLine:
    columns = tuple(place_in(column, len(data.features)) for column in fields["columns"])
    check(len(fields["weights"]) == len(columns) > 0)
    check(all(data.features[column].numeric for column in columns))
    return ObliqueLine(columns, tuple(map(float, fields["weights"])))


def _read_split(fields: Json, data: Dataset) -> Split:
    line = _read_line(fields, data) if fields["kind"] == "oblique" else None
    column = len(data.features) if line else place_in(fields["column"], len(data.features))
    n_values, fallback = 0 if line else len(data.features[column].codes()), None
    check(line or (fields["kind"] in ("threshold", "fuzzy")) == data.features[column].numeric)
    if gaps := fields.get("gaps"):
        others = tuple(
            Surrogate(
                _read_split(s["split"] | {"gaps": None}, data),
                bool(s["flipped"]),
                float(s["agreement"]),
            )
            for s in gaps["surrogates"]
        )
        check(fields["kind"] != "value" and all(other.split.n_branches == 2 for other in others))
        fallback = Fallback(
            None if gaps["branch"] is None else place_in(gaps["branch"], 2),
            others,
            bool(gaps["larger"]),
        )
    if fields["kind"] == "fuzzy":
        corners = tuple(map(float, fields["corners"]))
        check(len(corners) in (2, 4) and list(corners) == sorted(corners) and not fallback)
        return ByMembership(column, corners)
    if fields["kind"] == "threshold" or line:
        threshold, limit, below, above = (
            math.inf if fields[k] is None else float(fields[k]) for k in _BOUNDS
        )
        check(below <= limit and (limit < above or limit == math.inf))
        check(math.isclose(threshold, limit, rel_tol=ROUNDING, abs_tol=2 * ROUNDING))
        return ByThreshold(column, threshold, limit, below, above, fallback, line)
    if fields["kind"] == "value":
        listed = tuple(place_in(code, n_values) for code in fields.get("values", ()))
        check(list(listed) == sorted(set(listed)) and len(listed) < n_values)
        return ByValue(column, n_values, listed=listed)
    left, right = (tuple(place_in(code, n_values) for code in group) for group in fields["groups"])
    check(fields["kind"] == "subset" and left and len({*left, *right}) == len(left + right))
    return BySubset(column, (left, right), bool(fields["rest"]), fallback)


def _check_sums(node: Node, n_weights: int) -> None:
    """The children hold their parent's rows, but for any that a gap leaves at the parent."""
    assert node.split
    left = (node.tally - sum(child.tally for child in node.children))[:n_weights] / node.weight
    may_stay = node.split.fallback and node.split.fallback.branch is None
    check(left.min() > -ROUNDING and (may_stay or left.max() < ROUNDING))
    check(any(child.weight for child in node.children))


def read_nodes(saved: list[Json], data: Dataset) -> Node:
    nodes: list[Node] = []
    children: list[list[Node]] = []
    for fields in saved:
        place = place_in(fields["parent"], len(nodes)) if nodes else None
        parent, siblings = (None, []) if place is None else (nodes[place], children[place])
        tally = np.array(fields["tally"], np.float64).reshape(len(data.classes) or 3)
        size, mean = float(fields["rows"]), float(fields["mean"])
        check(np.isfinite([*tally, size, mean]).all() and size >= 0)
        check(min(tally if data.classes else tally[:1]) >= 0)
        weight = float(fields["weight"])
        check(math.isclose(weight, tally.sum() if data.classes else tally[0], rel_tol=1e-9))
        node = Node(
            parent, len(siblings), parent.depth + 1 if parent else 0, tally, weight, size, mean
        )
        own: list[Node] = []
        node.id, node.children = len(nodes), own
        if "split" in fields:
            node.split, node.forced = _read_split(fields["split"], data), bool(fields["forced"])
            node.had_missing = not fields.get("no_gaps")
        else:
            node.reason = LeafReason(fields["reason"])
        siblings.append(node)
        nodes.append(node)
        children.append(own)
    for node in nodes:
        check(len(node.children) == (node.split.n_branches if node.split else 0))
        if node.split:
            check(node.weight)
            _check_sums(node, len(data.classes) or 1)
    check(len({node.split.fallback is None for node in nodes if node.split}) < 2)
    check(nodes[0].weight and nodes[0].size)
    return nodes[0]
