"""The saved file: one JSON object, which docs/reference/saved-trees.md describes."""

import json
import math
import operator
from dataclasses import asdict, replace
from typing import Any, get_args

import numpy as np
import pyarrow as pa

from dtree_core.data.dataset import CellFormat, Column, Dataset, Preprocessor, Transform
from dtree_core.data.declarations import LARGEST_WHOLE
from dtree_core.data.notes import Refusal
from dtree_core.data.preprocessing.preprocessors import Bins, Ordered, TargetEncoded
from dtree_core.data.preprocessing.transforms import BinEdges, Identity, OrdinalCodes, TargetMeans
from dtree_core.data.table import ColumnKind, Field, Table
from dtree_core.explain.summary import alpha_text
from dtree_core.export.saved_nodes import Json, check, place_in, read_nodes, write_nodes
from dtree_core.training.fitted import Fitted
from dtree_core.trees.algorithm import Algorithm, ForcedSplit, Imported, Sampling
from dtree_core.trees.criteria import CRITERIA
from dtree_core.trees.ensembles import Ensemble, EnsembleSettings, resolve_ensemble
from dtree_core.trees.nodes import nodes_under
from dtree_core.trees.option_parsing import read_sets
from dtree_core.trees.options import DECLARED, Options
from dtree_core.trees.tree import Tree

FORMAT, VERSION = "dtree-lab", 3
SINCE_VERSION_3 = {"sampling", "xval", "cross_validate", "laplace"}
_NO_ROWS = np.zeros(0)


def _write_column(column: Column) -> Json:
    return {"name": column.name, "labels": column.labels, **asdict(column.format)}


def _write_feature(column: Column, preprocessor: Preprocessor | None, transform: Transform) -> Json:
    fields = _write_column(column)
    if isinstance(transform, BinEdges):
        return fields | {"preparation": "bins", "rule": str(preprocessor), "edges": transform.edges}
    if isinstance(transform, TargetMeans):
        encodings = [{"name": name, "means": means} for name, means in transform.means.items()]
        return fields | {"preparation": "target-encoded", "encodings": encodings}
    return fields | {"preparation": "ordinal" if isinstance(transform, OrdinalCodes) else None}


def _read_texts(items: object) -> tuple[str, ...]:
    """Validate a list of distinct strings."""
    if not isinstance(items, list) or not all(isinstance(text, str) for text in items):
        raise TypeError
    check(len(set(items)) == len(items))
    return tuple(items)


def _read_column(fields: Json) -> Column:
    (name,) = _read_texts([fields["name"]])
    labels = fields["labels"]
    format = CellFormat(fields["decimal"], _read_texts(fields["units"]), dict(fields["spellings"]))
    check(format.decimal in (None, ".", ",") and all(format.units))
    check(set(format.spellings.values()) <= set(labels or ()))
    return Column(name, _NO_ROWS, None if labels is None else _read_texts(labels), format=format)


def _read_feature(fields: Json) -> tuple[Column, Preprocessor | None, Transform]:
    column = _read_column(fields)
    match fields["preparation"], column.numeric:
        case None, _:
            return column, None, Identity()
        case "ordinal", False:
            return column, Ordered(), OrdinalCodes()
        case "bins", True:
            edges = list(map(float, fields["edges"]))
            check(edges == sorted(set(edges)))
            bins = Bins.read(fields["rule"], replace(column, format=CellFormat()))
            return column, bins, BinEdges(edges)
        case "target-encoded", False:
            names = _read_texts([each["name"] for each in fields["encodings"]])
            means = [list(map(float, each["means"])) for each in fields["encodings"]]
            check(set(map(len, means)) == {len(column.codes())})
            return column, TargetEncoded(), TargetMeans(dict(zip(names, means, strict=True)))
    raise ValueError


def _write_field(field: Field) -> Json:
    """Real numbers stay numbers: as text, 1.250 would depend on the decimal mark."""
    about = {"name": field.name, "type": field.declared, "order": field.order}
    if isinstance(field.cells, np.ndarray):
        return about | {"text": False, "cells": list(map(_write_number, field.cells.tolist()))}
    return about | {"text": True, "cells": field.cells.to_pylist()}


def _write_number(x: float) -> float | str | None:
    """JSON has no NaN or infinity, so they become null and text."""
    if math.isnan(x):
        return None
    return x if math.isfinite(x) else str(x)


def _read_field(fields: Json) -> Field:
    check(fields["type"] in (None, *get_args(ColumnKind)) and isinstance(fields["cells"], list))
    if fields["text"]:
        cells = pa.array(fields["cells"], pa.string()).fill_null("")
    else:
        cells = np.array(fields["cells"], np.float64).reshape(len(fields["cells"]))
    return Field(fields["name"], cells, fields["type"], tuple(fields["order"]))


def _write_table(table: Table) -> Json:
    columns = list(map(_write_field, table.fields))
    return {"decimal": table.decimal, "decimal_known": table.decimal_known, "columns": columns}


def _read_table(fields: Json) -> Table:
    columns = tuple(map(_read_field, fields["columns"]))
    (n,) = {len(column.cells) for column in columns}
    check(_read_texts([column.name for column in columns]) and fields["decimal"] in (".", ","))
    marks = {"decimal": fields["decimal"], "decimal_known": bool(fields["decimal_known"])}
    return Table(columns, np.arange(1, n + 1), **marks)


def _write_force(force: ForcedSplit) -> Json:
    fields: Json = {"path": force.path, "column": force.column, "cut": force.cut}
    return fields | {"imported": force.imported._asdict()} if force.imported else fields


def chosen_alpha(fitted: Fitted) -> float | None:
    """The α that cross-validation chose, with the digits that give the same tree again."""
    training = fitted.training
    if not training or training.chosen_stage is None:
        return fitted.alpha
    return float(alpha_text(training.alpha_path.stages, training.chosen_stage))


def _in_oldest_version(options: Options, algorithm: Algorithm) -> tuple[int, Options]:
    """The first version that can hold the options, and the options as it holds them."""
    older = options.without("sampling")
    if older.sampled_as is Sampling.STRATIFIED:
        older = options
    elif options.sampling != "stratified":  # which is what an older file means
        return VERSION, options
    if algorithm.picks_value_by_ratio or older.given().keys() & SINCE_VERSION_3:
        return VERSION, options
    return 2, older


def dumps(fitted: Fitted, with_table: bool = False) -> str:
    tree, data = fitted.tree, fitted.template
    preprocessors = data.preprocessors or [None] * len(data.features)
    transforms = [transform for _, transform in tree.data.transforms]
    transforms = transforms or [Identity()] * len(data.features)
    version, options = _in_oldest_version(fitted.options, tree.algorithm)
    given = options.given()
    settings: Json = {name: DECLARED[name].saved(value, tree.data) for name, value in given.items()}
    rounds = None
    if fitted.ensemble:
        rounds = [[write_nodes(t.root) for t in trees] for trees in fitted.ensemble.rounds]
    settings["algorithm"] = tree.algorithm.name
    saved = {
        "format": FORMAT,
        "version": version,
        "target": _write_column(data.target),
        "class_threshold": data.class_threshold,
        "id_column": data.ids and data.ids.name,
        "features": list(map(_write_feature, data.features, preprocessors, transforms)),
        "weight_column": data.weight_column,
        "keep_case": data.case_and_markers[0],
        "gap_markers": sorted(data.case_and_markers[1]),
        "decimal": data.decimal,
        "fills": tree.data.fills and [None if math.isnan(x) else x for x in tree.data.fills],
        "settings": {name: value for name, value in sorted(settings.items()) if value is not None},
        "chosen_alpha": chosen_alpha(fitted),
        "forced": list(map(_write_force, tree.algorithm.forces)),
        "nodes": write_nodes(tree.root),
        "rounds": rounds,
        "table": _write_table(fitted.table) if with_table and fitted.table else None,
    }
    if data.count_column:
        saved["count_column"] = data.count_column
    return json.dumps(saved, ensure_ascii=False, allow_nan=False, default=lambda x: x.item()) + "\n"


def _read_fill(column: Column, x: float | None) -> float:
    check(x is None or column.numeric or x in range(len(column.codes())))
    return math.nan if x is None else float(x)


def _read_force(fields: Json, data: Dataset) -> ForcedSplit:
    column = place_in(fields["column"], len(data.features))
    cut = fields["cut"]
    if isinstance(cut, list):
        cut = tuple(place_in(code, len(data.features[column].codes())) for code in cut)
    elif cut is not None:
        cut = float(cut)
    imported = None
    if origin := fields.get("imported"):
        restrictions, branch = _read_texts(origin["restrictions"]), origin["missing_branch"]
        imported = Imported(
            operator.index(origin["fingerprint"]), restrictions, place_in(branch, 2)
        )
    return ForcedSplit(tuple(map(operator.index, fields["path"])), column, cut, imported)


def _read_tree(nodes: list[Json], data: Dataset, algorithm: Algorithm) -> Tree:
    return Tree(data, algorithm, nodes_under(read_nodes(nodes, data)))


def _read_ensemble(rounds: list[list[Any]], settings: EnsembleSettings, base: Tree) -> Ensemble:
    ensemble = Ensemble(settings, base)
    data, algorithm = base.data, base.algorithm
    if settings.kind == "boosting":
        data = replace(data, target=Column(data.target.name, _NO_ROWS))
        algorithm = replace(algorithm, criterion=CRITERIA["squared-error"])
    check(len(rounds) == settings.trees)
    for trees in rounds:
        check(len(trees) == (1 if settings.kind == "forest" else len(ensemble.start)))
        ensemble.rounds.append(tuple(_read_tree(nodes, data, algorithm) for nodes in trees))
    return ensemble


def _read_datasets(saved: Json) -> tuple[Dataset, Dataset]:
    """The columns, without rows: before preprocessing, and as the tree sees them."""
    columns, preprocessors, transforms = zip(*map(_read_feature, saved["features"]), strict=True)
    spelling = bool(saved["keep_case"]), frozenset(_read_texts(saved["gap_markers"]))
    check(_read_texts([column.name for column in columns]) and saved["decimal"] in (None, ".", ","))
    threshold, id_column = saved["class_threshold"], saved["id_column"]
    check(threshold is None or len(saved["target"]["labels"]) == 2)
    data = template = Dataset(
        columns,
        _read_column(saved["target"]),
        np.zeros(0, np.intp),
        ids=None if id_column is None else Column(_read_texts([id_column])[0], _NO_ROWS, ()),
        class_threshold=None if threshold is None else float(threshold),
        weights=_NO_ROWS if saved["weight_column"] or "class_weight" in saved["settings"] else None,
        weight_column=saved["weight_column"],
        count_column=saved.get("count_column"),
        case_and_markers=spelling,
        decimal=saved["decimal"],
        preprocessors=preprocessors if any(preprocessors) else (),
    )
    if any(preprocessors):
        fitted = tuple(zip(columns, transforms, strict=True))
        data = replace(data, preprocessors=(), transforms=fitted)
        data = replace(data, features=tuple(data.transform(columns)))
    if saved["fills"]:
        pairs = zip(data.features, saved["fills"], strict=True)
        data = replace(data, fills=tuple(_read_fill(*pair) for pair in pairs))
    return template, data


def _read(saved: Json) -> Fitted:
    json.dumps(saved, ensure_ascii=False, allow_nan=False).encode()  # no NaN, no half characters
    template, data = _read_datasets(saved)
    forces = tuple(_read_force(force, data) for force in saved["forced"])
    settings: Json = {  # a file may say "no limit" with a number such as sys.maxsize
        name: min(x, LARGEST_WHOLE) if isinstance(x, int) else x
        for name, x in saved["settings"].items()
    }
    options = Options(**settings, force=forces)
    if saved["version"] < 3 and options.sampled_as is not Sampling.STRATIFIED:
        options = replace(options, sampling="stratified")  # so that it keeps the rows that it had
    rowless = replace(options, validation_rows=None, test_rows=None, sets=None)
    if options.ensemble:
        algorithm, ensemble_settings = resolve_ensemble(rowless, template)
    else:
        algorithm = replace(rowless, prune=options.method).resolve(template)
    algorithm = replace(algorithm, sets=read_sets(options.sets, data) if options.sets else ())
    tree = _read_tree(saved["nodes"], data, algorithm)
    ensemble = None
    if options.ensemble:
        ensemble = _read_ensemble(saved["rounds"], ensemble_settings, tree)
    alpha = None if saved["chosen_alpha"] is None else float(saved["chosen_alpha"])
    fitted = Fitted(tree, options, template, alpha=alpha, ensemble=ensemble)
    return fitted if saved["table"] is None else fitted.with_table(_read_table(saved["table"]))


def _from_version_1(saved: Json) -> Json:
    """Version 1 did not record how columns were written, an ID column or a class threshold."""
    plain: Json = {"decimal": None, "units": [], "spellings": {}}
    return saved | {
        "target": saved["target"] | plain,
        "features": [feature | plain for feature in saved["features"]],
        "class_threshold": None,
        "id_column": None,
    }


def loads(content: bytes | str) -> Fitted:
    try:
        saved = json.loads(content)
    except (ValueError, RecursionError):
        raise Refusal("saved.not_json") from None
    if not isinstance(saved, dict) or saved.get("format") != FORMAT:
        raise Refusal("saved.not_a_tree")
    version = saved.get("version")
    if isinstance(version, int) and version > VERSION:
        raise Refusal("saved.newer", version=version, known=VERSION)
    try:
        check(version in range(1, VERSION + 1) and not isinstance(version, bool))
        return _read(_from_version_1(saved) if version == 1 else saved)
    except (Refusal, ValueError, TypeError, LookupError, AttributeError, ArithmeticError):
        raise Refusal("saved.damaged") from None
