"""Finds the decision tree in an estimator, and turns rows into the columns that it sees."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline
from sklearn.tree import BaseDecisionTree

from dtree_core.data.dataset import Floats
from dtree_core.data.limits import check_size
from dtree_core.data.notes import Refusal
from dtree_core.data.reading.header import unique_names
from dtree_core.explain.translator import Translator


def unwrap(estimator: Any) -> tuple[Any, list[Any]]:
    """The fitted tree inside any searches and pipelines, and the transformers that come first."""
    transformers = []
    while not isinstance(estimator, BaseDecisionTree):
        if isinstance(estimator, Pipeline):
            *before, estimator = (step for _, step in estimator.steps)
            transformers += [step for step in before if step not in (None, "passthrough")]
        elif hasattr(estimator, "best_estimator_"):
            estimator = estimator.best_estimator_
        elif hasattr(estimator, "refit"):
            raise Refusal("sklearn.no_best", name=type(estimator).__name__)
        elif hasattr(estimator, "n_estimators"):
            raise Refusal("sklearn.ensemble", name=type(estimator).__name__)
        else:
            raise Refusal("sklearn.not_a_tree", name=type(estimator).__name__)
    if not hasattr(estimator, "tree_"):
        raise Refusal("sklearn.not_fitted")
    return estimator, transformers


def _transformed(transformers: Sequence[Any], X: Any) -> Floats:
    """Rows as a dense array of numbers."""
    try:
        for transformer in transformers:
            X = transformer.transform(X)
        if hasattr(X, "toarray"):
            check_size(rows=X.shape[0], columns=X.shape[1])
            X = X.toarray()
        columns = [_numbers(column) for _, column in pd.DataFrame(X).items()]
        return np.column_stack(columns)
    except Refusal:
        raise
    except (ValueError, TypeError, KeyError) as error:
        raise Refusal("sklearn.unreadable", cause=str(error).partition("\n")[0]) from None


def _numbers(column: "pd.Series[Any]") -> Floats:
    if column.dtype == np.float32:  # 5.1, rather than 5.099999904632568
        return column.to_numpy().astype(str).astype(np.float64)
    return column.to_numpy(np.float64, na_value=np.nan)


def _output_names(transformer: Any, names: list[str] | None) -> list[str] | None:
    """What a transformer calls its columns, if it says."""
    try:
        given = getattr(transformer, "feature_names_in_", names)
        return [str(name) for name in transformer.get_feature_names_out(given)]
    except (AttributeError, ValueError, TypeError):
        return None


def _as_frame(X: Any) -> pd.DataFrame:
    """Columns without names are x0, x1 and so on, as in scikit-learn."""
    frame = pd.DataFrame(X.toarray() if hasattr(X, "toarray") else X)
    if _has_text_names(frame):
        return frame
    return frame.set_axis([f"x{i}" for i in range(frame.shape[1])], axis=1)


def _holds(column: "pd.Series[Any]", values: Floats) -> bool:
    try:
        return np.array_equal(_numbers(column), values, equal_nan=True)
    except (ValueError, TypeError):
        return False


@dataclass(frozen=True)
class RowEncoder:
    """Turns rows, as the estimator takes them, into the tree's columns."""

    transformers: Sequence[Any]
    inputs: list[str]  # the columns that the estimator takes
    names: list[str]  # the tree's

    def __call__(self, rows: Any) -> pd.DataFrame:
        """A DataFrame keeps its other columns, such as the target."""
        has_names = isinstance(rows, pd.DataFrame) and set(self.inputs) <= set(rows.columns)
        if isinstance(rows, pd.DataFrame) and not has_names and _has_text_names(rows):
            return rows  # the tree's own columns, or some of them
        values = _transformed(self.transformers, rows[self.inputs] if has_names else rows)
        _check_width(values, len(self.names))
        frame = pd.DataFrame(values, columns=self.names)
        if not has_names:
            return frame
        others = rows.drop(columns=[*self.inputs, *self.names], errors="ignore")
        return pd.concat([frame, others.reset_index(drop=True)], axis=1)


def _has_text_names(frame: pd.DataFrame) -> bool:
    return all(isinstance(name, str) for name in frame.columns)


def _check_width(values: Floats, n_columns: int) -> None:
    if values.shape[1] != n_columns:
        raise Refusal("sklearn.columns", n=values.shape[1], expected=n_columns)


def encode_training_rows(
    tree: Any, transformers: Sequence[Any], X: Any, tr: Translator
) -> tuple[RowEncoder, Floats]:
    """The encoder for the estimator's rows, and X as the tree saw it."""
    known = getattr([*transformers, tree][0], "feature_names_in_", None)
    if known is not None and isinstance(X, pd.DataFrame) and _has_text_names(X):
        if lacking := [name for name in known if name not in X.columns]:
            raise Refusal("sklearn.lacks_columns", columns=lacking)
        X = X[list(known)]
    values = _transformed(transformers, X)
    _check_width(values, tree.n_features_in_)

    raw = _as_frame(X)
    inputs = list(raw.columns if known is None else known)
    raw = raw.set_axis(inputs, axis=1)
    names: list[str] | None = inputs
    for transformer in transformers:
        names = _output_names(transformer, names)
    if names is None or len(names) != values.shape[1]:
        names = inputs if len(inputs) == values.shape[1] else list(_as_frame(values).columns)
    if transformers:
        # A scaled column must not keep its name, or a saved tree would take unscaled rows.
        changed = [
            name in raw and not _holds(raw[name], x)
            for name, x in zip(names, values.T, strict=True)
        ]
        names = [
            tr("sklearn.transformed", column=name) if is_changed else name
            for name, is_changed in zip(names, changed, strict=True)
        ]
    return RowEncoder(transformers, inputs, list(unique_names(names, []))), values
