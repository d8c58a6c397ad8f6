"""The saved file: one JSON object, which docs/saved-trees.md describes."""

import json
import math
from dataclasses import asdict, replace
from typing import Any

import numpy as np
import pyarrow as pa

from dtree_core.analysis.fitted import Fitted
from dtree_core.data.dataset import Column, Dataset, Recipe, Replay
from dtree_core.data.notes import Refusal
from dtree_core.data.recipes import Bins, Ordered, TargetEncoded
from dtree_core.data.replays import Edges, Levels, Means, Same
from dtree_core.data.table import Field, Table
from dtree_core.export.saved_nodes import read_nodes, write_nodes
from dtree_core.trees.algorithm import Force
from dtree_core.trees.options import Options
from dtree_core.trees.tree import Tree

FORMAT, VERSION = "dtree-lab", 1
Json = dict[str, Any]
_NO_ROWS = np.zeros(0)


def _write_feature(column: Column, recipe: Recipe | None, replay: Replay) -> Json:
    fields: Json = {"name": column.name, "labels": column.labels}
    if isinstance(replay, Edges):
        return fields | {"preparation": "bins", "rule": str(recipe), **asdict(replay)}
    if isinstance(replay, Means):
        return fields | {"preparation": "target-encoded", **asdict(replay)}
    return fields | {"preparation": "ordinal" if isinstance(replay, Levels) else None}


def _column(fields: Json) -> Column:
    labels = fields["labels"]
    if not all(isinstance(text, str) for text in [fields["name"], *(labels or ())]):
        raise TypeError
    return Column(fields["name"], _NO_ROWS, None if labels is None else tuple(labels))


def _read_feature(fields: Json) -> tuple[Column, Recipe | None, Replay]:
    column = _column(fields)
    match fields["preparation"], column.numeric:
        case None, _:
            return column, None, Same()
        case "ordinal", False:
            return column, Ordered(), Levels()
        case "bins", True:
            return (
                column,
                Bins.read(fields["rule"], column.name),
                Edges(sorted(map(float, fields["edges"]))),
            )
        case "target-encoded", False if {len(x) for x in fields["means"].values()} == {
            len(column.codes())
        }:
            return (
                column,
                TargetEncoded(),
                Means({name: list(map(float, x)) for name, x in fields["means"].items()}),
            )
    raise ValueError


def _write_table(table: Table) -> Json:
    columns = [
        {"name": f.name, "type": f.declared, "order": f.order, "cells": f.texts().to_pylist()}
        for f in table.fields
    ]
    return {"decimal": table.decimal, "decimal_known": table.decimal_known, "columns": columns}


def _read_table(fields: Json) -> Table:
    columns = [
        Field(
            str(c["name"]),
            pa.array(c["cells"], pa.string()).fill_null(""),
            c["type"],
            tuple(c["order"]),
        )
        for c in fields["columns"]
    ]
    (n,) = {len(column.cells) for column in columns}
    decimal = {".": ".", ",": ","}[fields["decimal"]]
    return Table(
        tuple(columns),
        np.arange(1, n + 1),
        decimal=decimal,
        decimal_known=bool(fields["decimal_known"]),
    )


def dumps(fitted: Fitted, with_table: bool = False) -> str:
    tree, data = fitted.tree, fitted.template
    recipes = data.recipes or [None] * len(data.features)
    replays = [replay for _, replay in tree.data.replays] or [Same()] * len(data.features)
    settings: Json = fitted.options.given() | {
        "class_weight": tree.algorithm.class_weight,
        "force": None,
    }
    for name in ("validation_rows", "test_rows"):
        if not isinstance(rows := settings.get(name, ""), str):
            settings[name] = ", ".join(map(str, rows))
    saved = {
        "format": FORMAT,
        "version": VERSION,
        "target": {"name": data.target.name, "labels": data.target.labels},
        "features": list(map(_write_feature, data.features, recipes, replays)),
        "weight_column": data.weight_column,
        "keep_case": data.spelling[0],
        "gap_markers": sorted(data.spelling[1]),
        "fills": tree.data.fills and [None if math.isnan(x) else x for x in tree.data.fills],
        "settings": {name: value for name, value in settings.items() if value is not None},
        "forced": [force._asdict() for force in tree.algorithm.forces],
        "nodes": write_nodes(tree.root),
        "table": _write_table(fitted.table) if with_table and fitted.table else None,
    }
    return json.dumps(saved, ensure_ascii=False, allow_nan=False, default=lambda x: x.item()) + "\n"


def _read(saved: Json) -> Fitted:
    columns, recipes, replays = zip(*map(_read_feature, saved["features"]), strict=True)
    spelling = bool(saved["keep_case"]), frozenset(map(str, saved["gap_markers"]))
    data = template = Dataset(
        columns,
        _column(saved["target"]),
        Column("#", _NO_ROWS),
        weights=_NO_ROWS if saved["weight_column"] or "class_weight" in saved["settings"] else None,
        weight_column=saved["weight_column"],
        spelling=spelling,
        recipes=recipes if any(recipes) else (),
    )
    if any(recipes):
        data = replace(data, recipes=(), replays=tuple(zip(columns, replays, strict=True)))
        data = replace(data, features=tuple(replace(c, cooked=True) for c in data.replay(columns)))
    if saved["fills"]:
        pairs = zip(data.features, saved["fills"], strict=True)
        data = replace(data, fills=tuple(math.nan if x is None else float(x) for _, x in pairs))

    settings: Json = {
        name: tuple(x) if isinstance(x, list) else x for name, x in saved["settings"].items()
    }
    forces = tuple(
        Force(
            tuple(f["path"]),
            f["column"],
            tuple(f["cut"]) if isinstance(f["cut"], list) else f["cut"],
        )
        for f in saved["forced"]
    )
    options = Options(**settings, force=forces or None)
    algorithm = replace(
        options, prune=options.method, validation_rows=None, test_rows=None
    ).resolve(template)
    fitted = Fitted(Tree(data, algorithm, read_nodes(saved["nodes"], data)), options, template)
    if not saved["table"]:
        return fitted
    table = fitted.spelled(_read_table(saved["table"]))
    if not {c.name for c in (*columns, data.target)} | {data.weight_column} <= {*table.names, None}:
        raise ValueError
    return replace(fitted, table=table)


def loads(content: bytes | str) -> Fitted:
    try:
        saved = json.loads(content)
    except (ValueError, RecursionError):
        raise Refusal("saved.not_json") from None
    if not isinstance(saved, dict) or saved.get("format") != FORMAT:
        raise Refusal("saved.not_a_tree")
    if isinstance(version := saved.get("version"), int) and version > VERSION:
        raise Refusal("saved.newer", version=version, known=VERSION)
    try:
        if version != VERSION:
            raise ValueError
        return _read(saved)
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError):
        raise Refusal("saved.damaged") from None
