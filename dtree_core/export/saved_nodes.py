"""The nodes of a saved file: a flat list, parents first. Reading raises on any that do not fit."""

import math
from typing import Any

import numpy as np

from dtree_core.data.dataset import Dataset
from dtree_core.trees import splits
from dtree_core.trees.nodes import Node
from dtree_core.trees.reasons import LeafReason
from dtree_core.trees.splits import ByMembership, BySubset, ByThreshold, ByValue, Fallback, Split

Json = dict[str, Any]
ROUNDING = 1e-6  # relative: more than sums, or single precision, can be off by
_BOUNDS = ("threshold", "limit", "below", "above")


def _write_split(split: Split) -> Json:
    fields: Json = {"column": split.column, "kind": "value"}
    if isinstance(split, ByThreshold):
        fields["kind"] = "oblique" if split.line else "threshold"
        for name in _BOUNDS:
            bound = getattr(split, name)
            fields[name] = bound if math.isfinite(bound) else None
        if split.line:
            fields |= split.line._asdict()
    elif isinstance(split, ByMembership):
        fields |= {"kind": "fuzzy", "corners": split.corners}
    elif isinstance(split, BySubset):
        fields |= {"kind": "subset", "groups": split.groups, "rest": split.rest}
    elif split.listed:
        fields["values"] = split.listed
    if split.fallback:
        others = [
            {"split": _write_split(s.split), "flipped": s.flipped, "agreement": s.agreement}
            for s in split.fallback.surrogates
        ]
        fields["gaps"] = {"branch": split.fallback.branch, "larger": split.fallback.larger}
        fields["gaps"]["surrogates"] = others
    return fields


def write_nodes(root: Node) -> list[Json]:
    places = {node: place for place, node in enumerate(root.walk())}
    return [_write_node(node, places[node.parent] if node.parent else None) for node in places]


def _write_node(node: Node, parent: int | None) -> Json:
    fields: Json = {"parent": parent, "rows": float(node.size), "weight": float(node.weight)}
    fields |= {"tally": node.tally.astype(float).tolist(), "mean": float(node.mean)}
    if not node.split:
        return fields | {"reason": node.reason}
    fields |= {"split": _write_split(node.split), "forced": node.forced}
    return fields if node.had_missing else fields | {"no_gaps": True}


def check(holds: object) -> None:
    if not holds:
        raise ValueError


def place_in(x: object, n: int) -> int:
    """Validate an index into n items."""
    check(isinstance(x, int))
    return range(n).index(x)  # type: ignore[arg-type]


def _read_line(fields: Json, data: Dataset) -> splits.ObliqueLine:
    columns = tuple(place_in(column, len(data.features)) for column in fields["columns"])
    check(len(fields["weights"]) == len(columns) > 0)
    check(all(data.features[column].numeric for column in columns))
    return splits.ObliqueLine(columns, tuple(map(float, fields["weights"])))


def _read_threshold(
    fields: Json, column: int, fallback: Fallback | None, line: splits.ObliqueLine | None
) -> ByThreshold:
    bounds = [math.inf if fields[name] is None else float(fields[name]) for name in _BOUNDS]
    threshold, limit, below, above = bounds
    check(below <= limit and (limit < above or limit == math.inf))
    check(math.isclose(threshold, limit, rel_tol=ROUNDING, abs_tol=2 * ROUNDING))
    return ByThreshold(column, threshold, limit, below, above, fallback, line)


def _read_fallback(fields: Json, data: Dataset) -> Fallback:
    surrogates = []
    for each in fields["surrogates"]:
        split = _read_split(each["split"] | {"gaps": None}, data)
        check(split.n_branches == 2)
        surrogates.append(splits.Surrogate(split, bool(each["flipped"]), float(each["agreement"])))
    branch = None if fields["branch"] is None else place_in(fields["branch"], 2)
    return Fallback(branch, tuple(surrogates), bool(fields["larger"]))


def _read_split(fields: Json, data: Dataset) -> Split:
    kind = fields["kind"]
    fallback = _read_fallback(fields["gaps"], data) if fields.get("gaps") else None
    check(not fallback or kind not in ("value", "fuzzy"))
    if kind == "oblique":
        return _read_threshold(fields, len(data.features), fallback, _read_line(fields, data))
    column = place_in(fields["column"], len(data.features))
    check((kind in ("threshold", "fuzzy")) == data.features[column].numeric)
    if kind == "threshold":
        return _read_threshold(fields, column, fallback, None)
    if kind == "fuzzy":
        corners = tuple(map(float, fields["corners"]))
        check(len(corners) in (2, 4) and list(corners) == sorted(corners))
        return ByMembership(column, corners)
    n_values = len(data.features[column].codes())
    if kind == "value":
        listed = tuple(place_in(code, n_values) for code in fields.get("values", ()))
        check(list(listed) == sorted(set(listed)) and len(listed) < n_values)
        return ByValue(column, n_values, listed=listed)
    left, right = (tuple(place_in(code, n_values) for code in group) for group in fields["groups"])
    check(kind == "subset" and left and len({*left, *right}) == len(left + right))
    return BySubset(column, (left, right), bool(fields["rest"]), fallback)


def _check_sums(node: Node, n_weights: int) -> None:
    """The children must hold their parent's rows, except any that a missing value keeps there."""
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
        depth = parent.depth + 1 if parent else 0
        node = Node(parent, len(siblings), depth, tally, weight, size, mean)
        children.append([])
        node.id, node.children = len(nodes), children[-1]
        if "split" in fields:
            node.split = _read_split(fields["split"], data)
            node.forced = bool(fields["forced"])
            node.had_missing = not fields.get("no_gaps")
        else:
            node.reason = LeafReason(fields["reason"])
        siblings.append(node)
        nodes.append(node)
    for node in nodes:
        check(len(node.children) == (node.split.n_branches if node.split else 0))
        if node.split:
            check(node.weight)
            _check_sums(node, len(data.classes) or 1)
    check(len({node.split.fallback is None for node in nodes if node.split}) < 2)
    check(nodes[0].weight and nodes[0].size)
    return nodes[0]
