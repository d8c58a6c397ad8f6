"""Scikit-learn estimators. A DataFrame may hold text and missing values."""

import math
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, is_classifier
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import (
    _check_sample_weight,
    check_consistent_length,
    check_is_fitted,
    validate_data,
)

from dtree_core import api
from dtree_core.data.dataset import Column, Dataset, Floats
from dtree_core.data.notes import Refusal
from dtree_core.data.preprocessing.prepare import prepare
from dtree_core.data.reading.dataframe import from_dataframe
from dtree_core.data.table import Field, Table
from dtree_core.importing.regrowing import CRITERIA, row_limit
from dtree_core.model import translating_refusals

CELL_OPTIONS = ("decimal", "keep_case", "missing", "not_missing")
COLUMN_OPTIONS = ("numeric", "categorical", "ignore", "ordinal", "bins", "target_encode")


class _DTree(BaseEstimator):  # type: ignore[misc]
    """The parameters are the options of `dtree fit`, also as scikit-learn spells them.

    Any others go in the dict `options`.
    """

    def __init__(
        self,
        *,
        algorithm: str | None = None,
        criterion: str | None = None,
        like: str | None = None,
        max_depth: int | None = None,
        min_samples_split: float | None = None,
        min_samples_leaf: float | None = None,
        max_leaf_nodes: int | None = None,
        min_impurity_decrease: float | None = None,
        prune: str | None = None,
        ccp_alpha: float | None = None,
        random_state: int | None = None,
        options: dict[str, Any] | None = None,
    ) -> None:
        self.algorithm, self.criterion, self.like = algorithm, criterion, like
        self.max_depth, self.max_leaf_nodes = max_depth, max_leaf_nodes
        self.min_samples_split, self.min_samples_leaf = min_samples_split, min_samples_leaf
        self.min_impurity_decrease, self.random_state = min_impurity_decrease, random_state
        self.prune, self.ccp_alpha, self.options = prune, ccp_alpha, options

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _table(self, X: Any, reset: bool) -> Table:
        if isinstance(X, pd.DataFrame):
            validate_data(self, X, reset=reset, skip_check_array=True)
        else:
            X = pd.DataFrame(validate_data(self, X, reset=reset, ensure_all_finite="allow-nan"))
        names = getattr(self, "feature_names_in_", [f"x{i}" for i in range(X.shape[1])])
        return from_dataframe(X.set_axis(list(names), axis=1))

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Every column is used: none is taken for an ID."""
        y = validate_data(self, y=y, y_numeric=not is_classifier(self))
        table = self._table(X, reset=True)
        check_consistent_length(table.lines, y)
        self._names = table.names
        weights = None
        if sample_weight is not None:
            weights = _check_sample_weight(sample_weight, y, ensure_non_negative=True)
        options = self._options(len(y))
        with translating_refusals():
            data = _dataset(table, self._target(y), weights, options)
        self.model_ = api.fit(data, **options)
        return self

    def _options(self, n_rows: int) -> dict[str, Any]:
        given = {name: value for name, value in self.get_params().items() if value is not None}
        options: dict[str, Any] = given.pop("options", {}) | given
        if "random_state" in options:
            options["seed"] = options.pop("random_state")
        if options.get("criterion") in CRITERIA:
            options["criterion"] = CRITERIA[options["criterion"]]
        for name, least in (("min_samples_split", 2), ("min_samples_leaf", 1)):
            share = options.get(name)
            if isinstance(share, float) and 0 < share <= 1:
                options[name] = row_limit(share, n_rows, least)
        return options

    def _target(self, y: NDArray[Any]) -> Column:
        return Column("y", y.astype(np.float64))

    def _values(self, X: Any) -> Floats:
        check_is_fitted(self)
        fitted = self.model_.fitted
        with translating_refusals():
            return fitted.predict(
                fitted.features(fitted.with_cell_options(self._table(X, reset=False)))
            )

    @property
    def feature_importances_(self) -> Floats:
        """For each column of X. Oblique trees and ensembles have no such attribute."""
        check_is_fitted(self)
        try:
            shares = self.model_.importance().values()
        except Refusal as refusal:
            raise AttributeError(str(refusal)) from None
        fitted, totals = self.model_.fitted, dict.fromkeys(self._names, 0.0)
        for (source, _), share in zip(fitted.tree.data.sources, shares, strict=True):
            totals[fitted.template.features[source].name] += share
        return np.array(list(totals.values()))


def _dataset(
    table: Table, target: Column, weights: Floats | None, options: dict[str, Any]
) -> Dataset:
    """Read X as any table is read, taking the options that concern it out of `options`."""
    cells, columns = (
        {name: options.pop(name) for name in names if name in options}
        for names in (CELL_OPTIONS, COLUMN_OPTIONS)
    )
    # y is already typed, so a stand-in only tells which rows are learned from.
    is_used = np.ones(len(table), bool) if weights is None else weights > 0
    stand_in = Field("", np.where(is_used, math.pi, np.nan))
    table = replace(api.read_table(table, **cells), fields=(*table.fields, stand_in))
    data = prepare(table, all_on=True, task="regression", **columns)
    rows = data.row_numbers - 1
    return replace(
        data,
        target=target.take(rows),
        weights=None if weights is None else weights[rows],
        notes=tuple(note for note in data.notes if note.args.get("column") != stand_in.name),
        unlabelled=0,
    )


class DTreeClassifier(ClassifierMixin, _DTree):  # type: ignore[misc]
    def _target(self, y: NDArray[Any]) -> Column:
        check_classification_targets(y)
        self.classes_, first_rows, codes = np.unique(y, return_index=True, return_inverse=True)
        # The tree has its classes in order of first appearance, as from any table.
        self._order = first_rows.argsort()
        labels = tuple(map(str, self.classes_[self._order]))
        return Column("y", self._order.argsort()[codes].astype(float), labels)

    def predict_proba(self, X: Any) -> Floats:
        return self._values(X)[:, self._order.argsort()]

    def predict(self, X: Any) -> NDArray[Any]:
        values = self._values(X)
        return np.asarray(self.classes_[self._order[self.model_.fitted.tree.majority(values)]])


class DTreeRegressor(RegressorMixin, _DTree):  # type: ignore[misc]
    def predict(self, X: Any) -> Floats:
        return self._values(X)[:, 0]
